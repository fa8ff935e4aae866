"""The commands of docs/paper.md on tiny synthetic takes, with the real ImageNet weights."""

import json
import os
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import kinecue
from kinecue.cli.main import main
from kinecue.io import write_labels, write_recording
from kinecue.models.vgg16 import scorer as vgg16
from kinecue.models.vgg16.fit import backbone, head
from kinecue.models.vgg16.fit.graph import build
from kinecue.synthetic import perform

SCRIPT = [("squat", 1), ("wave", 1)]


@pytest.fixture(scope="module")
def weights():
    try:
        return backbone.download()
    except kinecue.KinecueError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="module")
def convolutions(weights):
    return backbone.calibrated(backbone.load(weights))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, convolutions):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(backbone, "calibrated", lambda _: convolutions)


@pytest.fixture
def narrow(monkeypatch):
    """The protocols do not depend on the head's width, and a narrow one saves seconds."""
    monkeypatch.setattr(head, "UNITS", 64)


def run(command, status=0):
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def save(name, take):
    write_recording(take.recording, f"{name}.csv")
    write_labels(take.segments, f"{name}.labels.csv")
    return take


def save_takes():
    for seed in range(3):
        save(f"takes/{seed}", perform(seed, script=SCRIPT, fps=3))
    return save("new", perform(3, script=SCRIPT[::-1], fps=3))


def test_the_full_model_trains_and_finds_the_actions_of_a_new_person():
    take = save_takes()
    run("train takes -o model.onnx --model vgg16 --epochs 6")
    detector = kinecue.Detector("model.onnx", threads=1)
    found = detector.detect(take.recording)
    assert [segment.label for segment in found] == ["wave", "squat"]
    assert all(a.overlap(b) > b.duration / 2 for a, b in zip(found, take.segments, strict=True))
    frames = zip(take.recording.joints[:, 0], take.recording.times, strict=True)
    events = [event for joints, time in frames for event in detector.push(joints, time)] + detector.flush()
    assert [(e.start, e.end) for e in events if e.type == "end"] == [(s.start, s.end) for s in found]


def test_a_model_of_the_papers_protocol_is_evaluated_but_does_not_detect(narrow, weights):
    save_takes()
    run(f"train takes -o paper.onnx --model vgg16 --protocol paper --l1 0.001 --epochs 5 --weights '{weights}'")
    figures = json.loads(run("evaluate paper.onnx new.csv --json").stdout)
    assert figures["action_accuracy"] > 0.8
    assert figures["frame_accuracy"] is None
    assert "no background class" in run("detect paper.onnx new.csv", status=2).stderr


@pytest.mark.parametrize("validation", ["", "--validation held_out"])
def test_both_splits_of_uow_run_with_20_actions_and_no_action(narrow, validation):
    for seed in range(6):
        take = perform(seed, script=[("jump", 0.3)] * 5, tempo=1.5, seconds=10, fps=5.4)
        segments = (replace(s, label=f"action {(5 * seed + i) % 20}") for i, s in enumerate(take.segments))
        folder = "repeated" if seed < 4 else ("held_out", "continuous")[seed - 4]
        save(f"{folder}/{seed}", replace(take, segments=tuple(segments)))
    protocol = "--model vgg16 --protocol paper --keep-background --window 50"
    run(f"train repeated {validation} -o uow.onnx {protocol} --epochs 1")
    # A take of 54 frames has 5 windows.
    assert kinecue.Detector("uow.onnx").info.details["windows"] == ([20, 5] if validation else [15, 5])
    figures = json.loads(run("evaluate uow.onnx continuous --json").stdout)
    assert np.shape(figures["confusion"]["frames"]) == (21, 21)
    assert figures["frames"] == 54


def test_int8_features_are_close_to_those_of_pytorch_on_both_runtimes(convolutions, weights, monkeypatch):
    import torch
    from safetensors.torch import load_file

    recording, tensors = perform(0, script=SCRIPT).recording, load_file(weights)
    x = torch.from_numpy(kinecue.encode(recording, start=1, size=224)) / 255
    x = ((x - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])).permute(2, 0, 1)
    for place in range(31):
        if (name := f"features.{place}.weight") in tensors:
            x = torch.conv2d(x, tensors[name], tensors[f"features.{place}.bias"], padding=1).relu()
        elif place in (4, 9, 16, 23, 30):
            x = torch.max_pool2d(x, 2)
    exact, picture = x.numpy().ravel(), kinecue.encode(recording, start=1)

    def error(layers):
        found = vgg16.load_network(build(layers).SerializeToString(), "bilinear", 1)(picture)
        return np.linalg.norm(found - exact) / np.linalg.norm(exact)

    assert error([replace(layer, peak=None) for layer in convolutions]) < 1e-4
    assert error(convolutions) < 0.15
    monkeypatch.setattr(vgg16, "find_spec", lambda _: None)
    assert error(convolutions) < 0.15
