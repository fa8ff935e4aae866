"""A recording as a stream that arrives quickly: the events of pushing it frame by frame, many frames at a time."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Event
from kinecue.core.missing import as_missing, is_whole
from kinecue.core.recording import Recording
from kinecue.core.skeletons.layout import Layout
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.body import ActiveModel, Body
from kinecue.runtime.compass import Compass
from kinecue.runtime.pairs import Pairing
from kinecue.runtime.resampler import TIMEOUT
from kinecue.runtime.roster import Roster, jumps

# Frames handled at once, which bounds the copies made of a long recording.
RUN = 16384


def replay(chunks: Iterable[Recording], model: ActiveModel) -> Iterator[Event]:
    """The events of a recording's consecutive runs of frames, in order for each body."""
    info, roster, compass, now = model.info, Roster(model), None, -math.inf
    pairing = Pairing(info.pairs)
    for chunk in (whole.slice(i, i + RUN) for whole in chunks for i in range(0, len(whole.times), RUN)):
        adapt = Adapter(chunk.name, chunk.skeleton, info.skeleton)
        compass = compass or model.compass(chunk.name, chunk.skeleton)
        rising = np.diff(chunk.times, prepend=now) > 0
        if not rising.all():
            raise KinecueError(f"{chunk.name}: time does not run forwards at {chunk.times[rising.argmin()]:g} s.")
        times, ids, joints = _occupied(chunk.times, chunk.body_ids, chunk.joints)
        joints = adapt(as_missing(joints.astype(np.float32, copy=False), chunk.layout))
        if not is_whole(joints):
            times, ids, joints = _occupied(times, np.where(np.isnan(joints[..., 0]).all(axis=2), "", ids), joints)
        if info.pairs:
            times, ids, joints = _occupied(times, *pairing.frames(times, ids, joints))
        yield from _play(chunk.times, times, ids, joints, roster, compass)
        now = float(chunk.times[-1])
    for body in roster.bodies.values():
        yield from body.close(now)
    if now > -math.inf and (doubt := model.scorer.doubt(round(now * info.rate) + 1)):
        warn(f"{chunk.name}: {doubt}")


def _occupied(times: np.ndarray, ids: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The frames that have anybody, with NaN in their empty slots."""
    present = ids != ""
    if not (kept := present.any(axis=1)).all():
        times, ids, joints, present = times[kept], ids[kept], joints[kept], present[kept]
    return times, ids, joints if present.all() else np.where(present[..., None, None], joints, np.float32("nan"))


def _play(
    clock: np.ndarray, times: np.ndarray, ids: np.ndarray, joints: np.ndarray, roster: Roster, compass: Compass
) -> Iterator[Event]:
    """`clock` also has the times of empty frames. The roster is asked only where something changes, and each body gets
    its frames in as few pieces as can be."""
    turned = compass.follow(times, joints)
    waiting: dict[Body, list[tuple[slice, int]]] = defaultdict(list)

    def feed(body: Body) -> list[Event]:
        if not (pieces := waiting.pop(body, None)):
            return []
        parts = [(times[run], turned[run, slot]) for run, slot in pieces]
        return body.feed(*(parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))))

    def lose(time: float) -> Iterator[Event]:
        for body in roster.pop_lost(time):
            yield from feed(body) + body.close(float(clock[bisect_left(clock, True, key=body.is_lost)]))

    for start, stop in pairwise(_changes(times, ids, joints, roster.layout)):
        yield from lose(float(times[start]))
        slots = {name: slot for slot, name in enumerate(ids[start].tolist()) if name}
        poses = {name: joints[start, slot] for name, slot in slots.items()}
        for name, body in roster.place(poses, float(times[start])).items():
            if body.name != name:
                yield from feed(body)
            waiting[body].append((slice(start, stop), slots[name]))
            body.name, body.time, body.pose = name, float(times[stop - 1]), joints[stop - 1, slots[name]].copy()
    yield from lose(float(clock[-1]))
    for body in list(waiting):
        yield from feed(body)


def _changes(times: np.ndarray, ids: np.ndarray, joints: np.ndarray, layout: Layout) -> list[int]:
    """The edges of the runs of frames in which nobody comes, goes or jumps."""
    steps = np.diff(times)
    changed = (ids[1:] != ids[:-1]).any(axis=1) | (steps > TIMEOUT)
    for slot in range(ids.shape[1]):
        changed |= jumps(joints[:-1, slot], joints[1:, slot], steps, layout)
    return [0, *(np.flatnonzero(changed) + 1).tolist(), len(times)] if len(times) else []
