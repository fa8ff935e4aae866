"""The one rule for which joints are missing. It looks at one pose at a time, so files and live frames agree."""

from functools import lru_cache

import numpy as np

from kinecue.core.skeletons.layout import Layout

MARKERS = frozenset(map(float, (0, -1, -999, -9999, -99999, 9999, 99999)))
"""What trackers write in x and y of a joint that they did not find. Its z is the same, or 0."""
# Coordinates beyond this are a marker too, and their squares would overflow.
FARTHEST = 1e12
# A root at the origin has a neighbour within this share of the pose's size. A fist's thumb needs the most.
_NEAR = 0.4


def is_whole(joints: np.ndarray) -> bool:
    """True if no coordinate is NaN or impossible, in one quick pass. Very large arrays may be wrongly False."""
    return float(np.vdot(joints, joints)) < FARTHEST**2


def is_plain(joints: np.ndarray) -> bool:
    """A quick test that `(..., dims)` has no missing joint. False only means that `as_missing` must look."""
    if joints.ndim == 2:  # For one pose, a set is quicker than NumPy.
        return MARKERS.isdisjoint(joints[:, 0].tolist()) and is_whole(joints)
    return not np.count_nonzero(joints[..., 0] == joints[..., 1]) and is_whole(joints)


def as_missing(joints: np.ndarray, layout: Layout) -> np.ndarray:
    """`(..., joints, dims)` with every missing joint wholly NaN. It is the same array if none is missing.

    All zeros is a marker, except for the root that the other joints are measured from: the wrist of a wrist-relative
    hand, or the hips of a root-centred pose.
    """
    if is_plain(joints):
        return joints
    poses = joints.reshape(-1, *joints.shape[-2:])
    missing = np.zeros(poses.shape[:2], dtype=bool)
    for axis in range(poses.shape[2]):
        missing |= ~(np.abs(poses[..., axis]) < FARTHEST)
    alike = np.nonzero(poses[..., 0] == poses[..., 1])
    x, last = poses[*alike, 0], poses[*alike, -1]
    missing[alike] |= (x[:, None] == list(MARKERS)).any(axis=1) & ((last == x) | (last == 0))
    undecided = np.ones(len(poses), dtype=bool)
    for root, neighbours in roots(layout) if (x == 0).any() else ():
        rows = np.flatnonzero(undecided & ~poses[:, root].any(axis=1))
        if len(rows):
            others = np.where(missing[rows, :, None], np.nan, poses[rows])
            rows = rows[_surround_origin(others, neighbours, layout)]
            missing[rows, root] = undecided[rows] = False
            if not undecided.any():
                break
    if not missing.any():
        return joints
    poses = poses.copy()
    poses[missing] = np.nan
    return poses.reshape(joints.shape)


@lru_cache(maxsize=16)
def roots(layout: Layout) -> list[tuple[int, list[int]]]:
    """The joints that a pose may be measured from, each with those next to it."""
    tops = {parent for parent, _ in layout.bones} - {child for _, child in layout.bones}
    found = []
    for root in dict.fromkeys([*layout.part("trunk"), *sorted(tops), layout.joints[0]]):
        beside = [joint for bone in layout.bones if root in bone for joint in bone]
        found.append((layout.joints.index(root), layout.indices(beside or layout.joints)))
    return found


def _surround_origin(poses: np.ndarray, neighbours: list[int], layout: Layout) -> np.ndarray:
    low, high = np.fmin.reduce(poses, axis=1), np.fmax.reduce(poses, axis=1)
    nearest = np.fmin.reduce(np.linalg.norm(poses[:, neighbours], axis=2), axis=1)
    near = nearest < _NEAR * np.linalg.norm(high - low, axis=1)
    # A person in the corner of a picture is near its origin too, but wholly on one side of it.
    return near & (low < 0).any(axis=1) if layout.part("arm_left") or layout.part("leg_left") else near
