import csv
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kinecue import Recording, Segment, read, read_labels
from kinecue.core.skeletons.layouts import KNOWN, get_layout, layout_from_names
from kinecue.io import write_elan, write_labels, write_recording
from kinecue.io.recordings.writing import drop_unfinished_row
from kinecue.io.text.cells import usual_spellings

TRICKY = ["=1+1", "<b>", "-x", "@a", "'=1", "a,b", 'say "hi"', "a;b", "1.50", "two\nlines", "NA", "start"]
TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"], exclude_characters="\xa0"), min_size=1, max_size=8)
NAMES = st.sampled_from(TRICKY) | TEXT.map(lambda text: unicodedata.normalize("NFC", text).strip()).filter(bool)
LAYOUTS = st.sampled_from([*map(get_layout, KNOWN), layout_from_names(["wand", "camera", "x", "spine1", "tip_2"])])


@st.composite
def recordings(draw):
    layout, dims, frames = draw(LAYOUTS), draw(st.sampled_from([2, 3])), draw(st.integers(1, 6))
    bodies = draw(st.just(["0"]) | st.lists(NAMES, min_size=1, max_size=3, unique=True))
    steps = draw(arrays(float, frames - 1, elements=st.floats(0.001, 2)))
    values = st.floats(-(2.0**20), 2.0**20, width=32).filter(bool)
    joints = draw(arrays(np.float32, (frames, len(bodies), len(layout.joints), dims), elements=values))
    joints[:, :, 1:][draw(arrays(bool, (frames, len(bodies), len(layout.joints) - 1)))] = np.nan
    present = draw(arrays(bool, (frames, len(bodies))))
    joints[~present] = np.nan
    return Recording(np.cumsum([0, *steps]), joints, np.where(present, bodies, ""), layout)


@given(recordings())
def test_a_recording_survives_a_round_trip(tmp_path, recording):
    write_recording(recording, tmp_path / "a.csv")
    found = read(tmp_path / "a.csv", time_unit="s")
    assert (found.layout, sorted(found.bodies)) == (recording.layout, sorted(recording.bodies))
    np.testing.assert_array_equal(found.times, recording.times)
    for body in recording.bodies:
        for ours, theirs in zip(found.track(body), recording.track(body), strict=True):
            np.testing.assert_array_equal(ours, theirs)


def test_a_short_take_is_read_without_polars(recording, tmp_path):
    write_recording(recording, tmp_path / "a.csv")
    code = "import sys, kinecue; kinecue.read(sys.argv[1]); sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "a.csv"], check=True)


@st.composite
def segments(draw):
    start, length, body = draw(st.integers(0, 10**7)), draw(st.integers(1, 10**5)), draw(st.just("") | NAMES)
    return Segment(start / 1000, (start + length) / 1000, draw(NAMES), "" if body == "0" else body)


@pytest.mark.parametrize(("write", "name"), [(write_labels, "a.labels.csv"), (write_elan, "a.eaf")])
@given(st.lists(segments(), max_size=5))
def test_labels_survive_a_round_trip(tmp_path, write, name, segments):
    assume(all(name == usual for name, usual in usual_spellings(each.label for each in segments).items()))
    write(segments, tmp_path / name)
    assert read_labels(tmp_path / name, label_unit="s") == sorted(segments)


def test_no_cell_is_a_formula_to_a_spreadsheet(tmp_path):
    write_labels([Segment(i, i + 1, name, name) for i, name in enumerate(TRICKY)], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert rows[1] == ["'=1+1", "0.0", "1.0", "'=1+1"]
    assert not [cell for row in rows for cell in row if cell[0] in "=+-@"]
    assert [segment.label for segment in read_labels(tmp_path / "a.csv")] == TRICKY


def test_a_row_that_a_killed_writer_left_unfinished_is_dropped(save):
    path = save("time,a_x,a_y,b_x,b_y\n0.0,1,2,3,4\n0.1,1,")
    drop_unfinished_row(path)
    assert len(read(path).times) == 1
