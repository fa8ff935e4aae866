"""Windows of joints as pictures: a row per joint, a column per frame, and x, y, z as red, green, blue."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_VALUES_PER_BLOCK = 100_000  # Small enough for the arithmetic to stay in the processor's cache.


def pictures(joints: np.ndarray, window: int, starts: np.ndarray | None = None) -> np.ndarray:
    """The pictures `(windows, joints, window, 3)` uint8 of `(frames, joints, dims)`, one for each of `starts`.

    By default a window starts at every frame where one fits. Each axis is stretched from 0 to 255 over its own
    window. An axis with no range, the third axis of 2D joints and a missing joint are all 0.
    """
    frames, count, dims = joints.shape
    if starts is None:
        starts = np.arange(frames - window + 1)
    planes = np.zeros((len(starts), 3, window * count), np.uint8)
    if len(starts):
        axes = np.ascontiguousarray(joints.transpose(2, 0, 1), np.float32)
        low = _extremes(np.fmin, axes, window, starts)
        span = _extremes(np.fmax, axes, window, starts) - low
        # With one axis to a row, a window is an unbroken run of values, which is what makes this fast.
        runs = sliding_window_view(axes.reshape(dims, -1), window * count, axis=1)[:, ::count].swapaxes(0, 1)
        step = max(1, _VALUES_PER_BLOCK // runs[0].size)
        with np.errstate(invalid="ignore"):
            for first in range(0, len(starts), step):
                part = slice(first, first + step)
                block = runs[starts[part]]
                block -= low[part]
                block /= span[part]
                block *= 255
                block[np.isnan(block)] = 0
                planes[part, :dims] = block
    return planes.reshape(len(starts), 3, window, count).transpose(0, 3, 2, 1)


def _extremes(pick: np.ufunc, axes: np.ndarray, window: int, starts: np.ndarray) -> np.ndarray:
    """`(windows, dims, 1)`: the least or the greatest value that each window has of `(dims, frames, joints)`."""
    by_frame = pick.reduce(axes, axis=2)
    return pick.reduce(sliding_window_view(by_frame, window, axis=1)[:, starts], axis=2).T[..., None]
