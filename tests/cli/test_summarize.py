import csv
import json
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

import kinecue
from kinecue.io import write_recording
from kinecue.synthetic import GESTURES, perform
from tests.cli.commands import refusal, run, with_classes

TAKE = perform(1, script=[("squat", 2), ("squat", 1), ("squat", 8)], tempo=1)


@pytest.fixture(autouse=True)
def _takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_recording(TAKE.recording, "takes/busy.csv")
    write_recording(TAKE.recording.slice(0, 40), "takes/idle.csv")


def rows(*arguments, status=0):
    return list(csv.DictReader(run("summarize", *arguments, "--format", "csv", status=status).stdout.splitlines()))


def test_every_recording_and_class_has_a_row_zeros_included(model):
    got = rows(model, "takes")
    assert list(got[0])[:4] == ["recording", "body", "label", "count"]
    assert len(got) == 2 * len(GESTURES)
    (squats,) = (row for row in got if row["count"] != "0")
    assert (Path(squats["recording"]).name, squats["label"], squats["count"], squats["sets"]) == (
        "busy.csv",
        "squat",
        "3",
        "2",
    )
    total = sum(segment.duration for segment in TAKE.segments)
    assert float(squats["total_duration"]) == pytest.approx(total, rel=0.2)
    assert float(squats["mean_duration"]) == pytest.approx(total / 3, rel=0.2)
    assert float(squats["time_to_first"]) == pytest.approx(2, abs=0.3)
    assert list(got[-1].values())[3:] == ["0", "0", "0.0", "", ""]


def test_python_json_and_the_table_agree_and_take_the_set_gap(model):
    totals = kinecue.summarize(model, "takes", set_gap=20)
    assert [(total.count, total.sets) for total in totals if total.count] == [(3, 1)]
    lines = run("summarize", model, "takes", "--set-gap", 20, "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == list(map(asdict, totals))
    table = [line.split()[2:5] for line in run("summarize", model, "takes", "--set-gap", 20).stdout.splitlines()]
    assert ["squat", "3", "1"] in table


def test_the_ethogram_has_a_bar_for_each_action_and_labels_stay_text(model):
    got = rows(with_classes(model, squat="=<b>&\x07"), "takes", "--plot", "plot.svg")
    assert "'=<b>&\x07" in {row["label"] for row in got}
    titles = ElementTree.parse("plot.svg").findall(".//{*}title")
    assert [title.text.partition(",")[0] for title in titles] == ["=<b>&\ufffd"] * 3
    assert "SVG" in refusal("summarize", model, "takes", "--plot", "takes/busy.csv")


def test_a_bad_recording_is_reported_and_the_others_are_summarized(model):
    assert len(rows(model, "takes/busy.csv", "missing.csv", status=2)) == len(GESTURES)
    with pytest.raises(kinecue.KinecueError, match=r"missing\.csv"):
        kinecue.summarize(model, ["takes/busy.csv", "missing.csv"])
