"""The commands of docs/walkthrough.md, and one model on the same movement as different trackers write it."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from kinecue import Detector, read
from kinecue.cli.main import main
from kinecue.core.skeletons.axes import turn
from kinecue.core.skeletons.layouts import layout_from_names
from kinecue.io import write_recording
from kinecue.synthetic import perform
from tests.io import samples


def test_the_walkthroughs_commands_run(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    header = ",".join(["frame", *(f"joint{i}_{axis}" for i in range(25) for axis in "xyz")])
    for seed, name in enumerate(["raw/take1", "raw/take2", "raw/take3", "new/visit"]):
        take = perform(seed, script=[("wave", 1.0), ("squat", 1.0)])
        rows = (f"{i},{samples.join(pose, ',')}" for i, pose in enumerate(samples.poses(take.recording)))
        samples.save(tmp_path / f"{name}.csv", [header, *rows])
        samples.audacity(take.segments, tmp_path).rename(tmp_path / f"{name}.txt")
    (tmp_path / "new" / "visit.txt").unlink()
    page = (Path(__file__).parents[2] / "docs" / "walkthrough.md").read_text(encoding="utf-8")
    samples.save(tmp_path / "raw" / "kinecue.toml", re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        arguments = shlex.split(line)[1:]
        result = CliRunner().invoke(main, arguments + ["--epochs", "1"] * (arguments[0] == "train"))
        assert result.exit_code == 0, (line, result.output)
    assert all(Path(name).exists() for name in ("pose.png", "takes/take3.labels.csv", "takes/visit.eaf", "report.html"))


def test_units_axes_order_and_zeros_do_not_change_what_is_detected(model, tmp_path):
    recording = perform(5, script=[("wave", 1.0), ("squat", 1.0)]).recording
    recording.joints[40:60, 0, 15] = np.nan
    names = [*recording.layout.joints[::-1], "prop"]
    joints = np.nan_to_num(recording.joints[:, :, [*range(24, -1, -1), 0]] @ turn("+y", "+z", 3) * 1000)
    write_recording(replace(recording, joints=joints, layout=layout_from_names(names)), tmp_path / "other.csv")
    other = read(tmp_path / "other.csv", up="+z")

    def spans(found):
        return [(each.label, round(each.start, 1), round(each.end, 1)) for each in found]

    expected = spans(Detector(model).detect(recording))
    assert [label for label, *_ in expected] == ["wave", "squat"]
    assert spans(Detector(model).detect(other)) == expected
    live = Detector(model, layout=other.layout, up="+z")
    events = [
        event for time, pose in zip(other.times, joints[:, 0], strict=True) for event in live.push(pose, time=time)
    ]
    assert spans(event for event in [*events, *live.flush()] if event.type == "end") == expected
