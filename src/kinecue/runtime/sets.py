"""Repetitions, counted in sets."""

import math
from collections.abc import Sequence

from kinecue.core.errors import KinecueError

# By default a set ends after a pause of this many of its class's usual durations, and of at least this many seconds.
GAP_DURATIONS, LEAST_GAP = 2, 3.0


def set_gaps(seconds: float | None, durations: Sequence[float]) -> list[float]:
    """For each class, the longest pause inside a set."""
    if seconds is None:
        return [max(GAP_DURATIONS * duration, LEAST_GAP) for duration in durations]
    if not seconds >= 0:
        raise KinecueError(f"the set gap is a pause in seconds, from 0 up, not {seconds}.")
    return [seconds] * len(durations)


class Sets:
    """One body's repetitions so far."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[int, int, float]] = {}
        """By class: the set, the count and the end of its last repetition."""

    def next(self, label: str, start: float, gap: float) -> tuple[int, int]:
        """The set and the count of a repetition that begins at `start`."""
        number, count, end = self._last.get(label, (0, 0, math.inf))
        # A start well before the last end means that the sender's clock was restarted.
        return (number, count + 1) if -1 < start - end <= gap else (number + 1, 1)

    def add(self, label: str, number: int, count: int, end: float) -> None:
        self._last[label] = number, count, end
