"""Telling bodies apart by where they are, for sources that give no ids."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kinecue.core.recording import DEFAULT_BODY

MEMORY_SECONDS = 1.0
"""How long an unseen body keeps its claim on the place where it was."""


def extent(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centre `(poses, dims)` of each pose `(poses, joints, dims)`, and the diagonal `(poses,)` of its box."""
    seen = np.maximum(np.isfinite(joints).sum(axis=1), 1)
    box = np.fmax.reduce(joints, axis=1).astype(float) - np.fmin.reduce(joints, axis=1)
    return np.nansum(joints, axis=1, dtype=float) / seen, np.linalg.norm(box, axis=-1)


@dataclass
class _Body:
    centre: list[float]
    size: float
    last_seen: float
    frames: int


class Tracker:
    """Gives poses the ids "0", "1", ... in order of appearance. It looks only back, so any chunking gives the same ids.

    A pose continues the nearest recent body within half a body's size. Any other takes the id of the longest-seen body
    that has left, so that a performer who steps out and returns is one body, and ids do not grow with visitors.
    """

    def __init__(self) -> None:
        self._bodies: list[_Body] = []

    def assign(self, times: np.ndarray, joints: np.ndarray) -> np.ndarray:
        """Ids `(poses,)` for `joints` `(poses, joints, dims)`. Poses with equal `times` are one whole frame."""
        if len(self._bodies) <= 1 and len(times) and np.diff(times).all():
            seen = len(times) + sum(body.frames for body in self._bodies)
            centre, size = extent(joints[-1:])
            self._bodies = [_Body(centre[0].tolist(), float(size[0]), float(times[-1]), seen)]
            return np.full(len(times), DEFAULT_BODY)
        centres, sizes = extent(joints)
        ids = []
        poses = zip(times.tolist(), centres.tolist(), sizes.tolist(), strict=True)
        for time, frame in groupby(poses, key=lambda pose: pose[0]):
            ids += self._match(time, [_Body(centre, size, time, 1) for _, centre, size in frame])
        return np.array(ids, dtype=int).astype(f"U{len(str(len(self._bodies)))}")

    def _match(self, time: float, poses: list[_Body]) -> list[int]:
        bodies = self._bodies
        recent = [i for i, body in enumerate(bodies) if time - body.last_seen <= MEMORY_SECONDS]
        alone = len(poses) == 1 and len(bodies) == 1
        ids: dict[int, int] = {}
        pairs = ((math.dist(pose.centre, bodies[i].centre), p, i) for p, pose in enumerate(poses) for i in recent)
        for distance, p, i in sorted(pairs):
            near = alone or distance <= 0.5 * max(poses[p].size, bodies[i].size)
            if near and p not in ids and i not in ids.values():
                ids[p] = i
        gone = sorted(set(range(len(bodies))) - set(recent), key=lambda i: (bodies[i].frames, -i))
        for p, pose in enumerate(poses):
            if p not in ids:
                ids[p] = gone.pop() if gone else len(bodies)
            if ids[p] == len(bodies):
                bodies.append(pose)
            else:
                pose.frames += bodies[ids[p]].frames
                bodies[ids[p]] = pose
        return [ids[p] for p in range(len(poses))]
