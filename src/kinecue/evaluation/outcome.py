"""What a model made of one take."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kinecue.core.events import BACKGROUND, Segment
from kinecue.core.recording import Recording, Take, frames_of
from kinecue.io.text.cells import usual_spellings
from kinecue.runtime.resampler import TIMEOUT
from kinecue.runtime.score_log import ScoreLog


@dataclass(frozen=True, eq=False)
class Outcome:
    name: str
    duration: float
    labels: tuple[str, ...]
    """Background, the model's classes, and then any class that only the take has."""
    confusion: np.ndarray
    """`(labels, labels)` counts of frames: true by row, most probable by column."""
    action_confusion: np.ndarray
    """The same for frames inside an action, by their most probable class other than background."""
    truths: tuple[Segment, ...] = ()
    detections: tuple[Segment, ...] | None = None
    """None for a model that classifies windows and cannot detect."""
    subject: str | None = None
    gaps: float = 0.0
    """The seconds of `duration` in which nothing was recorded."""

    def to_dict(self) -> dict[str, Any]:
        """For JSON, and for `from_dict`."""
        return asdict(self) | {"confusion": self.confusion.tolist(), "action_confusion": self.action_confusion.tolist()}

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Outcome:
        fields = fields | {"labels": tuple(fields["labels"])}
        for name in ("confusion", "action_confusion"):
            fields[name] = np.array(fields[name], dtype=np.int64)
        for name in ("truths", "detections"):
            fields[name] = None if fields[name] is None else tuple(Segment(**each) for each in fields[name])
        return cls(**fields)


def respelled(takes: Iterable[Take], classes: Sequence[str] = ()) -> list[Take]:
    """With one spelling for each class: that of `classes`, or else the commonest."""
    takes = list(takes)
    usual = usual_spellings((segment.label for take in takes for segment in take.segments), classes)
    return [replace(take, segments=tuple(replace(s, label=usual[s.label]) for s in take.segments)) for take in takes]


def outcome_of(take: Take, classes: Sequence[str], detections: Sequence[Segment], scores: ScoreLog) -> Outcome:
    """A take with one body counts every frame. With several, each body counts from its first frame to its last."""
    recording = take.recording
    labels = tuple(dict.fromkeys([BACKGROUND, *classes, *(segment.label for segment in take.segments)]))
    confusion, action_confusion = np.zeros((2, len(labels), len(labels)), dtype=np.int64)
    tracks = list(recording.tracks())
    for body, frames, _ in tracks:
        times = recording.times if len(tracks) == 1 else recording.times[frames[0] : frames[-1] + 1]
        true = take.labels_at(body, times, labels)
        probabilities = scores.at(body, times)
        running = _running(take, body, times, labels)
        _count(confusion, true, probabilities.argmax(axis=1), running)
        # Where the body was lost every class has 0, so background wins and the frame counts as wrong.
        probabilities[:, 0] = 0
        _count(action_confusion, true[true > 0], probabilities[true > 0].argmax(axis=1), running[true > 0])
    truths, found, gaps = tuple(sorted(take.segments)), tuple(detections), _gaps(recording)
    return Outcome(
        recording.name, recording.duration, labels, confusion, action_confusion, truths, found, take.subject, gaps
    )


def _running(take: Take, body: str, times: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    """`(times, labels)`: every class that is labelled for `body`."""
    running = np.zeros((len(times), len(labels)), dtype=bool)
    for segment in take.segments:
        if body in (segment.body, segment.partner):
            running[frames_of(segment, times), labels.index(segment.label)] = True
    return running


def _count(confusion: np.ndarray, true: np.ndarray, answers: np.ndarray, running: np.ndarray) -> None:
    """Where labels overlap, any of them is a right answer."""
    np.add.at(confusion, (np.where(running[np.arange(len(true)), answers], answers, true), answers), 1)


def _gaps(recording: Recording) -> float:
    """Time before the first frame, and in pauses long enough to lose a body, less the frame that each begins with."""
    if not recording.fps:
        return 0.0
    steps, usual = np.diff(recording.times), 1 / recording.fps
    return float(max(0, recording.times[0]) + (steps[steps > max(TIMEOUT, 2 * usual)] - usual).sum())
