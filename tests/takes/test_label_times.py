"""Labels on another clock, or in another unit, than seconds from the first frame."""

import json

import pytest
from pympi import Eaf

from kinecue import Segment, read_labels
from kinecue.core.questions import Question
from kinecue.io.options import ReadOptions
from kinecue.takes.discovery import load_takes
from tests.io import samples


def recording(start=0, seconds=10, fps=10, clock="time"):
    times = (start + i / fps if clock == "time" else start + i for i in range(seconds * fps))
    return f"{clock},head_x,head_y,neck_x,neck_y\n" + "".join(f"{time},1,2,3,4\n" for time in times)


@pytest.fixture
def spans(save):
    def load(text, labels, name="take.labels.csv", **options):
        save(labels if name != "take.labels.csv" else "label,start,end\n" + labels, name)
        (take,) = load_takes(save(text), options=ReadOptions.of(**options))
        return [(round(each.start, 3), round(each.end, 3)) for each in take.segments]

    return load


def asked(call, *arguments, **options):
    with pytest.raises(Question) as error:
        call(*arguments, **options)
    return error.value.option, *error.value.choices


@pytest.mark.parametrize(("start", "labels"), [(100, "a,101,102"), (100, "a,1,2"), (1.7e9, "a,1700000001,1700000002")])
def test_labels_that_fit_only_one_clock_are_on_it(spans, start, labels):
    assert spans(recording(start), labels) == [(1, 2)]


@pytest.mark.parametrize("text", [recording(3), recording(30, clock="frame")], ids=["time", "frame"])
def test_labels_that_fit_both_clocks_are_asked_about(spans, text):
    assert asked(spans, text, "a,4,5", fps=10) == ("label_origin", "first-frame", "clock")
    assert spans(text, "a,4,5", fps=10, label_origin="clock") == [(1, 2)]
    assert spans(text, "a,4,5", fps=10, label_origin="first-frame") == [(4, 5)]


def test_frames_numbered_from_one_need_no_question(spans):
    assert spans(recording(1, clock="frame"), "a,4,5", fps=10) == [(4, 5)]


def test_minutes_and_seconds_are_asked_about_unless_they_cannot_fit(spans):
    labels = "a,0.58,1.04\nb,1.3,1.36"
    assert asked(spans, recording(seconds=100), labels) == ("label_unit", "min.sec", "s")
    assert spans(recording(seconds=100), labels, label_unit="min.sec") == [(58, 64), (90, 96)]
    assert spans(recording(), labels) == [(0.58, 1.04), (1.3, 1.36)]


def test_a_spreadsheets_fractions_of_a_day_are_asked_about(spans):
    labels = f"a,{2 / 86400},{3.5 / 86400}"
    assert asked(spans, recording(), labels)[:2] == ("label_unit", "days")
    assert spans(recording(), labels, label_unit="days") == [(2, 3.5)]


def test_whole_numbers_in_elans_export_are_not_guessed_at(save):
    def export(start, end):
        return save(f"moves\t\t{start}\t{end}\twave\n", "a.txt")

    assert read_labels(export("1003.0", "1005.0")) == [Segment(1003, 1005, "wave")]
    assert read_labels(export(1003, 2005)) == [Segment(1.003, 2.005, "wave")]
    assert (
        asked(read_labels, export("1003.0", "2005.0")) == asked(read_labels, export(3, 5)) == ("label_unit", "s", "ms")
    )


def test_elans_export_of_a_video_with_an_offset_is_asked_about(save):
    path = save('"#file:///a.mp4 -- offset: 2000, duration: 9"\n\nmoves\t\t1.5\t2.5\twave\n', "a.txt")
    assert asked(read_labels, path) == ("label_offset", "0", "2")
    assert read_labels(path, label_offset=2) == [Segment(3.5, 4.5, "wave")]


def test_elans_time_origin_is_added(tmp_path):
    def saved(name, **origins):
        document = Eaf()
        document.add_annotation("default", 1000, 2500, "wave")
        for video, origin in origins.items():
            document.add_linked_file(f"file:///{video}.mp4", mimetype="video/mp4", time_origin=origin)
        document.to_file(tmp_path / name)
        return tmp_path / name

    assert read_labels(saved("a.eaf", front=2000)) == [Segment(3, 4.5, "wave")]
    assert read_labels(saved("side.eaf", front=2000, side=500)) == [Segment(1.5, 3, "wave")]
    assert asked(read_labels, path := saved("b.eaf", front=2000, side=500)) == ("label_offset", "2", "0.5")
    assert read_labels(path, label_offset=0.5) == [Segment(1.5, 3, "wave")]


def test_label_studios_rate_is_asked_for_unless_the_files_show_it(spans):
    def export(start, end, **data):  # In the seconds of a tool that counts 30 frames/s.
        task = samples.label_studio_task([Segment(start, end, "wave")])
        return json.dumps([task | {"data": task["data"] | data}]), "export.json"

    assert asked(spans, recording(fps=30), *export(0.8, 2)) == ("label_fps", "24", "30")
    assert spans(recording(fps=30), *export(0.8, 2), label_fps=24) == [(1, 2.5)]
    assert spans(recording(fps=24), *export(0.8, 2)) == [(1, 2.5)]
    assert spans(recording(fps=30), *export(0.8, 2, fps=12)) == [(2, 5)]
    assert spans(recording(fps=30), *export(8, 9)) == [(8, 9)]  # At 24, it would end after the recording.
