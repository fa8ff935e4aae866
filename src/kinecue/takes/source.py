"""Putting a recording and its labels together."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.questions import ask
from kinecue.core.recording import Recording, Take, rows_by_name
from kinecue.io.labels.label import Label
from kinecue.io.labels.reading import load_labels, respelled, without_background
from kinecue.io.labels.timing import in_seconds, outside
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import complete, examine
from kinecue.takes.actors import only, with_bodies, with_partners

POINT_SECONDS = 0.5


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

    def load(self, pairs: bool = False) -> Take:
        return self.take_of(complete(examine(self.path, self.options)), pairs)

    def take_of(self, reading: Reading, pairs: bool = False) -> Take:
        """With `pairs`, every label is an action of two, and every body is kept."""
        recording, options = reading.recording, self.label_options
        labels = self._inside(without_background(self._labels(reading, options), options), recording)
        labels = with_partners(labels, recording) if pairs else with_bodies(labels, recording, options)
        segments = sorted({label.segment for label in labels if label.end > label.start})
        covered = {body for segment in segments for body in (segment.body, segment.partner) if body}
        return Take(only(recording, covered) if covered and not pairs else recording, tuple(segments), self.subject)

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
        return in_seconds(without_background(labels, options), self.labels, options, reading)

    def _inside(self, labels: list[Label], recording: Recording) -> list[Label]:
        duration, instant = recording.duration, self.label_options.point_duration or POINT_SECONDS
        edges = np.array([(label.start, label.end) for label in labels], dtype=float).reshape(-1, 2)
        if (unfit := outside(edges, recording)).any():
            label = labels[unfit.argmax()]
            raise KinecueError(
                f"{label.place}: {label.name!r}, {label.start:g} to {label.end:g} s, lies outside {recording.name}, "
                f"which lasts {duration:.2f} s. Correct it. If times are not seconds, give --label-unit or add a "
                'line like label-unit = "ms" to kinecue.toml.'
            )
        if (points := edges[:, 0] == edges[:, 1]).any():
            place = labels[points.argmax()].place
            warn(f"{place}: {points.sum()} labels are instants. Each covers {instant:g} s (--point-duration).")
            edges[points] += (-instant / 2, instant / 2)
        spans = zip(labels, edges.clip(0, duration).tolist(), strict=True)
        return [label._replace(start=start, end=end) for label, (start, end) in spans]


def _from_column(reading: Reading) -> list[Label]:
    """A label for each run of a body's frames with the same value in the label column."""
    recording, labels = reading.recording, []
    if reading.labels is None:
        problem = "it has no .labels.csv file, and no column is known to hold labels."
        raise ask(Path(recording.name), problem, "columns", example="label=NAME")
    ends = np.append(recording.times[1:], recording.duration)
    present = np.nonzero(recording.body_ids != "")
    for body, rows in rows_by_name(recording.body_ids[present]):
        frames, names = present[0][rows], reading.labels[present[0][rows], present[1][rows]]
        edges = np.flatnonzero(np.concatenate([[True], names[1:] != names[:-1], [True]]))
        for first, stop in pairwise(edges):
            start, end = float(recording.times[frames[first]]), float(ends[frames[stop - 1]])
            labels.append(Label(start, end, str(names[first]), f"{recording.name}, at {start:g} s", body=body))
    return respelled(labels)
