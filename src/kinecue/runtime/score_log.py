"""Class probabilities for every input frame."""

from collections import defaultdict

import numpy as np

from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.pairs import members
from kinecue.runtime.resampler import SNAP


class ScoreLog:
    """Collects the scores of ticks as a detector's `on_scores`, and gives them back by input frame."""

    def __init__(self, info: ModelInfo) -> None:
        self._info = info
        self._ticks: dict[str, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)

    def __call__(self, body: str, times: np.ndarray, probabilities: np.ndarray) -> None:
        self._ticks[body].append((times, probabilities))

    def at(self, body: str, times: np.ndarray) -> np.ndarray:
        """`(n, 1 + classes)`: the last tick at or before each time, or certain background where the body was lost.

        Of a body's pairs, the one with the least background speaks for it.
        """
        scores = self._of(body, times)
        for pair in self._ticks if self._info.pairs else ():
            if body in members(pair):
                other = self._of(pair, times)
                scores = np.where(other[:, :1] < scores[:, :1], other, scores)
        return scores

    def _of(self, body: str, times: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(times), 1 + len(self._info.classes)), dtype=np.float32)
        scores[:, 0] = 1
        if body in self._ticks:
            ticks, probabilities = (np.concatenate(parts) for parts in zip(*self._ticks[body], strict=True))
            order = np.argsort(ticks, kind="stable")  # A body whose id jumped away gets its last scores late.
            ticks, probabilities = ticks[order], probabilities[order]
            times = times + SNAP / self._info.rate
            last = np.searchsorted(ticks, times, side="right") - 1
            fresh = (last >= 0) & ((times - ticks[last]) * self._info.rate < 1 + SNAP / 2)
            scores[fresh] = probabilities[last[fresh]]
        return scores
