"""Who is who. A tracker's id is believed until the poses contradict it."""

import math
from collections.abc import Mapping

import numpy as np

from kinecue.core.skeletons.layout import Layout
from kinecue.runtime.body import ActiveModel, Body
from kinecue.runtime.sets import Sets

# All distances are in sizes of the body: the diagonal of the box around its joints.
# A new id whose joints are this near to those of a body that has just vanished is that body.
SAME = 0.25
# A body has jumped if every joint has moved further than the first, and faster than the second in a second. Anything
# smaller than a whole body, such as a hand, can cross many times its own size.
WHOLE_BODY, SMALL = (0.5, 3.0), (3.0, 40.0)
# So many lost bodies keep their counts, in case that their ids come back.
REMEMBERED = 1000


def jumps(before: np.ndarray, after: np.ndarray, seconds: np.ndarray, layout: Layout) -> np.ndarray:
    """`(n,)`: whether each of the poses `(n, joints, dims)` is too far from the one before it to be the same body."""
    found = np.zeros(len(after), dtype=bool)
    # The distance between two joints is a floor for the size, which rules out nearly every pose at little cost.
    step, span = after[:, 0] - before[:, 0], after[:, 0] - after[:, far_joint(layout)]
    rows = np.flatnonzero(
        ~(np.einsum("ij,ij->i", step, step) <= WHOLE_BODY[0] ** 2 * np.einsum("ij,ij->i", span, span))
    )
    if len(rows):
        far, fast = jump_limits(layout)
        moves = np.linalg.norm(after[rows] - before[rows], axis=2)
        limit = np.maximum(far, fast * seconds[rows]) * np.maximum(_sizes(before[rows]), _sizes(after[rows]))
        found[rows] = (np.fmin.reduce(moves, axis=1) > limit) & (np.isfinite(moves).sum(axis=1) > 2) & (limit > 0)
    return found


def jump_limits(layout: Layout) -> tuple[float, float]:
    limbs = {part for part, _ in layout.parts}
    return WHOLE_BODY if limbs >= {"arm_left", "arm_right"} or limbs >= {"leg_left", "leg_right"} else SMALL


def far_joint(layout: Layout) -> int:
    """One that is seldom near the first."""
    ends = layout.part("leg_left")[-1:] + layout.part("head")[-1:] + layout.part("middle")[:1]
    return layout.joints.index(ends[0]) if ends else -1


def _sizes(poses: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.fmax.reduce(poses, axis=1) - np.fmin.reduce(poses, axis=1), axis=1)


class Roster:
    """The bodies of one stream."""

    def __init__(self, model: ActiveModel) -> None:
        self._model, self.layout = model, model.info.scored_layout
        self._far = far_joint(self.layout)
        self.bodies: dict[str | Body, Body] = {}
        """By id. One whose id has jumped elsewhere is its own key, until it is found again or lost."""
        self.away: dict[str, Sets] = {}
        """The counts of lost bodies, by id."""

    def place(self, poses: Mapping[str, np.ndarray], time: float, room: float = math.inf) -> dict[str, Body]:
        """The body of each pose `(joints, dims)` of a frame. New ones are left out once there are `room`."""
        placed = {}
        for name, pose in poses.items():
            if body := self.bodies.get(name):
                if self.has_jumped(body, pose, time):
                    self.bodies[body] = self.bodies.pop(name)
                else:
                    placed[name], body.pose, body.time = body, pose, time
        if len(placed) < len(poses):
            new = {name: pose for name, pose in poses.items() if name not in placed}
            self._hand_over(new, time)
            for name, pose in new.items():
                if name not in self.bodies and len(self.bodies) < room:
                    self.bodies[name] = Body(name, time, pose, self._model, self.away.pop(name, Sets()))
                if body := self.bodies.get(name):
                    placed[name], body.pose, body.time = body, pose, time
        return placed

    def pop_lost(self, time: float) -> list[Body]:
        lost = {key: body for key, body in self.bodies.items() if body.is_lost(time)}
        for key, body in lost.items():
            del self.bodies[key]
            if isinstance(key, str):
                self.away[key] = body.sets
        while len(self.away) > REMEMBERED:
            del self.away[next(iter(self.away))]
        return list(lost.values())

    def has_jumped(self, body: Body, pose: np.ndarray, time: float) -> bool:
        first = pose[0].tolist()  # The first test of `jumps`, which NumPy would make thirty times slower.
        if math.dist(first, body.pose[0].tolist()) <= WHOLE_BODY[0] * math.dist(first, pose[self._far].tolist()):
            return False
        return bool(jumps(body.pose[None], pose[None], np.array([time - body.time]), self.layout)[0])

    def _hand_over(self, poses: Mapping[str, np.ndarray], time: float) -> None:
        """Give new ids to the bodies that were last seen in their places, nearest first."""
        keys = [key for key, body in self.bodies.items() if body.time < time]
        if not keys:
            return
        last, near = np.array([self.bodies[key].pose for key in keys]), []
        reach = SAME * _sizes(last)
        for name, pose in poses.items():
            gaps = np.linalg.norm(last - pose, axis=2)
            total, count = np.nansum(gaps, axis=1), np.isfinite(gaps).sum(axis=1)
            near += [(total[i] / count[i], name, i) for i in np.flatnonzero(total < count * reach)]
        taken = set()
        for _, name, i in sorted(near):
            if name not in self.bodies and i not in taken:
                taken.add(i)
                self.bodies[name] = self.bodies.pop(keys[i])
