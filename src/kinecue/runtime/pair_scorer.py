"""Scores for pairs that do not depend on where the camera stands, or on who comes first."""

import numpy as np

from kinecue.core.recording import Skeleton
from kinecue.runtime.pairs import swapped
from kinecue.runtime.scorer import Scorer, Scores


def centres(poses: np.ndarray, body: Skeleton) -> np.ndarray:
    """`(..., dims)` of `(..., joints, dims)`: the middle of the trunk, or of whatever else is in view."""
    weights = np.full((len(body.layout.joints), 1), 1e-3, np.float32)
    weights[body.layout.indices(body.layout.part("trunk"))] = 1
    seen = ~np.isnan(poses)
    return (np.where(seen, poses, 0) * weights).sum(axis=-2) / np.maximum((seen * weights).sum(axis=-2), 1e-6)


def floor_axes(body: Skeleton) -> list[int]:
    """The two level axes. There are none in 2D, or where up is unknown."""
    return [i for i, axis in enumerate("xyz") if axis != body.up[1]] if body.up and body.dims == 3 else []


def facing(pairs: np.ndarray, body: Skeleton) -> np.ndarray:
    """`(..., 2 * joints, dims)` about their midpoint, turned so that the second body lies along the last level axis."""
    first, second = (centres(half, body)[..., None, :] for half in np.split(pairs, 2, axis=-2))
    pairs = pairs - (first + second) / 2
    if axes := floor_axes(body):
        return turned(pairs, np.arctan2(*((second - first)[..., axis] for axis in axes)), body)
    return pairs


def turned(joints: np.ndarray, angle: np.ndarray | np.float32, body: Skeleton) -> np.ndarray:
    """About the up axis."""
    (across, along), result = floor_axes(body), joints.copy()
    x, y, sin, cos = joints[..., across], joints[..., along], np.sin(angle), np.cos(angle)
    result[..., across], result[..., along] = x * cos - y * sin, x * sin + y * cos
    return result


class PairScorer(Scorer):
    """The mean of a scorer's answers for both orders of a pair. Its state is theirs, one after the other."""

    def __init__(self, scorer: Scorer, body: Skeleton) -> None:
        self._scorer, self._body = scorer, body

    def new_state(self) -> np.ndarray:
        return np.tile(self._scorer.new_state(), 2)

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[Scores, np.ndarray]:
        orders = facing(np.stack([frames, swapped(frames)], axis=2), self._body)
        ticks, pairs = frames.shape[:2]
        scores, after = self._scorer.score(orders.reshape(ticks, -1, *frames.shape[2:]), state.reshape(2 * pairs, -1))
        means = (None if part is None else (part[:, ::2] + part[:, 1::2]) / 2 for part in scores)
        return Scores._make(means), after.reshape(pairs, -1)
