"""Actions at once and actions of two, from takes on disk to events."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import kinecue
from kinecue import Detector, KinecueError, Segment
from kinecue.core.recording import Take
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform
from kinecue.training.tracks import tracks_of
from tests.cli.commands import refusal, run
from tests.runtime.streams import pushed, summary


def squatting_and_waving(seed):
    """The arms of three waves on a body that squats four times."""
    body = perform(seed, script=[("squat", 2.5)] * 4, tempo=1, seconds=20)
    arms = perform(seed, script=[("wave", 2.6)] * 3, tempo=1, seconds=20)
    joints, layout = body.recording.joints.copy(), body.recording.layout
    for arm in (layout.indices(layout.part(f"arm_{side}")) for side in ("left", "right")):
        joints[:, :, arm] = (arms.recording.joints - (arms.recording.joints - joints)[:, :, arm[:1]])[:, :, arm]
    return Take(replace(body.recording, joints=joints), tuple(sorted(body.segments + arms.segments)))


def couple(seed):
    """Two people side by side. They squat together twice, which is labelled, and each once alone, which is not."""
    scripts = [("squat", 1.5)] * 3, [("squat", 1.5), ("squat", 1.5), ("squat", 5)]
    a, b = (perform(2 * seed + i, script=script, tempo=1, seconds=17) for i, script in enumerate(scripts))
    joints = [
        take.recording.joints - take.recording.joints[0, 0, 0] + np.float32([i, 0, 3]) for i, take in enumerate((a, b))
    ]
    ids = np.tile(["ann", "bob"], (len(a.recording.times), 1))
    recording = replace(a.recording, joints=np.concatenate(joints, axis=1), body_ids=ids)
    return Take(recording, tuple(Segment(s.start, s.end, "together") for s in a.segments[:2]))


def saved(folder, make, seeds):
    for seed in seeds:
        take = make(seed)
        write_recording(take.recording, folder / f"take{seed}.csv")
        write_labels(take.segments, folder / f"take{seed}.labels.csv")
    return folder


@pytest.mark.slow
def test_classes_that_overlap_are_both_found_live_as_in_a_file(tmp_path):
    model = kinecue.train(saved(tmp_path / "train", squatting_and_waving, range(4)), tmp_path / "m.onnx", epochs=5).path
    figures = kinecue.evaluate(model, saved(tmp_path / "test", squatting_and_waving, [9])).to_dict()
    assert (figures["segments"], figures["event_f1"]["0.5"]) == (7, 1)
    detector, recording, told = Detector(model), squatting_and_waving(9).recording, []
    assert summary(pushed(detector, recording)) == summary(detector.detect(recording, on_progress=told.append))
    assert len({message.time for message in told}) < len(told)


@pytest.mark.slow
def test_an_action_of_two_is_one_event_whoever_comes_first_and_from_any_side(tmp_path):
    model, test = tmp_path / "m.onnx", saved(tmp_path / "test", couple, [9])
    run("train", saved(tmp_path / "train", couple, range(4)), "-o", model, "--pairs", "--epochs", 7)
    assert json.loads(run("evaluate", model, test, "--json").stdout)["event_f1"]["0.5"] == 1
    rows = csv.DictReader(run("detect", model, test, "--format", "csv").stdout.splitlines())
    assert [(row["body"], row["partner"], row["label"]) for row in rows] == [("ann", "bob", "together")] * 2
    assert [(total.body, total.count) for total in kinecue.summarize(model, test)] == [("ann", 2), ("bob", 2)]
    lines = run("live", model, "--from", test / "take9.csv", "--speed", 0, "--progress", "--scores", "--body", "bob")
    sent = {(each["type"], each["body"], each["partner"]) for each in map(json.loads, lines.stdout.splitlines())}
    assert sent == {(kind, "ann", "bob") for kind in ("start", "progress", "scores", "end")}

    detector, recording = Detector(model), couple(9).recording
    expected = summary(detector.detect(recording))
    assert summary(pushed(detector, recording)) == expected
    turned = recording.joints[:, ::-1, :, ::-1] * np.float32([1, 1, -1])
    assert summary(detector.detect(replace(recording, joints=turned))) == expected


def test_pairs_need_two_bodies_and_the_default_kind(tmp_path):
    folder = saved(tmp_path, squatting_and_waving, [0])
    assert "has 1 body then" in refusal("train", folder, "-o", tmp_path / "m.onnx", "--pairs")
    with pytest.raises(KinecueError, match="--pairs does not apply"):
        kinecue.train(folder, tmp_path / "m.onnx", model="vgg16", pairs=True)


def test_labels_shorter_than_a_tick_never_share_one():
    segments = tuple(
        Segment(start, start + 0.03, label, "0") for start, label in zip((1, 1.03, 1.06, 1.09), "abab", strict=True)
    )
    (track,) = tracks_of(replace(squatting_and_waving(0), segments=segments), "ab", 10)
    assert track.spans == ((10, 11, 1), (11, 12, 1))
