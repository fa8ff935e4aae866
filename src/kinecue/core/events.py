"""Labelled spans of time, and the live messages that announce them."""

from dataclasses import dataclass, field
from typing import Any, Literal

BACKGROUND = "background"
# Label times and frame times that are equal on paper can differ by their rounding in a file.
ROUNDING = 1e-4


@dataclass(frozen=True, order=True)
class Segment:
    """An action over the half-open interval `[start, end)`, in seconds: a label, or a finished detection."""

    start: float
    end: float
    label: str
    body: str = ""
    """Who performed it. Empty in a label that names nobody."""
    confidence: float = 1.0
    detected_at: float | None = None
    """For a detection: the time of the input frame that fired its start."""
    ended_at: float | None = None
    """For a detection: the time of the input frame that fired its end."""
    set: int | None = None
    count: int | None = None
    """For a detection: as in `Event`."""
    partner: str = ""
    """The other body, in an action of two."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    def overlap(self, other: Segment) -> float:
        """Seconds that the two intervals share."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


@dataclass(frozen=True)
class Event:
    """An action started or ended. Every start gets one end, with the same `id`, `label` and `detected_at`.

    The end's `start` and `end` are the final boundaries. Times are in the sender's clock.
    """

    type: Literal["start", "end"]
    id: int
    label: str
    body: str
    start: float
    end: float | None
    confidence: float
    detected_at: float
    ended_at: float | None = None
    set: int = 1
    count: int = 1
    """This is the `count`-th repetition in this body's `set`-th set of this class. Both count from 1."""
    partner: str = ""
    """The other body, for a model of pairs. Of the two ids, `body` is the one that sorts first."""

    def to_dict(self) -> dict[str, Any]:
        """The event as it is sent in JSON. Only an end has `ended_at`."""
        fields = _sent(self)
        if self.type == "start":
            del fields["ended_at"]
        return fields


@dataclass(frozen=True)
class TickScores:
    """One body's probabilities at one tick, by label, with background first."""

    type: Literal["scores"] = field(default="scores", init=False)
    time: float
    body: str
    scores: dict[str, float]
    partner: str = ""

    def to_dict(self) -> dict[str, Any]:
        return _sent(self)


@dataclass(frozen=True)
class TickProgress:
    """How far the open event `id` has come at the present tick, from 0 to 1."""

    type: Literal["progress"] = field(default="progress", init=False)
    id: int
    label: str
    body: str
    time: float
    value: float
    partner: str = ""

    def to_dict(self) -> dict[str, Any]:
        return _sent(self)


type Message = Event | TickScores | TickProgress
"""Everything that a live sink is sent. Only events must never be dropped alone."""


def _sent(message: Message) -> dict[str, Any]:
    fields = {"type": message.type, **vars(message)}
    if not message.partner:
        del fields["partner"]
    return fields
