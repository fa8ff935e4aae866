import errno
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import kinecue
from kinecue import Detector, KinecueError
from kinecue.cli.main import main
from kinecue.core.skeletons.layout import Layout
from kinecue.io import write_labels, write_recording
from kinecue.models.options import TrainOptions
from kinecue.models.stream.fit import stages as fit
from kinecue.synthetic import perform
from kinecue.training.pipeline import train_takes

SQUATS = [("squat", 1.5)] * 3


def save(folder, takes):
    for i, take in enumerate(takes):
        write_recording(take.recording, folder / f"take{i}.csv")
        write_labels(take.segments, folder / f"take{i}.labels.csv")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save(tmp_path_factory.mktemp("takes"), [perform(seed, script=SQUATS) for seed in range(4)])


@pytest.fixture
def brief(monkeypatch):
    """For tests in which what is learned does not matter."""
    monkeypatch.setattr(fit, "LEAST_EPOCH", 4)


def test_one_gesture_is_learned_and_found_in_a_new_performer(folder, tmp_path):
    result = CliRunner().invoke(main, ["train", str(folder), "-o", str(tmp_path / "m.onnx"), "--epochs", "6"])
    assert result.exit_code == 0, result.output
    assert "held out, from 1 take:" in result.stdout
    take = perform(50, script=SQUATS)
    found = Detector(tmp_path / "m.onnx").detect(take.recording)
    assert [s.start for s in found] == pytest.approx([s.start for s in take.segments], abs=0.4)


@pytest.mark.parametrize("epochs", [5, pytest.param(None, marks=pytest.mark.slow)])
def test_left_and_right_are_not_confused(tmp_path, epochs):
    script = [("punch_left", 1.0), ("punch_right", 1.0), ("punch_right", 1.0), ("punch_left", 1.0)]
    takes = [perform(seed, script=script) for seed in range(5)]
    detector = Detector(train_takes(takes, tmp_path / "m.onnx", TrainOptions(epochs=epochs)).path)
    for seed in (50, 51, 52):
        found = detector.detect(perform(seed, script=script[::-1][1:]).recording)
        assert [segment.label for segment in found] == ["punch_right", "punch_right", "punch_left"]


def test_the_seed_decides_the_model(folder, tmp_path, brief):
    models = [kinecue.train([folder], tmp_path / "m.onnx", epochs=1, seed=seed).path.read_bytes() for seed in (1, 1, 2)]
    assert models[0] == models[1] != models[2]


@pytest.mark.parametrize("lookahead", [0, 2.5])
def test_the_lookahead_is_never_exceeded(folder, tmp_path, brief, lookahead):
    info = kinecue.train([folder], tmp_path / "m.onnx", epochs=1, lookahead=lookahead).info
    assert lookahead - 1 / info.rate < info.lookahead <= lookahead


def test_a_model_of_some_joints_takes_whole_frames_or_just_those(folder, tmp_path, brief):
    detector = Detector(kinecue.train([folder], tmp_path / "m.onnx", epochs=1, joints="upper-body").path)
    used = detector.layout.indices(detector.info.layout.joints)
    assert "knee_left" not in detector.info.layout.joints and len(detector.layout.joints) == 25
    frame = perform(0, seconds=1).recording.joints[0, 0]
    assert detector.push(frame, 0) == detector.push(frame[used], 0.01) == []


def test_unnamed_2d_joints_train_and_a_joint_never_seen_is_left_out(tmp_path, brief):
    takes = [perform(seed, script=SQUATS) for seed in range(3)]
    layout = Layout("own", ("a", "b", "c", "d", "e"))
    for i, take in enumerate(takes):
        joints = take.recording.joints[:, :, [0, 3, 7, 13, 17], :2] * np.float32([[1], [1], [0], [1], [1]])
        takes[i] = replace(take, recording=replace(take.recording, joints=joints, layout=layout, up=None))
    info = train_takes(takes, tmp_path / "m.onnx", TrainOptions(epochs=1)).info
    assert (info.layout.joints, info.dims) == (("a", "b", "d", "e"), 2)
    scores = []
    Detector(tmp_path / "m.onnx").detect(takes[0].recording, lambda body, times, rows: scores.append(rows))
    assert np.concatenate(scores).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_one_example_is_enough_and_gets_advice(tmp_path):
    save(tmp_path, [perform(0, script=SQUATS[:1])])
    summary = kinecue.train([tmp_path], tmp_path / "m.onnx", epochs=4)
    assert summary.needs_examples() == {"squat": "only 1 labelled"}
    assert "Only one take shows squat" in str(summary)
    assert [s.label for s in Detector(summary.path).detect(perform(0, script=SQUATS).recording)] == ["squat"] * 3


def test_three_examples_on_one_side_fire_on_neither_the_other_side_nor_other_gestures(tmp_path):
    detector = Detector(
        train_takes([perform(0, script=[("punch_right", 1.5)] * 3)], tmp_path / "m.onnx", TrainOptions()).path
    )

    def fired(*gestures):
        takes = (perform(seed, script=[(gesture, 1.5) for gesture in gestures]) for seed in range(10))
        return sum(len(detector.detect(take.recording)) for take in takes)

    assert fired(*["punch_right"] * 3) >= 24
    assert fired(*["punch_left"] * 3) <= 1
    assert fired("squat", "jump", "wave") <= 3


def test_gestures_that_are_the_same_movement_are_said_to_resemble_each_other(tmp_path, brief):
    def renamed(take, label):
        return replace(take, segments=tuple(replace(segment, label=label) for segment in take.segments))

    takes = [
        perform(0, script=SQUATS),
        renamed(perform(1, script=SQUATS), "duck"),
        perform(2, script=[("wave", 1.5)] * 3),
    ]
    summary = train_takes(takes, tmp_path / "m.onnx", TrainOptions(epochs=1))
    assert summary.resemblances == (("duck", "squat"),)
    assert summary.advice()[0].startswith("duck and squat resemble each other")


def test_takes_with_no_labels_at_all_are_refused(tmp_path):
    save(tmp_path, [replace(perform(0, seconds=3), segments=())])
    with pytest.raises(KinecueError, match="no take has any labels"):
        kinecue.train([tmp_path], tmp_path / "m.onnx")


def test_ctrl_c_and_a_full_disk_leave_the_old_model(folder, tmp_path, brief, monkeypatch):
    output = tmp_path / "m.onnx"
    output.write_bytes(b"the old model")

    def interrupt(stage, done, total):
        if stage == "Training on all takes":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kinecue.train([folder], output, epochs=1, progress=interrupt)
    write = Path.write_bytes

    def fill_disk(path, data):
        write(path, data[:1000] if tmp_path in path.parents else data)
        if tmp_path in path.parents:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(KinecueError, match="No space left"):
        kinecue.train([folder], output, epochs=1)
    assert output.read_bytes() == b"the old model"
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    "option", [["--lookahead", "-1"], ["--epochs", "0"], ["--device", "abacus"], ["--l1", "0.1"], ["--joints", "tail"]]
)
def test_a_bad_option_exits_with_2(folder, tmp_path, option):
    result = CliRunner().invoke(main, ["train", str(folder), "-o", str(tmp_path / "m.onnx"), *option])
    assert result.exit_code == 2
    assert option[0] in result.stderr or option[1] in result.stderr
