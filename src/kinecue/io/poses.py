"""What a format's module hands over: a file's content, before anything is inferred from it."""

from typing import NamedTuple

import numpy as np

from kinecue.core.skeletons.layout import Layout
from kinecue.io.clock import Pace


class Poses(NamedTuple):
    """One row for each body in each frame, in time's order. A frame with nobody in it is a row of NaN."""

    format: str
    joints: np.ndarray
    """`(rows, joints, dims)` float32."""
    clock: np.ndarray
    """`(rows,)` float64: each row's time or frame number."""
    rate: float | None = None
    """As in `Pace`."""
    layout: Layout | tuple[str, ...] | None = None
    """The layout, or for unnamed joints the layouts that this format's tool writes (None: any)."""
    ids: np.ndarray | None = None
    """`(rows,)` strings. Without them, bodies are tracked by position."""
    confidence: np.ndarray | None = None
    """`(rows, joints)`."""
    up: str | None = None
    """The up axis, where the format fixes it."""
    usual_up: str | None = None
    """The up axis that files of this format usually have."""
    units: str | None = None
    numbers: np.ndarray | None = None
    """`(rows,)`: the frame numbers that labels refer to. Without them, frames count from 0."""
    labels: np.ndarray | None = None
    """`(rows,)` strings: a label column."""
    lines: np.ndarray | None = None
    """`(rows,)`: where each row is in the file, for messages."""
    notes: tuple[str, ...] = ()
    """What was made of the file, for `inspect`. The first is about the clock."""
    time_units: tuple[str, ...] = ()
    """Where the clock's unit is in doubt: those that it may have."""

    def timed(self, pace: Pace) -> Poses:
        return self._replace(rate=pace.rate, notes=(pace.note, *self.notes), time_units=pace.choices)

    def rows(self, index: slice | np.ndarray) -> Poses:
        return Poses(*(field[index] if isinstance(field, np.ndarray) else field for field in self))  # type: ignore[arg-type]

    @staticmethod
    def join(parts: list[Poses]) -> Poses:
        if len(parts) == 1:
            return parts[0]
        fields = zip(*parts, strict=True)
        return Poses(*(np.concatenate(same) if isinstance(same[0], np.ndarray) else same[0] for same in fields))  # type: ignore[arg-type]
