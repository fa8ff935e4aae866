"""Stand-ins for missing joints, so that the network only ever sees whole bodies."""

from functools import lru_cache

import numpy as np


class Filler:
    """Puts each missing joint where the visible ones suggest: at the weighted mean that best fits training data.

    The weights add up to 1 and are the same on every axis, so they hold in any place, direction and unit.
    """

    def __init__(self, precision: np.ndarray) -> None:
        """`precision` is the `(joints, joints)` inverse covariance of joints about their mean."""
        self.precision = precision
        self._weights = lru_cache(maxsize=256)(self._solve)

    def weights(self, missing: np.ndarray) -> np.ndarray:
        """`(joints, joints)`, which multiplies a frame into a whole one. `missing` is `(joints,)`, and not all True."""
        return self._weights(missing.tobytes())

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        """`(..., joints, dims)` with no NaN. Every frame must have a joint."""
        filled = frames.reshape(-1, *frames.shape[-2:]).copy()
        missing = np.isnan(filled[..., 0])
        filled[missing] = 0
        changes = np.flatnonzero((missing[1:] != missing[:-1]).any(axis=1)) + 1
        for start, stop in zip([0, *changes], [*changes, len(filled)], strict=True):
            if missing[start].any():
                filled[start:stop] = self.weights(missing[start]) @ filled[start:stop]
        return filled.reshape(frames.shape)

    def _solve(self, mask: bytes) -> np.ndarray:
        missing = np.frombuffer(mask, dtype=bool)
        rows, weights = self.precision[missing], np.diag(~missing).astype(np.float32)
        found = np.linalg.solve(rows[:, missing], -rows * ~missing)
        # Rounding in the model file would otherwise make the result depend on where the body stands.
        weights[missing] = found / found.sum(axis=1, keepdims=True)
        return weights
