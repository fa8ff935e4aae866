"""What a single pose of a body shows about the axes that it is given in."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kinecue.core.skeletons.layout import Layout

AXES = ("+x", "-x", "+y", "-y", "+z", "-z")
# A vector runs along an axis if that is this share of its length, which is within 41 degrees.
ALONG = 0.75
# The rest are in lengths of the trunk, and were chosen on the training takes of OAD, Precog, UTKinect and MSRC-12.
HANGING, WIDE, AHEAD = 0.4, 0.45, 0.15
# Vectors, each as `from>to` joints. A star stands for either side.
_VECTORS = (
    "hip_*>shoulder_*",
    "shoulder_*>head shoulder_*>nose",
    "ankle_*>knee_*",
    "wrist_*>shoulder_*",
    "shoulder_left>shoulder_right hip_left>hip_right",
    "elbow_*>wrist_*",
    "ankle_*>foot_*",
    "hip_*>knee_* ankle_*>knee_*",
    "ear_*>nose",
)


class Posture(NamedTuple):
    """Axes are named like `+y`, and are "" where the pose does not tell."""

    trunk: str
    """Along which the trunk rises."""
    straight: bool
    """Whether the shins, if they are seen, rise the same way: it stands, sits or lies, and is not bent over."""
    hanging: bool
    """Whether the hands, if they are seen, are well below the shoulders. They are not in a plank or a handstand."""
    right: str
    """Towards the body's right side."""
    handed: int
    """1 in right-handed axes, where toes, knees, forearms and nose point along `trunk x right`. -1 in left-handed."""


def trunks(poses: np.ndarray, layout: Layout) -> np.ndarray:
    """`(poses, dims)` from the hips to the shoulders, or without hips from there to the head. Zero if neither shows."""
    return _flattened(_vectors(poses, layout)[0], layout)


def axes_along(vectors: np.ndarray) -> list[str]:
    """The axis that each of `(n, dims)` runs along, or ""."""
    axes = np.abs(vectors).argmax(axis=1)
    along = vectors[np.arange(len(vectors)), axes]
    clear = np.abs(along) > ALONG * np.linalg.norm(vectors, axis=1)
    return np.where(clear, np.take(AXES, 2 * axes + (along < 0)), "").tolist()


def has_trunk(layout: Layout) -> bool:
    """False for hands and for joints without known names, which show nothing about axes."""
    return bool(joint_pairs(layout)[2][:2].any())


def postures(poses: np.ndarray, layout: Layout) -> list[Posture]:
    """Of `(poses, joints, dims)`, with NaN for missing joints."""
    vectors = _vectors(poses, layout)
    vectors /= np.maximum(np.linalg.norm(vectors[0], axis=1, keepdims=True), 1e-12)
    trunk, _, shins, arms, across, forearms, *fronts = vectors
    upward, shins = _flattened(trunk, layout), _flattened(shins, layout)
    straight = np.vecdot(upward, shins) >= ALONG * np.linalg.norm(upward, axis=1) * np.linalg.norm(shins, axis=1)
    hanging = (np.vecdot(arms, trunk) > HANGING) | ~arms.any(axis=1)
    width = np.linalg.norm(across, axis=1, keepdims=True)
    handed = np.zeros(len(poses), dtype=int)
    if poses.shape[2] == 3:
        forearms *= np.vecdot(arms, trunk)[:, None] > 0  # Hands on the head point them backwards.
        ahead = np.vecdot(np.cross(trunk, across / np.maximum(width, 1e-12)), sum(fronts, forearms))
        handed = (ahead > AHEAD).astype(int) - (ahead < -AHEAD)
    right = axes_along(across * (2 * width > WIDE))
    return list(
        map(Posture, axes_along(upward), straight.tolist(), hanging.tolist(), right, handed.tolist(), strict=True)
    )


def _vectors(poses: np.ndarray, layout: Layout) -> np.ndarray:
    """`(vectors, poses, dims)`: the mean over the pairs of joints that are seen, or zero."""
    starts, ends, groups = joint_pairs(layout)
    steps = (poses[:, ends] - poses[:, starts]).astype(float)
    seen = np.isfinite(steps)
    vectors = ((groups @ np.where(seen, steps, 0)) / np.maximum(groups @ seen, 1)).swapaxes(0, 1)
    vectors[0] = np.where(vectors[0].any(axis=1, keepdims=True), vectors[0], vectors[1])
    return vectors


def _flattened(vectors: np.ndarray, layout: Layout) -> np.ndarray:
    return vectors * (1, 1, depth_weight(layout))[: vectors.shape[1]]


def depth_weight(layout: Layout) -> float:
    """MediaPipe's depth is a guess from one picture, and leans a standing person far towards the camera."""
    return 0.25 if "mediapipe" in layout.name else 1


@lru_cache(maxsize=16)
def joint_pairs(layout: Layout) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The joints that each pair runs from and to, and `(vectors, pairs)` with 1 where a pair counts for a vector."""
    index = {joint: i for i, joint in enumerate(layout.joints)}
    for side in ("left", "right"):  # A layout file can name the limbs of joints that have other names.
        for joint, part in (("hip", "leg"), ("shoulder", "arm")):
            for first in layout.part(f"{part}_{side}")[:1]:
                index.setdefault(f"{joint}_{side}", index[first])
    for first in layout.part("head")[:1] if "nose" not in index else ():
        index.setdefault("head", index[first])
    pairs = {
        (group, index[start], index[end])
        for group, vector in enumerate(_VECTORS)
        for side in ("left", "right")
        for start, end in (pair.split(">") for pair in vector.replace("*", side).split())
        if start in index and end in index
    }
    groups, starts, ends = np.array(sorted(pairs), dtype=int).reshape(-1, 3).T
    return starts, ends, (groups == np.arange(len(_VECTORS))[:, None]).astype(float)
