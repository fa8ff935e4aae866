"""The last seconds of the stream as a take, for an event that was wrong or a gesture that got none.

All of a take that has no label is taught as background, so it ends where another gesture may begin.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.core.recording import Recording, Skeleton
from kinecue.io import settings, write_recording
from kinecue.models.detector import Detector
from kinecue.runtime.score_log import ScoreLog
from kinecue.studio.folder import labels
from kinecue.studio.folder.project import Project
from kinecue.studio.motion import movements
from kinecue.studio.stream.scene import Moment

LOOK_BACK = 12.0
"""Seconds in which a missed gesture is looked for. The user has had to walk to the computer."""
_MARGIN = 2.0
_SLOWEST = 1.6
"""A gesture lasts at most this many times its usual duration."""
_PAUSE = 0.5
"""A shorter one lies inside a gesture."""


@dataclass(frozen=True)
class Clip:
    recording: Recording
    shown: Segment
    """What plays while no gesture is chosen."""
    span: Segment
    """Where a gesture most likely lies."""
    spans: dict[str, Segment] = field(default_factory=dict)
    """The same for particular gestures."""

    def save(self, project: Project, label: Segment | None) -> Path:
        """With no label, the whole clip is something to ignore."""
        recording, segments = self.recording, []
        if label:
            if label.body not in recording.bodies or not 0 <= label.start < label.end <= recording.duration + 1e-6:
                raise KinecueError("the gesture must start before it ends, and lie inside what is shown.")
            others = _beside(label, _bursts(recording, label.body))
            part = recording.slice(*np.searchsorted(recording.times, _around(label, others)))
            frames, joints = part.track(label.body)
            if len(frames) < 2:
                raise KinecueError("nobody is in view between that start and that end.")
            times = part.times[frames]
            moments = [Moment(time, {label.body: pose}) for time, pose in zip(times, joints, strict=True)]
            recording = _recording(moments, recording.skeleton)
            start, end = np.clip([label.start - times[0], label.end - times[0]], 0, recording.duration).round(3)
            segments = [Segment(float(start), float(end), labels.gesture_name(label.label))]
        with project.changing:
            settings.mark_own(path := project.new_take("correction"), recording.up)
            write_recording(recording, path)
            labels.save(project, path, segments)
        return path


def wrong(moments: Sequence[Moment], skeleton: Skeleton, event: Segment, events: Iterable[Segment]) -> Clip:
    """The clip of an event. Any gesture that it really was lies where the event does."""
    start, end = _around(event, [other for other in events if other.body == event.body and other != event])
    body = event.body
    near = [Moment(t, {body: bodies[body]}) for t, bodies, _ in moments if start <= t < end and body in bodies]
    recording = _recording(near, skeleton)
    span = Segment(max(event.start - near[0].time, 0), min(event.end - near[0].time, recording.duration), "", body)
    return Clip(recording, Segment(0, recording.duration, "", body), span)


def missed(moments: Sequence[Moment], skeleton: Skeleton, events: Iterable[Segment], model: Path) -> Clip:
    """The last seconds, with the movement in them that the model found the most like each gesture."""
    seen = [moment for moment in moments if moment.bodies]
    near = [moment for moment in seen if moment.time > seen[-1].time - LOOK_BACK]
    recording, detector = _recording(near, skeleton), Detector(model)
    info = detector.info
    detector.detect(recording, scores := ScoreLog(info))
    events = [replace(each, start=each.start - near[0].time, end=each.end - near[0].time) for each in events]
    bursts = [_bursts(recording, body) for body in recording.bodies]
    if not any(bursts):
        bursts = [[Segment(0, recording.duration, "", body)] for body in recording.bodies]
    best: dict[str, tuple[float, Segment]] = {}
    for column, (name, usual) in enumerate(zip(info.classes, info.decoder.durations, strict=True), 1):
        found = [event for event in events if event.label == name]
        spans = (span for some in bursts for span in _candidates(some, usual))
        best[name] = max((_likeness(span, scores, column, usual, found), span) for span in spans)
    likeliest = max(best.values())[1]
    return Clip(recording, likeliest, likeliest, {name: span for name, (_, span) in best.items()})


def _candidates(bursts: Sequence[Segment], usual: float) -> Iterator[Segment]:
    """Where a gesture of that usual duration may lie: over a burst, several with a hold between, or a part of one."""
    for i, burst in enumerate(bursts):
        yield from (replace(burst, end=last.end) for last in bursts[i:] if last.end - burst.start <= _SLOWEST * usual)
        if burst.duration > _SLOWEST * usual:
            starts = np.arange(burst.start, burst.end - usual, 0.1).tolist()
            yield from (replace(burst, start=start, end=start + usual) for start in starts)


def _likeness(span: Segment, scores: ScoreLog, column: int, usual: float, found: Sequence[Segment]) -> float:
    if any(event.body == span.body and event.overlap(span) > span.duration / 4 for event in found):
        return -1  # That one was not missed.
    score = scores.at(span.body, np.linspace(span.start, span.end, 20))[:, column].mean()
    return float(score * min(span.duration / usual, usual / span.duration))


def _around(span: Segment, others: Sequence[Segment]) -> tuple[float, float]:
    start = max([span.start - _MARGIN, *(min(each.end, span.start) for each in others if each.start < span.start)])
    end = min([span.end + _MARGIN, *(max(each.start, span.end) for each in others if each.end > span.end)])
    return start, end


def _beside(label: Segment, bursts: Iterable[Segment]) -> list[Segment]:
    """The movement that lies clearly outside the label. It may be another try at the same gesture."""
    before, after = label.start - _PAUSE, label.end + _PAUSE
    parts = ((replace(each, end=min(each.end, before)), replace(each, start=max(each.start, after))) for each in bursts)
    return [part for pair in parts for part in pair if part.duration > 0]


def _bursts(recording: Recording, body: str) -> list[Segment]:
    frames, joints = recording.track(body)
    times, bursts = recording.times[frames].tolist(), list[Segment]()
    for first, last in movements(np.array(times), joints, share=0.02):
        follows = bursts and times[first] - bursts[-1].end < _PAUSE
        bursts.append(Segment(bursts.pop().start if follows else times[first], times[last], "", body))
    return [burst for burst in bursts if burst.duration > _PAUSE / 2]


def _recording(moments: Sequence[Moment], skeleton: Skeleton) -> Recording:
    """From time 0, with a slot for each body."""
    times = np.unique([moment.time for moment in moments])
    if len(times) < 2:
        raise KinecueError("there are no frames of that: nobody was in view, or it is too long ago.")
    bodies = list(dict.fromkeys(body for moment in moments for body in moment.bodies))
    joints = np.full((len(times), len(bodies), len(skeleton.layout.joints), skeleton.dims), np.nan, np.float32)
    for moment in moments:
        for body, pose in moment.bodies.items():
            joints[np.searchsorted(times, moment.time), bodies.index(body)] = pose
    ids = np.where(np.isnan(joints).all(axis=(2, 3)), "", np.array(bodies))
    return Recording((times - times[0]).round(6), joints, ids, skeleton.layout, up=skeleton.up)
