"""What the detector needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

Step = Callable[[np.ndarray], list[list[float]]]
"""From a `(joints, dims)` frame to a list of its one row of scores."""


class Scorer(ABC):
    """Turns evenly spaced frames into scores. All that it remembers of a body is in that body's state."""

    window = 0
    """Ticks that a score is made from, for a model that must pad a shorter recording."""

    @abstractmethod
    def new_state(self) -> np.ndarray:
        """The state `(size,)` float32 of a body that has not been seen yet."""

    @abstractmethod
    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores `(ticks, bodies, columns)` and the next state, for `(ticks, bodies, joints, dims)`, `(bodies, size)`.

        The columns are the probabilities of background and of each class, then any that the model adds. Row `t`
        describes tick `t - delay`.
        """

    def stepper(self, state: np.ndarray) -> Step:
        """`score` for a body that has had a tick, one whole frame at a time. It updates `state` in place."""

        def step(frame: np.ndarray) -> list[list[float]]:
            scores, state[None] = self.score(frame[None, None], state[None])
            return scores[0].tolist()

        return step
