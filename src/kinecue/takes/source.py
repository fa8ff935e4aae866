"""Putting a recording and its labels together."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Segment
from kinecue.core.questions import ask
from kinecue.core.recording import Recording, Take
from kinecue.io.labels.label import Label
from kinecue.io.labels.reading import load_labels, respelled, without_background
from kinecue.io.labels.timing import in_seconds
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import complete, examine
from kinecue.takes.actors import only, with_bodies
from kinecue.takes.overlaps import without_overlaps

POINT_SECONDS = 0.5
OVERHANG_SECONDS = 0.25
"""How far a label may stick out of its recording before that is an error. A video often outlasts its poses a little."""


@dataclass(frozen=True)
class TakeSource:
    """Where a take is. It is small, and can be sent to another process."""

    path: Path
    labels: Path | str | None
    """The file of labels, or the class that the whole clip shows, or None if the recording has a label column."""
    options: ReadOptions
    subject: str | None = None
    label_options: ReadOptions = field(init=False)

    def __post_init__(self) -> None:
        """The options take in `kinecue.toml` here, so that a result kept under this value depends on it."""
        files = (self.path, self.labels) if isinstance(self.labels, Path) else (self.path,)
        vars(self).update(options=self.options.at(self.path), label_options=self.options.at(*files))

    @property
    def name(self) -> str:
        return str(self.path)

    def load(self) -> Take:
        return self.take_of(complete(examine(self.path, self.options)))

    def take_of(self, reading: Reading) -> Take:
        recording, options = reading.recording, self.label_options
        labels = self._labels(reading, options)
        labels = with_bodies(_inside(without_background(labels, options), recording, options), recording, options)
        segments = sorted(Segment(each.start, each.end, each.name, each.body) for each in without_overlaps(labels))
        covered = {segment.body for segment in segments}
        return Take(only(recording, covered) if covered else recording, tuple(segments), self.subject)

    def _labels(self, reading: Reading, options: ReadOptions) -> list[Label]:
        if isinstance(self.labels, str):
            return [Label(0.0, reading.recording.duration, self.labels, self.name)]
        if self.labels is None:
            labels = _from_column(reading)
            if len(without_background(labels, options)) == len(labels) > 1:
                warn("a label column names an action in every frame. If one label means idle, give --background NAME.")
            return labels
        labels = load_labels(self.labels, options, self.path)
        tiers = dict.fromkeys(label.tier for label in labels)
        if len(tiers) > 1 and not options.tier:
            raise ask(self.labels, "it has labels on several tiers.", "tier", tiers)
        return in_seconds(labels, options.fps, reading)


def _from_column(reading: Reading) -> list[Label]:
    """A label for each run of a body's frames with the same value in the label column."""
    recording, labels = reading.recording, []
    if reading.labels is None:
        raise KinecueError(
            f"{recording.name}: it has no labels. Put them in a .labels.csv file, or give --columns label=NAME."
        )
    ends = np.append(recording.times[1:], recording.duration)
    for body in recording.bodies:
        frames, slots = np.nonzero(recording.body_ids == body)
        names = reading.labels[frames, slots]
        edges = np.flatnonzero(np.concatenate([[True], names[1:] != names[:-1], [True]]))
        for first, stop in pairwise(edges):
            start, end = float(recording.times[frames[first]]), float(ends[frames[stop - 1]])
            labels.append(Label(start, end, str(names[first]), f"{recording.name}, at {start:g} s", body=body))
    return respelled(labels)


def _inside(labels: list[Label], recording: Recording, options: ReadOptions) -> list[Label]:
    duration, instant, fitted = recording.duration, options.point_duration or POINT_SECONDS, []
    overhang = max(OVERHANG_SECONDS, duration - recording.times[-1])
    for label in labels:
        start, end = label.start, label.end
        if not -overhang <= start < duration or end > duration + overhang or end < 0:
            raise KinecueError(
                f"{label.place}: {label.name!r}, {start:g} to {end:g} s, lies outside {recording.name}, which lasts "
                f"{duration:.2f} s. Labels count seconds from the first frame; for another unit give --label-unit."
            )
        if start == end:
            start, end = start - instant / 2, end + instant / 2
        fitted.append(label._replace(start=max(start, 0.0), end=min(end, duration)))
    if points := [label for label in labels if label.start == label.end]:
        warn(f"{points[0].place}: {len(points)} labels are instants. Each covers {instant:g} s (--point-duration).")
    return fitted
