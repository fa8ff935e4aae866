"""Sliding windows, each labelled by its middle frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kinecue.models.vgg16.encoding.picture import pictures

_WINDOWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Windows:
    """Windows over one unbroken run of a body's frames."""

    joints: np.ndarray
    """`(frames, joints, dims)`, with the joints in the order of the picture's rows."""
    length: int
    starts: np.ndarray
    """`(windows,)` first frames, rising."""
    labels: np.ndarray
    """`(windows,)` score columns, 0 for background."""

    def pictures(self) -> Iterator[np.ndarray]:
        return each_picture(self.joints, self.length, self.starts)


def each_picture(joints: np.ndarray, length: int, starts: np.ndarray) -> Iterator[np.ndarray]:
    """The `pictures` at rising `starts`, one by one. Only a few are in memory at a time."""
    for i in range(0, len(starts), _WINDOWS_AT_ONCE):
        some = starts[i : i + _WINDOWS_AT_ONCE]
        yield from pictures(joints[some[0] : some[-1] + length], length, some - some[0])


def slide(joints: np.ndarray, labels: np.ndarray, length: int, stride: int, background: bool) -> Windows:
    """Every `stride`-th window that fits in `(frames, joints, dims)`, whose frames have `labels`."""
    middles = labels[length // 2 :][: max(0, len(joints) - length + 1)]
    starts = (np.arange(len(middles)) if background else np.flatnonzero(middles))[::stride]
    return Windows(joints, length, starts, middles[starts])


def frames_ahead(length: int) -> int:
    """How many frames of a window come after the one that labels it."""
    return length - 1 - length // 2
