import numpy as np
import pytest
from click.testing import CliRunner

from kinecue import Segment, read, read_labels
from kinecue.cli.main import main
from kinecue.synthetic import perform
from tests.io import samples

WAVE = Segment(0.2, 0.6, "=1+1")


def convert(*arguments):
    return CliRunner().invoke(main, ["convert", *map(str, arguments)])


@pytest.fixture(scope="module")
def recording():
    return perform(0, seconds=1).recording


def test_a_recording_is_saved_with_its_labels_beside_it(recording, tmp_path):
    source, _ = samples.trc(recording, tmp_path), samples.audacity([WAVE], tmp_path)
    assert convert(source, "-o", tmp_path / "new.csv").exit_code == 0
    np.testing.assert_allclose(read(tmp_path / "new.csv").joints, recording.joints, atol=1e-5)
    assert read_labels(tmp_path / "new.labels.csv") == [Segment(0.2, 0.6, "=1+1")]


def test_a_new_take_is_not_put_beside_other_labels(recording, tmp_path):
    source, _ = samples.trc(recording, tmp_path), samples.audacity([WAVE], tmp_path)
    kept, new = samples.save(tmp_path / "new.labels.csv", ["label,start,end", "mine,0,0.5"]), tmp_path / "new.csv"
    assert "would not fit" in convert(source, "-o", new).stderr
    assert (new.exists(), read_labels(kept)[0].label) == (False, "mine")
    assert convert(source, "-o", new, "--overwrite").exit_code == 0
    assert read_labels(kept) == [WAVE]


def test_corrected_labels_survive_a_rerun_and_do_not_outlive_their_take(recording, tmp_path):
    source, new = samples.trc(recording, tmp_path / "a"), tmp_path / "new.csv"
    samples.audacity([WAVE], tmp_path / "a"), convert(source, "-o", new)
    kept, before = samples.save(tmp_path / "new.labels.csv", ["label,start,end", "mine,0,0.5"]), new.read_bytes()
    assert convert(source, "-o", new).exit_code == 0
    other = samples.trc(perform(1, seconds=1).recording, tmp_path / "b")
    assert "another recording, so it is kept" in convert(other, "-o", new).stderr
    assert "would not fit" in convert(other, "-o", new, "--overwrite").stderr
    assert (new.read_bytes(), read_labels(kept)[0].label) == (before, "mine")


def test_converted_labels_do_not_replace_others(tmp_path):
    kept = samples.save(tmp_path / "a.labels.csv", ["label,start,end", "mine,0,0.5"])
    assert "other labels, so it is kept" in convert(samples.audacity([WAVE], tmp_path), "-o", kept).stderr
    assert read_labels(kept)[0].label == "mine"


def test_labels_that_cannot_be_converted_stop_their_take(recording, tmp_path):
    source, _ = samples.trc(recording, tmp_path), samples.audacity([Segment(50, 60, "late")], tmp_path)
    assert (convert(source, "-o", tmp_path / "new.csv").exit_code, (tmp_path / "new.csv").exists()) == (2, False)


def test_the_up_axis_stays_with_its_one_file_and_the_folders_options_do_not(recording, tmp_path):
    source = samples.decimal_commas(recording, tmp_path)
    samples.save(tmp_path / "kinecue.toml", ['time-unit = "ms"'])
    convert(source, "-o", tmp_path / "out" / "a.csv", "--up", "+z"), convert(source, "-o", tmp_path / "out" / "b.csv")
    found = [read(tmp_path / "out" / name) for name in ("a.csv", "b.csv")]
    assert [(each.up, round(each.fps)) for each in found] == [("+z", 30), ("+y", 30)]


def test_an_unknown_rate_is_asked_for_and_nothing_is_written(recording, tmp_path):
    result = convert(samples.long_table(recording, tmp_path), "-o", tmp_path / "new.csv")
    assert (result.exit_code, "--fps" in result.stderr, (tmp_path / "new.csv").exists()) == (2, True, False)


def test_a_source_is_never_written_over(recording, tmp_path):
    source = samples.decimal_commas(recording, tmp_path)
    assert "its own source" in convert(source, "-o", source).stderr
    assert "its own source" in convert(tmp_path, "-o", tmp_path).stderr


def test_many_go_into_a_folder_past_a_bad_one_and_a_rerun_skips_them(recording, tmp_path):
    samples.trc(recording, tmp_path / "raw" / "ada"), samples.json_lines(recording, tmp_path / "raw" / "bo")
    samples.audacity([WAVE], tmp_path / "raw" / "bo"), samples.save(tmp_path / "raw" / "bad.bvh", ["HIERARCHY"])
    arguments = tmp_path / "raw", "-o", tmp_path / "out", "--layout", "kinect-v2"
    result = convert(*arguments, "--jobs", 2)
    assert (result.exit_code, "bad.bvh" in result.stderr) == (2, True)
    written = {path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.csv")}
    assert written == {"ada/take.csv", "bo/take.csv", "bo/take.labels.csv"}
    assert "2 of 3 were done already" in convert(*arguments).stderr


def test_detections_go_to_elan_and_back(tmp_path):
    header = "recording,body,label,start,end,confidence,detected_at"
    found = samples.save(tmp_path / "found.csv", [header, "a.csv,0,'=1+1,0.2,0.6,0.9,0.4", "a.csv,1,<b>,1,2,0.8,1.1"])
    convert(found, "-o", tmp_path / "a.eaf"), convert(tmp_path / "a.eaf", "-o", tmp_path / "a.labels.csv")
    assert read_labels(tmp_path / "a.labels.csv") == [Segment(0.2, 0.6, "=1+1", "0"), Segment(1, 2, "<b>", "1")]


def test_a_recording_and_labels_never_replace_each_other(recording, tmp_path):
    take = samples.decimal_commas(recording, tmp_path)
    labels = samples.save(tmp_path / "take.labels.csv", ["label,start,end", "wave,0.2,0.6"])
    before = take.read_bytes(), labels.read_bytes()
    assert "it holds labels, so it is kept" in convert(take, "-o", labels).stderr
    assert "it holds no labels, so it is kept" in convert(labels, "-o", take).stderr
    assert (take.read_bytes(), labels.read_bytes()) == before
