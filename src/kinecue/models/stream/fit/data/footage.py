"""Many tracks end to end, with what each tick is to teach."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from kinecue.models.job import Track
from kinecue.runtime.filler import Filler

MIDWAY = 0.25
"""An action is held only this far from its start and its end."""


@dataclass(frozen=True, eq=False)
class Ticks:
    """Each has the ticks along its first axes."""

    joints: np.ndarray
    """`(..., joints, dims)`, with none missing."""
    labels: np.ndarray
    """Score columns."""
    progress: np.ndarray
    """From 0 to 1 through each action."""
    weights: np.ndarray
    """What each tick counts for."""

    def followed_by(self, other: Ticks) -> Ticks:
        return Ticks(*(np.concatenate([getattr(each, f.name) for each in (self, other)]) for f in fields(Ticks)))


@dataclass(frozen=True, eq=False)
class Footage(Ticks):
    edges: np.ndarray
    """`(tracks + 1,)`: where each track begins, and the last one ends."""
    starts: np.ndarray
    """`(actions,)`, rising."""
    ends: np.ndarray

    @classmethod
    def of(cls, tracks: Sequence[Track], filler: Filler, brevity: float) -> Self:
        edges = np.cumsum([0, *(len(track.joints) for track in tracks)])
        spans = [
            (first + start, first + end)
            for first, track in zip(edges.tolist(), tracks, strict=False)
            for start, end, _ in track.spans
        ]
        starts, ends = np.array(sorted(spans)).T
        progress = np.zeros(edges[-1], dtype=np.float32)
        for start, end in spans:
            progress[start:end] = (np.arange(end - start) + 0.5) / (end - start)
        joints = filler(np.concatenate([track.joints for track in tracks]))
        labels = np.concatenate([track.labels for track in tracks])
        return cls(joints, labels, progress, tick_weights(starts, ends, len(labels), brevity), edges, starts, ends)

    @cached_property
    def columns(self) -> np.ndarray:
        """`(actions,)` classes."""
        return self.labels[self.starts]

    @cached_property
    def by_class(self) -> dict[int, np.ndarray]:
        return {column: np.flatnonzero(self.columns == column) for column in np.unique(self.columns).tolist()}

    @cached_property
    def surroundings(self) -> tuple[np.ndarray, np.ndarray]:
        """For each action, the first tick of the pause before it and the last of the pause after it, or its own."""
        track = np.searchsorted(self.edges, self.starts, side="right") - 1
        first = np.maximum(self.edges[track], np.append(0, self.ends[:-1]))
        stop = np.minimum(self.edges[track + 1], np.append(self.starts[1:], self.edges[-1]))
        return np.minimum(first, self.starts), np.maximum(stop, self.ends) - 1

    @cached_property
    def stops(self) -> np.ndarray:
        """`(ticks,)`: how likely a person is to stand still there. They do so midway through an action, in a pose far
        from its first and last, or at the start of a repetition that touches the one before."""
        stops = np.zeros(len(self.labels))
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            poses = self.joints[start:end]
            far = np.minimum(*(np.square(poses - poses[i]).sum(axis=(1, 2)) for i in (0, -1)))
            stops[start:end] = (far > far.max() / 2) & (np.abs(self.progress[start:end] - 0.5) < 0.5 - MIDWAY)
        touching = (self.starts[1:] == self.ends[:-1]) & (self.columns[1:] == self.columns[:-1])
        stops[np.setdiff1d(self.starts[1:][touching], self.edges)] = 4
        return stops

    @cached_property
    def rests(self) -> np.ndarray:
        """The ticks of background or, in takes that have none, those at which actions begin."""
        quiet = np.flatnonzero(self.labels == 0)
        return quiet if len(quiet) else self.starts


def tick_weights(starts: np.ndarray, ends: np.ndarray, ticks: int, power: float) -> np.ndarray:
    """`(ticks,)`. A short action's ticks count for more than a long one's, or it would be cheap to miss.

    So does the background around it, which keeps its boundaries from spreading.
    """
    weights, lengths = np.ones(ticks, dtype=np.float32), ends - starts
    actions = list(zip(starts, ends, (lengths.mean() / lengths) ** power, strict=True))
    for start, end, weight in actions:
        around = weights[max(0, start - (end - start) // 2) : end + (end - start) // 2]
        np.maximum(around, weight, out=around)
    for start, end, weight in actions:
        weights[start:end] = weight
    return weights
