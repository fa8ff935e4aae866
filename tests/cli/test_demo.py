import shlex
from pathlib import Path

import pytest

from kinecue.cli.demo import SEEDS
from kinecue.takes.discovery import load_takes
from scripts import demo_model
from tests.cli.commands import refusal, run


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_demo_detects_says_that_it_is_synthetic_and_shows_what_to_try_next():
    text = run("demo", "my takes").stdout
    assert (
        "synthetic: nobody was recorded" in text and "nobody was recorded" in Path("my takes/report.html").read_text()
    )
    takes = load_takes("my takes")
    assert len(takes) == 6
    detected = [line.split()[2] for line in text.splitlines() if line.startswith("synthetic1.csv")]
    assert set(detected) == {segment.label for segment in takes[0].segments}
    assert shlex.split(text.splitlines()[-1])[:4] == ["kinecue", "train", "my takes", "-o"]


def test_the_bundled_model_has_not_seen_the_demos_performers():
    assert not set(SEEDS) & set(demo_model.SEEDS)


def test_a_second_run_adds_nothing_and_a_users_changes_are_kept():
    run("demo")
    first = contents("kinecue-demo")
    run("demo")
    assert contents("kinecue-demo") == first
    for name in ("synthetic1.labels.csv", "report.html", "demo.onnx"):
        Path("kinecue-demo", name).write_text("mine")
    mine = contents("kinecue-demo")
    assert "report-2.html" in run("demo").stdout
    after = contents("kinecue-demo")
    assert mine.items() <= after.items()
    assert after["synthetic1-2.labels.csv"] == first["synthetic1.labels.csv"]


@pytest.mark.parametrize("folder", ["file", "file/inside"])
def test_a_folder_that_cannot_be_made_is_refused(folder):
    Path("file").write_text("mine")
    assert "file" in refusal("demo", folder)
    assert Path("file").read_text() == "mine"
