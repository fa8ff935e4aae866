"""From video to live events. The videos are one real picture of a hand, moved about."""

import json
import subprocess

import numpy as np
import pytest

from tests.cli.commands import run, start
from tests.pose.films import film, placed, signer, use_models

FPS = 12


def swipes(path, hand, order):
    """The hand rests for a second before each swipe, which goes out and back in a second."""
    places, rows = [], ["label,start,end"]
    for label in order:
        places += [(0, 0)] * FPS
        rows.append(f"{label},{len(places) / FPS},{len(places) / FPS + 1}")
        reach = np.rint(120 * np.sin(np.linspace(0, np.pi, FPS))).astype(int)
        places += [(far, 0) if label == "across" else (0, far) for far in reach]
    path.with_suffix(".labels.csv").write_text("\n".join(rows))
    return film(path, [placed((400, 480), (hand, *place)) for place in places + [(0, 0)] * FPS], FPS)


def installed(*arguments):
    process = start(*arguments, stdout=subprocess.PIPE)
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output


def test_from_video_to_hand_takes_to_a_model_to_live_events(real_data, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    use_models(real_data, monkeypatch)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "videos").mkdir()
    hand = signer(real_data)
    swipes(tmp_path / "videos" / "a.avi", hand, ["across", "down", "down", "across"])
    swipes(tmp_path / "videos" / "b.avi", hand, ["down", "across", "across", "down"])
    order = ["down", "across", "down"]
    new = swipes(tmp_path / "new.avi", hand, order)

    installed("convert", "videos", "-o", "takes", "--layout", "mediapipe-hand")
    installed("train", "takes", "-o", "model.onnx", "--epochs", 10)
    events = map(json.loads, installed("live", "model.onnx", "--from", new, "--speed", 0).splitlines())
    ends = [event for event in events if event["type"] == "end"]
    assert [(event["label"], event["body"]) for event in ends] == [(label, "right") for label in order]
    np.testing.assert_allclose([event["start"] for event in ends], [1, 3, 5], atol=0.4)

    assert run("detect", "model.onnx", new, "--format", "csv").stdout.count(",right,") == 3
    assert "across" in run("evaluate", "model.onnx", new).stdout
    run("render", "model.onnx", new, "-o", "check.mp4")
