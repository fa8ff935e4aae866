"""What the detector needs from a model."""

from abc import ABC, abstractmethod

import numpy as np


class Scorer(ABC):
    """Turns evenly spaced frames into scores. All that it remembers of a body is in that body's state."""

    @abstractmethod
    def new_state(self) -> np.ndarray:
        """The state `(size,)` float32 of a body that has not been seen yet."""

    @abstractmethod
    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores `(ticks, bodies, columns)` and the next state, for `(ticks, bodies, joints, dims)`, `(bodies, size)`.

        The columns are the probabilities of background and of each class, then any that the model adds. Row `t`
        describes tick `t - delay`.
        """

    def step(self, frame: np.ndarray, state: np.ndarray) -> list[list[float]]:
        """`score` for one whole `(joints, dims)` frame that is not its body's first, as a list of one row.

        `state` is updated in place.
        """
        scores, state[None] = self.score(frame[None, None], state[None])
        return scores[0].tolist()
