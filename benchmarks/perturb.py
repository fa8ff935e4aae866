"""Copies of a take as a worse or different set-up would have recorded it. They assume metres, with y up."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kinecue.core.recording import Take

Change = Callable[[Take, np.random.Generator], Take]


def joints(change: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> Change:
    return lambda take, rng: replace(
        take, recording=replace(take.recording, joints=change(take.recording.joints, rng).astype(np.float32))
    )


def turned(degrees: float) -> Change:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return joints(lambda values, _: values @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]))


def played_at(speed: float) -> Change:
    def change(take: Take, _: np.random.Generator) -> Take:
        segments = tuple(replace(s, start=s.start / speed, end=s.end / speed) for s in take.segments)
        return replace(take, recording=replace(take.recording, times=take.recording.times / speed), segments=segments)

    return change


def keeping(choose: Callable[[int, np.random.Generator], np.ndarray]) -> Change:
    def change(take: Take, rng: np.random.Generator) -> Take:
        old = take.recording
        kept = choose(len(old.times), rng)
        new = replace(old, times=old.times[kept], joints=old.joints[kept], body_ids=old.body_ids[kept])
        return replace(take, recording=new)

    return change


def without_legs(take: Take, rng: np.random.Generator) -> Take:
    """The hips stay, as they do for someone behind a desk."""
    layout, values = take.recording.layout, take.recording.joints.copy()
    values[:, :, layout.indices(layout.part("leg_left")[1:] + layout.part("leg_right")[1:])] = np.nan
    return joints(lambda *_: values)(take, rng)


BODY_CHANGES: dict[str, Change] = {
    "Camera turned 30° one way": turned(30),
    "Camera turned 30° the other way": turned(-30),
    "Person moved 1 m": joints(lambda values, _: values + np.array([0.6, 0, 0.8])),
    "Body 20% larger": joints(lambda values, _: values * 1.2),
    "Body 20% smaller": joints(lambda values, _: values * 0.8),
    "Millimetres for metres": joints(lambda values, _: values * 1000),
    "Actions 25% faster": played_at(1.25),
    "Actions 25% slower": played_at(0.75),
    "10% of joints missing, anew in each frame": joints(
        lambda values, rng: np.where(rng.random((*values.shape[:3], 1)) < 0.1, np.nan, values)
    ),
    "10% of joints missing for a whole take": joints(
        lambda values, rng: np.where(rng.random((values.shape[2], 1)) < 0.1, np.nan, values)
    ),
    "Legs never seen": without_legs,
    "20% of frames dropped": keeping(lambda frames, rng: rng.random(frames) >= 0.2),
    "1 cm of jitter": joints(lambda values, rng: values + rng.normal(0, 0.01, values.shape)),
}
HALF_RATE = keeping(lambda frames, _: np.arange(frames) % 2 == 0)
