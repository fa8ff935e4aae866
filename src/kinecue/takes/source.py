"""Putting a recording and its labels together."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Segment
from kinecue.core.recording import DEFAULT_BODY, Recording, Take
from kinecue.io.labels.label import Label
from kinecue.io.labels.loading import from_column, in_seconds, load_labels, without_background, without_overlaps
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import complete, examine
from kinecue.io.text.files import listed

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

    @property
    def name(self) -> str:
        return str(self.path)

    def load(self) -> Take:
        return self.take_of(complete(examine(self.path, self.options)))

    def take_of(self, reading: Reading) -> Take:
        recording, options = reading.recording, self.options
        labels = self._labels(reading)
        labels = _with_bodies(_inside(without_background(labels, options), recording, options), recording, options)
        segments = sorted(Segment(each.start, each.end, each.name, each.body) for each in without_overlaps(labels))
        covered = {segment.body for segment in segments}
        return Take(_only(recording, covered) if covered else recording, tuple(segments), self.subject)

    def _labels(self, reading: Reading) -> list[Label]:
        if isinstance(self.labels, str):
            return [Label(0.0, reading.recording.duration, self.labels, self.name)]
        if self.labels is None:
            labels = from_column(reading)
            if len(without_background(labels, self.options)) == len(labels) > 1:
                warn("a label column names an action in every frame. If one label means idle, give --background NAME.")
            return labels
        labels = load_labels(self.labels, self.options, self.path)
        tiers = dict.fromkeys(label.tier for label in labels)
        if len(tiers) > 1 and not self.options.tier:
            raise KinecueError(
                f"{self.labels}: it has labels on several tiers. Choose with --tier: {listed(tiers, 60)}."
            )
        return in_seconds(labels, self.options.fps, reading)


def _inside(labels: list[Label], recording: Recording, options: ReadOptions) -> list[Label]:
    duration, fitted = recording.duration, []
    overhang = max(OVERHANG_SECONDS, duration - recording.times[-1])
    for label in labels:
        start, end = label.start, label.end
        if not -overhang <= start < duration or end > duration + overhang or end < 0:
            raise KinecueError(
                f"{label.place}: {label.name!r}, {start:g} to {end:g} s, lies outside {recording.name}, which lasts "
                f"{duration:.2f} s. Labels count seconds from the first frame; for another unit give --label-unit."
            )
        if start == end:
            start, end = start - options.point_duration / 2, end + options.point_duration / 2
        fitted.append(label._replace(start=max(start, 0.0), end=min(end, duration)))
    if points := [label for label in labels if label.start == label.end]:
        warn(
            f"{points[0].place}: {len(points)} labels are instants. "
            f"Each covers {options.point_duration:g} s (--point-duration)."
        )
    return fitted


def _with_bodies(labels: list[Label], recording: Recording, options: ReadOptions) -> list[Label]:
    bodies, named = recording.bodies, {label.body for label in labels}
    if labels and not bodies:
        raise KinecueError(f"{recording.name}: it has labels, but no frame has a body.")
    if bodies == [DEFAULT_BODY] and len(named - {""}) <= 1:
        return [label._replace(body=DEFAULT_BODY) for label in labels]
    labels = [label._replace(body=label.body or options.actor or "") for label in labels]
    for label in labels:
        if label.body and label.body not in bodies:
            raise KinecueError(f"{label.place}: {recording.name} has no body {label.body!r}. It has {listed(bodies)}.")
    unnamed = [label for label in labels if not label.body]
    actors = choose_actors(recording, unnamed) if len(bodies) > 1 else bodies * len(unnamed)
    if unnamed and len(bodies) > 1:
        warn(
            f"{recording.name}: it has bodies {listed(bodies)} and labels that name none. They go to body "
            f"{listed(dict.fromkeys(actors))}, which is present and moves the most during them. --actor overrides."
        )
    chosen = iter(actors)
    return [label if label.body else label._replace(body=next(chosen)) for label in labels]


def choose_actors(recording: Recording, labels: list[Label]) -> list[str]:
    """For each label, the body that moves the most over all the labels, among those present for most of this one."""
    spans = np.searchsorted(recording.times, [(label.start, label.end) for label in labels]).reshape(-1, 2)
    motion: dict[str, float] = {}
    presence: list[dict[str, int]] = []
    for first, stop in spans:
        part = recording.slice(first, stop)
        presence.append({})
        for body in part.bodies:
            frames, joints = part.track(body)
            presence[-1][body] = len(frames)
            # The range that joints cover, unlike the length of their path, does not reward a tracker's jitter.
            motion[body] = motion.get(body, 0.0) + float(np.nansum(np.fmax.reduce(joints) - np.fmin.reduce(joints)))
    overall = max(motion, key=motion.__getitem__, default=recording.bodies[0])
    present = ([body for body, count in seen.items() if count > max(seen.values()) / 2] for seen in presence)
    return [max(bodies, key=motion.__getitem__, default=overall) for bodies in present]


def _only(recording: Recording, bodies: set[str]) -> Recording:
    if bodies == set(recording.bodies):
        return recording
    kept = np.isin(recording.body_ids, list(bodies))
    slots = np.argsort(~kept, axis=1, kind="stable")[:, : kept.sum(axis=1).max()]
    index = np.arange(len(slots))[:, None], slots
    joints = np.where(kept[index][..., None, None], recording.joints[index], np.float32("nan"))
    return replace(recording, joints=joints, body_ids=np.where(kept[index], recording.body_ids[index], ""))
