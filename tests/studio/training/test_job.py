import json
import re

import pytest

from kinecue import KinecueError, Segment
from kinecue.studio.folder import labels
from kinecue.studio.server import opened
from kinecue.studio.training.job import Training

pytest.importorskip("torch")


def test_results_name_the_take_and_the_time_in_its_file(project, add_take):
    from kinecue.studio.training.process import run

    take = add_take(labelled=True, script=[("jump", 1.5)] * 4, seconds=16)
    # No model can find a gesture of a hundredth of a second. With one take, only its end is held out.
    labels.change(project, take, add=[Segment(14.5, 14.51, "jump")])
    (project.folder / "model.onnx").write_text("the old model")
    run(project, ["take1.csv"], {"epochs": 1}, lambda *_: None)
    results = json.loads((project.folder / ".results.json").read_text())
    last = [mistake for mistake in results["figures"]["mistakes"] if mistake["kind"] == "miss"][-1]
    assert (last["recording"], last["start"]) == ("take1.csv", pytest.approx(14.5, abs=0.01))
    report = (project.folder / "report.html").read_text("utf-8")
    places = re.findall(r"left:([-\d.]+)%", report)
    assert "take1.csv" in report and places and all(0 <= float(place) < 100 for place in places)
    assert [path.read_text() for path in project.folder.glob(".trash/*/model.onnx")] == ["the old model"]


def test_stopping_leaves_the_folder_as_it_was(project, add_take):
    add_take(labelled=True)
    training = Training(project)
    training.start(["take1.csv"], {})
    with pytest.raises(KinecueError, match="already"):
        training.start(["take1.csv"], {})
    training.stop()
    assert training.status == {"running": False, "problem": None}
    assert sorted(path.name for path in project.folder.iterdir()) == ["take1.csv", "take1.labels.csv"]


def test_neither_unlabelled_takes_nor_a_test_folder_are_trained_on(project, add_take):
    add_take("train/a.csv")
    add_take("test/b.csv", labelled=True)
    with opened(project.folder) as studio, pytest.raises(KinecueError, match="no take has labels"):
        studio.models.train({})
