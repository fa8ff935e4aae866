"""Following bodies from frame to frame by where they are, and naming hands steadily. Both look only back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

MEMORY = 1.5
"""Seconds for which a body that is not seen keeps its trail."""
# How far a body may be from where it was heading, in its own sizes, and how much further for each second unseen.
_REACH = 0.5
# Seconds that a newcomer must be seen without a break. MediaPipe's stray poses last up to five frames.
_PROOF = 0.2
# A body's velocity is averaged over this many seconds: about one step of a walk.
_STEADYING = 0.3
# Seconds. After a longer gap, a hand of the other side in the same place is the other hand.
_BLINK = 0.25
# Votes for a hand's side: the most that are kept, and those that overrule its name or another hand's claim.
_MOST, _OVERRULING = 5.0, 3.0

type _Points = list[list[float]]


@dataclass(eq=False)
class Trail:
    """Where one body was last, and where it is heading."""

    pose: np.ndarray
    velocity: np.ndarray
    since: float
    seen: float
    name: str = ""
    side: float = 0.0
    """For a hand: the recent votes for right, less those for left."""

    @property
    def proven(self) -> bool:
        """Whether it is a body, and not a tracker's stray pose."""
        return bool(self.name) or self.seen - self.since >= _PROOF

    def distance(self, time: float, pose: np.ndarray) -> float:
        return separation(self.pose + self.velocity * (time - self.seen), pose)

    def extend(self, time: float, pose: np.ndarray) -> None:
        before, after = _shared(self.pose, pose)
        if before and (elapsed := time - self.seen) > 0:
            step = np.subtract(_centre(after), _centre(before))
            self.velocity += (step / elapsed - self.velocity) * -math.expm1(-elapsed / _STEADYING)
        self.pose, self.seen = pose, time


def separation(a: np.ndarray, b: np.ndarray) -> float:
    """The mean distance between the same joints of two poses `(joints, dims)`, in diagonals of the larger one's box."""
    first, second = _shared(a, b)
    return sum(map(math.dist, first, second, strict=True)) / len(first) / _size(first, second) if first else math.inf


def offset(a: np.ndarray, b: np.ndarray) -> float:
    """As `separation`, between the poses' centres. It is small also where one has its left and right swapped."""
    first, second = _shared(a, b)
    return math.dist(_centre(first), _centre(second)) / _size(first, second) if first else math.inf


def _shared(a: np.ndarray, b: np.ndarray) -> tuple[_Points, _Points]:
    """The joints that both poses have. For so few, and between two runs of a tracker, lists are quicker than arrays."""
    pairs = [(p, q) for p, q in zip(a.tolist(), b.tolist(), strict=True) if math.isfinite(sum(p + q))]
    return [p for p, _ in pairs], [q for _, q in pairs]


def _centre(points: _Points) -> list[float]:
    return [sum(axis) / len(axis) for axis in zip(*points, strict=True)]


def _size(*poses: _Points) -> float:
    return max(1e-9, *(math.hypot(*(max(axis) - min(axis) for axis in zip(*pose, strict=True))) for pose in poses))


class Follower:
    """Continues each trail with the likeliest pose. Proven trails choose first, so a stray pose displaces nobody."""

    def __init__(self, reach: float = _REACH) -> None:
        self.trails: list[Trail] = []
        """The oldest first."""
        self._reach = reach

    def follow(self, time: float, poses: Sequence[np.ndarray], sides: Sequence[float] = ()) -> list[Trail]:
        """The trail of each of a frame's `poses` `(joints, dims)`. Hands have `sides`, from -1 (left) to 1 (right)."""
        self.trails = [trail for trail in self.trails if time - trail.seen <= MEMORY]
        pairs = []
        for t, trail in enumerate(self.trails):
            gap = time - trail.seen
            for p, pose in enumerate(poses):
                distance, contrary = trail.distance(time, pose), bool(sides) and sides[p] * trail.side < 0
                if distance <= self._reach + _REACH * gap and not (contrary and gap > _BLINK):
                    # Minus the log of its likelihood: the longer a body was unseen, the vaguer its place.
                    spread = 0.2 * self._reach + 0.3 * gap
                    pairs.append((not trail.proven, distance / spread + 2 * math.log(spread) + contrary, p, t))
        found: dict[int, Trail] = {}
        for *_, p, t in sorted(pairs):
            if p not in found and self.trails[t] not in found.values():
                found[p] = self.trails[t]
                found[p].extend(time, poses[p])
        self.trails = [trail for trail in self.trails if trail.proven or trail in found.values()]
        for p, pose in enumerate(poses):
            if p not in found:
                found[p] = Trail(pose, np.zeros(pose.shape[-1]), time, time)
                self.trails.append(found[p])
        return [found[p] for p in range(len(poses))]


class HandNamer:
    """Names hands `left` and `right`, and further ones `left2`, `right2`, ..., whatever a tracker says for a moment."""

    def __init__(self, people: int = 1, doubt: float = 0.5) -> None:
        """A new hand is named once its votes for one side add up to more than `doubt`."""
        self._doubt = doubt
        self.follower, self._people = Follower(reach=1.0), people  # A swipe covers a hand's length between frames.

    def follow(self, time: float, poses: Sequence[np.ndarray], sides: Sequence[float]) -> list[Trail]:
        """As `Follower.follow`. A trail has no name for the first frames in which its side is in doubt."""
        trails = self.follower.follow(time, poses, sides)
        for trail, vote in zip(trails, sides, strict=True):
            trail.side = min(max(trail.side + vote, -_MOST), _MOST)
            if abs(trail.side) >= _OVERRULING and not trail.name.startswith(_side(trail)):
                trail.name = ""
        for trail in sorted(trails, key=lambda trail: -abs(trail.side)):
            if not trail.name and abs(trail.side) > self._doubt:
                self._name(trail, trails)
        return trails

    def _name(self, trail: Trail, present: list[Trail]) -> None:
        side = _side(trail)
        holders = {other.name: other for other in self.follower.trails if other.name.startswith(side)}
        if len(holders) >= self._people:
            if absent := [other for other in holders.values() if other not in present]:
                self.follower.trails.remove(holders.pop(min(absent, key=lambda other: other.seen).name))
            elif abs(trail.side) < _OVERRULING:
                return
        trail.name = next(name for n in count(1) if (name := f"{side}{n if n > 1 else ''}") not in holders)


def _side(trail: Trail) -> str:
    return "right" if trail.side > 0 else "left"
