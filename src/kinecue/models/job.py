"""What a model's `fit` is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kinecue.core.recording import Take
from kinecue.core.skeletons.layout import Layout
from kinecue.models.options import TrainOptions

if TYPE_CHECKING:
    import onnx

    from kinecue.runtime.model_file import ModelInfo

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the steps done and the steps in all."""


@dataclass(frozen=True, eq=False)
class Track:
    """One body for as long as it stayed in view, resampled to the model's rate."""

    name: str
    """The recording that it comes from."""
    joints: np.ndarray
    """`(ticks, joints, dims)` float32, NaN for missing."""
    spans: tuple[tuple[int, int, int], ...]
    """Its actions, as `(first tick, tick after the last, score column)`."""

    @property
    def labels(self) -> np.ndarray:
        """`(ticks,)` score columns, 0 for background."""
        labels = np.zeros(len(self.joints), dtype=np.int64)
        for start, end, column in self.spans:
            labels[start:end] = column
        return labels


class Stage(NamedTuple):
    """A model as it is after one stage of training."""

    graph: onnx.ModelProto
    info: ModelInfo
    trials: Sequence[Track] = ()
    """Invented movements that it has not seen, most of which should not fire."""
    resemblances: Sequence[tuple[int, int]] = ()
    """Pairs of score columns whose examples are alike."""


type Stages = Iterator[Stage]
"""What a `fit` gives: a model that has not seen the held-out takes, and perhaps then a better one that has."""


class WindowConfusion(NamedTuple):
    """How a model that cannot detect classified the windows of one take."""

    take: Take
    labels: tuple[str, ...]
    counts: np.ndarray
    """`(labels, labels)`: true by row, most probable by column."""


@dataclass(frozen=True)
class Job:
    train: list[Track]
    validation: list[Track]
    takes: list[Take]
    """What `train` was made from."""
    layout: Layout
    dims: int
    up: str | None
    classes: tuple[str, ...]
    durations: tuple[float, ...]
    """Each class's median duration in seconds."""
    rate: float
    device: str
    options: TrainOptions
    progress: Progress
    groups: tuple[tuple[int, ...], ...] = ()
    """As in `ModelInfo`. Spans overlap only across groups."""
    reach: float = 0.0
    """With `options.pairs`: how near the pairs are, in body sizes. `layout` and the tracks then have both bodies."""

    def of_group(self, columns: Sequence[int]) -> Job:
        """With only these classes, numbered from 1. The others are background."""

        def narrowed(track: Track) -> Track:
            spans = ((start, end, columns.index(c) + 1) for start, end, c in track.spans if c in columns)
            return replace(track, spans=tuple(spans))

        return replace(
            self,
            train=list(map(narrowed, self.train)),
            validation=list(map(narrowed, self.validation)),
            classes=tuple(self.classes[column - 1] for column in columns),
            durations=tuple(self.durations[column - 1] for column in columns),
            groups=(),
        )
