"""Takes, and what detectors make of them."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from kinecue import Detector
from kinecue.synthetic import perform

FORMAT_1 = Path(__file__).with_name("format1.onnx")
SCRIPT = [("squat", 2.5), ("punch_left", 1.0), ("wave", 1.0), ("punch_right", 1.0)]
LABELS = [label for label, _ in SCRIPT]
# Each gives the rows of a matrix that the joints are multiplied by.
AXES = {
    "z up": "+x +z -y",
    "z up, facing the other way": "-x +z +y",
    "y down": "-x -y +z",
    "from behind": "-x +y -z",
    "left-handed": "+x +y -z",
    "left-handed in x": "-x +y +z",
    "y and z swapped": "+x +z +y",
}


def matrix(axes):
    return np.float32([np.eye(3)["xyz".index(axis[1])] * int(f"{axis[0]}1") for axis in axes.split()])


@cache
def take():
    return perform(3, script=SCRIPT)


@cache
def _detector():
    return Detector(FORMAT_1)


def detector():
    return _detector().fork()


def changed(change, recording=None, **fields):
    """The take's recording with other joints, and no stated up axis."""
    recording = recording or take().recording
    return replace(recording, **{"joints": np.float32(change(recording.joints.copy())), "up": None} | fields)


def pushed(detector, recording):
    events = []
    for time, names, frame in zip(recording.times, recording.body_ids, recording.joints, strict=True):
        events += detector.push_bodies({name: body for name, body in zip(names, frame, strict=True) if name}, time)
    return events + detector.flush()


def summary(things):
    return sorted(
        (x.start, x.end, x.label, x.body, x.detected_at, x.ended_at, x.set, x.count)
        for x in things
        if x.end is not None
    )


def found(recording):
    """The events, which a whole file, its chunks and `push` must agree on."""
    whole = summary(detector().detect(recording))
    assert summary(detector().detect(recording.slice(i, i + 37) for i in range(0, len(recording.times), 37))) == whole
    assert summary(pushed(detector(), recording)) == whole
    if recording.joints.shape[1] == 1:
        stream, rows = detector(), zip(recording.joints[:, 0], recording.times, recording.body_ids[:, 0], strict=True)
        events = [event for row in rows for event in (stream.push(*row) if row[2] else stream.advance(row[1]))]
        assert summary(events + stream.flush()) == whole
    return whole


def labels(recording):
    return [event[2] for event in found(recording)]
