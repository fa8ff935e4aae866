"""What the detector needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from kinecue.runtime.compass import Stance

type Row = tuple[list[float], list[float] | None, list[float] | None]
"""One tick of one body's `Scores`, in the same order. It is a plain tuple of lists, because the decoder is Python."""
type Step = Callable[[np.ndarray], Row]
"""From a `(joints, dims)` frame to its scores."""

# Rows turned into lists at once. With more, Python's garbage collector wakes and takes as long as the decoder.
_ROWS = 128


class Scores(NamedTuple):
    """A scorer's answer. Each is `(ticks, bodies, ...)`, and a model need give only the first."""

    late: np.ndarray
    """The probabilities of background and of each class, for the tick one look-ahead ago."""
    early: np.ndarray | None = None
    """The same for the present tick."""
    progress: np.ndarray | None = None
    """For each group of classes in turn: how far the tick one look-ahead ago is through its action, from 0 to 1, and
    then the present tick. Format 1 has only the first."""

    def rows(self, body: int = 0) -> Iterator[list[Row]]:
        """One body's rows, a few at a time."""
        for start in range(0, len(self.late), _ROWS):
            parts = (repeat(None) if part is None else part[start : start + _ROWS, body].tolist() for part in self)
            yield list(zip(*parts, strict=False))


class Scorer(ABC):
    """Turns evenly spaced frames into scores. All that it remembers of a body is in that body's state."""

    @abstractmethod
    def new_state(self) -> np.ndarray:
        """The state `(size,)` float32 of a body that has not been seen yet."""

    @abstractmethod
    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[Scores, np.ndarray]:
        """The scores and the next state, for frames `(ticks, bodies, joints, dims)` and state `(bodies, size)`."""

    def stepper(self, state: np.ndarray) -> Step:
        """`score` for a body that has had a tick, one whole frame at a time. It updates `state` in place."""

        def step(frame: np.ndarray) -> Row:
            scores, state[None] = self.score(frame[None, None], state[None])
            return next(scores.rows())[0]

        return step

    def stance(self) -> Stance:
        """What the graph itself tells, for a model whose file states none."""
        return Stance()

    def doubt(self, ticks: int) -> str | None:
        """Why the scores of a recording of this length may be wrong, if there is a reason."""
        return None
