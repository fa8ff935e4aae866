import os
import subprocess
import sys

import numpy as np
import pytest

import kinecue
from kinecue.models.vgg16 import scorer as vgg16
from tests.models.vgg16.toy import raising, save_model

UP = [1] * 4 + [0] * 16 + [1] * 10 + [0] * 15 + [1] * 5


@pytest.fixture(params=["openvino", "onnxruntime"])
def model(request, tmp_path, monkeypatch):
    if request.param == "onnxruntime":
        monkeypatch.setattr(vgg16, "find_spec", lambda _: None)
    else:
        pytest.importorskip("openvino")
    save_model(tmp_path / "toy.onnx", ("raise",))
    return tmp_path / "toy.onnx"


def test_scores_describe_the_middle_frame_up_to_both_ends_of_the_recording(model):
    segments = kinecue.Detector(model, threads=1).detect(raising(UP))
    assert [(segment.start, segment.end) for segment in segments] == [(0, 0.4), (2, 3), (4.5, 4.9)]


def test_a_recording_shorter_than_the_window_gives_a_warning(model):
    with pytest.warns(kinecue.KinecueWarning, match="it has 3 frames, so it is shorter than the model's window"):
        kinecue.Detector(model, threads=1).detect(raising(UP[:3]))


def test_pushing_two_bodies_gives_each_the_events_of_its_own_file(model):
    detector = kinecue.Detector(model, threads=1)
    takes = {"a": raising(UP), "b": raising(UP[::-1])}
    events = []
    for i, time in enumerate(takes["a"].times):
        events += detector.push_bodies({name: take.joints[i, 0] for name, take in takes.items()}, time)
    events += detector.flush()
    for name, take in takes.items():
        pushed = [(e.start, e.end, e.detected_at) for e in events if e.body == name and e.type == "end"]
        assert len(pushed) == 3
        assert pushed == [(s.start, s.end, s.detected_at) for s in detector.detect(take)]


def test_any_chunking_gives_the_same_scores(model):
    scorer = vgg16.Vgg16Scorer(model, kinecue.Detector(model).info, 1)
    frames, state = raising(UP).joints, scorer.new_state()[None]
    whole, _ = scorer.score(frames, state)
    parts = []
    for chunk in np.split(frames, [1, 2, 5, 6, 30]):
        scores, state = scorer.score(chunk, state)
        parts.append(scores.late)
    assert np.array_equal(np.concatenate(parts), whole.late)


def test_a_model_without_background_does_not_detect(tmp_path):
    save_model(tmp_path / "toy.onnx", ("down", "up"), has_background=False)
    with pytest.raises(kinecue.KinecueError, match="no background class"):
        kinecue.Detector(tmp_path / "toy.onnx")


def test_openvino_has_no_consent_to_send_usage_data():
    pytest.importorskip("openvino_telemetry")
    code = "import kinecue, openvino_telemetry as t; assert t.Telemetry.opted_out_by_env()"
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
