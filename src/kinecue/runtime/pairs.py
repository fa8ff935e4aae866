"""Two bodies near each other, as one body with the joints of both. docs/counting.md gives the rules."""

import math
from collections.abc import Mapping
from functools import cache

import numpy as np

from kinecue.core.skeletons.layout import Layout
from kinecue.runtime.resampler import TIMEOUT

# A body is paired with at most this many others, so that a crowd's cost grows with its size and not the square.
NEAREST = 3
# A pair stays together up to this many times the distance at which it forms.
LINGER = 1.25
# Seconds for which a pose serves as a partner, where each body comes in a frame of its own.
FRESH = 0.1
_JOIN, _PAIR = "\t", "pair of "


def pair_id(body: str, partner: str) -> str:
    return _JOIN.join(sorted((body, partner)))


def members(pair: str) -> tuple[str, str]:
    body, _, partner = pair.partition(_JOIN)
    return body, partner


@cache
def pair_layout(layout: Layout) -> Layout:
    """The first body's joints, then the second's. They share one trunk, so the pair's centre lies between them."""

    def second(joints: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f"partner_{joint}" for joint in joints)

    trunk = layout.part("trunk")
    bones = [*layout.bones, *((f"partner_{parent}", f"partner_{child}") for parent, child in layout.bones)]
    bones += zip(trunk[:1], second(trunk), strict=False)
    limbs = [(name, joints) for name, joints in layout.parts if name != "trunk"]
    parts = [("trunk", trunk + second(trunk))] if trunk else []
    parts += limbs + [(f"{name}_partner", second(joints)) for name, joints in limbs]
    return Layout(_PAIR + layout.name, layout.joints + second(layout.joints), tuple(bones), tuple(parts))


def is_pair(layout: Layout | None) -> bool:
    return layout is not None and layout.name.startswith(_PAIR)


def swapped(pairs: np.ndarray) -> np.ndarray:
    """`(..., 2 * joints, dims)` with the second body first."""
    half = pairs.shape[-2] // 2
    return np.concatenate([pairs[..., half:, :], pairs[..., :half, :]], axis=-2)


def distances(poses: np.ndarray) -> np.ndarray:
    """`(..., bodies, bodies)` between the boxes around `(..., bodies, joints, dims)`, in their mean diagonal."""
    low, high = np.fmin.reduce(poses, axis=-2), np.fmax.reduce(poses, axis=-2)
    centres, sizes = low + high, np.sqrt(np.square(high - low).sum(axis=-1))
    apart = np.sqrt(np.square(centres[..., None, :] - centres[..., None, :, :]).sum(axis=-1))
    return apart / np.maximum(sizes[..., None] + sizes[..., None, :], 1e-12)


class Pairing:
    """One stream's pairs."""

    def __init__(self, reach: float) -> None:
        """Bodies are paired within `reach` body sizes."""
        self._reach = reach
        self._bodies: dict[str, tuple[float, np.ndarray]] = {}
        self._pairs: dict[str, tuple[float, np.ndarray]] = {}
        """When and how each was last seen."""

    def frame(self, poses: Mapping[str, np.ndarray], time: float) -> dict[str, np.ndarray]:
        """From a frame's bodies `(joints, dims)` to its pairs `(2 * joints, dims)`, by `pair_id`."""
        recent = {name: seen for name, seen in self._bodies.items() if len(poses) == 1 and time - seen[0] < FRESH}
        self._bodies = bodies = recent | {name: (time, pose) for name, pose in poses.items()}
        self._pairs = {key: seen for key, seen in self._pairs.items() if time - seen[0] <= TIMEOUT}
        if len(bodies) < 2:
            return {}
        names, found = sorted(bodies), {}
        joints = np.array([bodies[name][1] for name in names])
        apart = distances(joints)
        np.fill_diagonal(apart, math.inf)
        near = apart <= np.sort(apart, axis=1)[:, :NEAREST][:, -1:]
        for i, j in np.argwhere(near & near.T & (apart <= LINGER * self._reach)).tolist():
            key = pair_id(names[i], names[j])
            if i < j and (key in self._pairs or apart[i, j] <= self._reach):
                found[key] = self._in_order(key, np.concatenate([joints[i], joints[j]]))
        self._pairs |= {key: (time, pair) for key, pair in found.items()}
        return found

    def frames(self, times: np.ndarray, ids: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`frame` for the `body_ids` and `joints` of a recording, giving the same for its pairs."""
        found = [
            self.frame({name: pose for name, pose in zip(names, poses, strict=True) if name}, time)
            for time, names, poses in zip(times.tolist(), ids.tolist(), joints, strict=True)
        ]
        slots = max([1, *map(len, found)])
        pairs = np.full((len(times), slots, 2 * joints.shape[2], joints.shape[3]), np.nan, np.float32)
        for row, frame in zip(pairs, found, strict=True):
            if frame:
                row[: len(frame)] = list(frame.values())
        keys = [[*frame, *[""] * (slots - len(frame))] for frame in found]
        return np.array(keys, dtype=str).reshape(-1, slots), pairs

    def _in_order(self, key: str, pair: np.ndarray) -> np.ndarray:
        """In the order that continues this pair, or one that has just had other ids. Trackers swap ids at a touch."""
        earlier = [self._pairs[key][1]] if key in self._pairs else [pose for _, pose in self._pairs.values()]
        if not earlier:
            return pair
        orders = np.array([pair, swapped(pair)])
        moves = np.nansum(np.abs(orders[:, None] - np.array(earlier)), axis=(2, 3)).min(axis=1)
        return orders[moves.argmin()]
