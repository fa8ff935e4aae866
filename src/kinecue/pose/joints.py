"""From MediaPipe's landmarks to joints in metres from the camera."""

import math
from typing import NamedTuple, Self

import numpy as np

from kinecue.core.following import offset

# The visibility under which MediaPipe's own drawing leaves a joint out.
_VISIBLE = 0.5
# In lengths of the picture's longer side: a view of 60 degrees, as on most webcams. It scales only the distance.
_FOCAL_LENGTH = 0.87
# A body's size in the picture jitters, and distance follows from it, so it is smoothed over this many seconds.
_SETTLING = 0.25
# Two poses whose `offset` is less are one body that was found twice.
_DUPLICATE = 0.12


class Landmarks(NamedTuple):
    """A person or a hand in one picture."""

    world: np.ndarray
    """`(joints, 3)` in metres, from the hips or the middle of the hand."""
    image: np.ndarray
    """`(joints, 2 or 3)` from the picture's centre, in lengths of its longer side."""
    visibility: np.ndarray
    """`(joints,)`, from 0 to 1."""
    side: float = 0.0
    """For a hand: from -1, surely left, to 1, surely right."""

    @classmethod
    def of_person(cls, world: np.ndarray, seen: np.ndarray, size: tuple[int, int], visibility: np.ndarray) -> Self:
        """`seen` is `(joints, 3)`, in fractions of the picture's `size`. What lies outside it is never visible."""
        inside = (np.abs(seen[:, :2] - 0.5) <= 0.5).all(axis=1)
        return cls(world, _centred(seen, size)[:, :2], visibility * inside)

    @classmethod
    def of_hand(cls, world: np.ndarray, seen: np.ndarray, size: tuple[int, int], side: float) -> Self:
        """A hand has no visibility. Its depth in the picture is kept, or it would shrink by pointing at the camera."""
        return cls(world, _centred(seen, size), np.ones(len(world)), side)

    def in_picture(self) -> np.ndarray:
        """`(joints, 2)` of `image`, with NaN for those outside the picture."""
        return without_unseen(self.image[:, :2], self.visibility, 1e-9)


def distinct(found: list[Landmarks]) -> list[Landmarks]:
    """The clearest of each set of duplicates, the largest first. A left and a right hand may touch, and are two."""
    if len(found) < 2:
        return found
    kept: list[Landmarks] = []
    for each in sorted(found, key=lambda each: -each.visibility.sum()):
        alike = (other for other in kept if other.side * each.side >= 0)
        if all(offset(each.in_picture(), other.in_picture()) > _DUPLICATE for other in alike):
            kept.append(each)
    return sorted(kept, key=lambda each: -each.image.var(axis=0).sum())


def _centred(seen: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    width, height = size
    return (seen - (0.5, 0.5, 0)) * (width, height, width) / max(size)


class Travel:
    """MediaPipe centres each body on itself, which hides jumps, steps and swipes. The picture shows those."""

    def __init__(self) -> None:
        self._scale, self._time = 0.0, -math.inf

    def joints(self, landmarks: Landmarks, time: float) -> np.ndarray:
        """One body's `(joints, 3)`, moved to where a weak-perspective camera sees them at this place and size."""
        world, image, visibility, _ = landmarks
        weights = (visibility + 1e-3) / (visibility + 1e-3).sum()
        metres, lengths = (
            weights @ np.square(points - weights @ points).sum(axis=1) for points in (world[:, : image.shape[1]], image)
        )
        scale = math.sqrt(metres / max(lengths, 1e-6))
        self._scale += (scale - self._scale) * -math.expm1((self._time - time) / _SETTLING)
        self._time = time
        x, y = weights @ image[:, :2]
        return world - weights @ world + np.array([x, y, _FOCAL_LENGTH]) * self._scale


def without_unseen(values: np.ndarray, visibility: np.ndarray, least: float | None = None) -> np.ndarray:
    """`(..., joints, dims)` with NaN for the joints that MediaPipe only guessed, such as the legs under a desk."""
    return np.where(visibility[..., None] >= (_VISIBLE if least is None else least), values, np.float32("nan"))
