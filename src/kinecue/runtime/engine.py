"""The detector's engine: frames or recordings in, events out."""

import copy
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Event, Segment
from kinecue.core.missing import as_missing, is_plain, is_whole
from kinecue.core.recording import DEFAULT_BODY, Recording, Skeleton
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import get_layout
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.body import ActiveModel, Body, ProgressSink, ScoreSink
from kinecue.runtime.clock import ClockCheck
from kinecue.runtime.decoder import Rules, Sensitivity, sensitivity_shifts
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.pairs import Pairing
from kinecue.runtime.replay import replay
from kinecue.runtime.resampler import TIMEOUT
from kinecue.runtime.roster import Roster
from kinecue.runtime.scorer import Scorer, Scores
from kinecue.runtime.sets import Sets, set_gaps
from kinecue.runtime.sight import Sight

# A clock that jumps back by more seconds than this has been restarted. Less is a late frame.
RESTART = 1.0
# So many different poses of one body with one time mean that the clock has stopped.
STALLED = 30
_SAFE = 0.99 * TIMEOUT


class Engine:
    """Follows any number of bodies through a scorer. `kinecue.Detector` opens a model file into one."""

    now: float
    _pushed: float
    """The latest time, and that of the latest frame."""
    _safe_until: float
    """No body can be lost before this time, so most frames need not look."""
    _gathered: dict[str, np.ndarray]
    """For a model of pairs: the poses of the latest time that wait to be paired."""

    def __init__(
        self,
        info: ModelInfo,
        scorer: Scorer,
        *,
        layout: Layout | str | None = None,
        up: str | None = None,
        sensitivity: Sensitivity = 0.0,
        set_gap: float | None = None,
        on_scores: ScoreSink | None = None,
        on_progress: ProgressSink | None = None,
    ) -> None:
        self.info = info
        self._check_progress(on_progress)
        self.layout = get_layout(layout or info.frame_layout)
        """The joints of a pushed frame, in order."""
        self._source = Skeleton(self.layout, info.dims, up)
        self._adapt = Adapter("the frames", self._source, info.skeleton)
        rules = Rules(info.decoder, info.rate, info.delay, sensitivity_shifts(sensitivity, info.classes))
        sight = Sight(info.scored_layout, len(info.classes), info.needs)
        gaps, stance = set_gaps(set_gap, info.decoder.durations), info.stance or scorer.stance()
        self._model = ActiveModel(info, scorer, rules, count(1), on_scores, on_progress, gaps, stance, sight)
        self.room = math.inf
        """The most bodies to follow at once."""
        self._begin()

    @property
    def away(self) -> dict[str, Sets]:
        """The counts of the bodies that are lost."""
        return self._roster.away

    def fork(self) -> Self:
        """A detector with its own clock and bodies, for use on the same thread. It shares the model and event ids."""
        fork = copy.copy(self)
        fork._begin()
        return fork

    def set_sensitivity(self, sensitivity: Sensitivity) -> None:
        """From the next frame on, here and in every fork. Bodies and open events are kept."""
        self._model.rules.shift(sensitivity_shifts(sensitivity, self.info.classes))

    def set_gap(self, seconds: float | None) -> None:
        """The pause that ends a set, from the next start on, here and in every fork. None is each class's default."""
        self._model.set_gaps[:] = set_gaps(seconds, self.info.decoder.durations)

    def detect(
        self,
        recording: Recording | Iterable[Recording],
        on_scores: ScoreSink | None = None,
        on_progress: ProgressSink | None = None,
    ) -> list[Segment]:
        """The actions in a recording, or in its consecutive runs of frames, by start. Pushed bodies are untouched."""
        self._check_progress(on_progress)
        chunks = [recording] if isinstance(recording, Recording) else recording
        events = replay(chunks, replace(self._model, ids=count(1), on_scores=on_scores, on_progress=on_progress))
        return sorted(
            Segment(e.start, e.end, e.label, e.body, e.confidence, e.detected_at, e.ended_at, e.set, e.count, e.partner)
            for e in events
            if e.end is not None
        )

    def push(self, joints: ArrayLike, time: float, body: str = DEFAULT_BODY) -> list[Event]:
        """Take one body's `(joints, dims)` at `time` seconds. A missing joint is NaN, None or a marker like zeros."""
        known = self.bodies.get(body)
        usual = isinstance(joints, np.ndarray) and joints.shape == self._adapt.shape and joints.dtype.kind == "f"
        if usual and known and self._is_quiet(time) and time > known.time:
            # A short cut for the usual frame, on which `push_bodies` would do only this, and take a fifth longer.
            pose, time = np.array(joints, dtype=np.float32), float(time)
            if is_plain(pose) and known.resampler.can_step(time):
                pose = self._adapt(pose)
                if not self._roster.has_jumped(known, pose, time):
                    known.pose, known.time = pose, time
                    self.now = self._pushed = time
                    tick = known.resampler.step(time, self._compass.turned(pose))
                    return [] if tick is None else known.accept([known.step(tick)], time)
        return self.push_bodies({body: joints}, time)

    def push_bodies(self, bodies: Mapping[str, ArrayLike], time: float) -> list[Event]:
        """Take one frame of any number of bodies. They share one run of the model. A bad frame changes nothing."""
        poses, partial = self._poses(bodies)
        if poses and not self.clock.sound:
            self.clock.add(_seconds(time), *next(iter(poses.items())))
        events = self.advance(time)
        if self.info.pairs:
            if time < self.now:
                self.dropped += len(poses)
                return events
            self._gathered |= poses
            # Bodies that come one by one make a whole frame only once the time moves on.
            return events + (self._take_pairs() if len(bodies) > 1 else [])
        return events + self._take(poses, partial, float(time))

    def advance(self, time: float) -> list[Event]:
        """Let time pass with no frame. A body that has not been seen for over a second ends its open event."""
        time = _seconds(time)
        events = self.flush() if time < self.now - RESTART else []
        if time > self.now:
            if self._gathered:
                events += self._take_pairs()
            self.now = time
        if time > self._safe_until:
            events += [event for body in self._roster.pop_lost(time) for event in body.close(time)]
            self._safe_until = min((body.time for body in self.bodies.values()), default=time) + _SAFE
        return events

    def flush(self) -> list[Event]:
        """End the stream: close every open event and forget every body."""
        events = self._take_pairs() if self._gathered else []
        events += [event for body in self._roster.pop_lost(math.inf) for event in body.close(self.now)]
        self._forget()
        return events

    def _take_pairs(self) -> list[Event]:
        pairs, self._gathered = self._pairing.frame(self._gathered, self.now) if self._gathered else {}, {}
        return self._take(pairs, {name for name, pair in pairs.items() if not is_whole(pair)}, self.now)

    def _take(self, poses: dict[str, np.ndarray], partial: set[str], time: float) -> list[Event]:
        """Take what `_poses` gives, once time has advanced."""
        events = []
        if time <= self._pushed:
            events += self._drop_late(poses, time)
        else:
            self._pushed = time
        if poses and self._compass.is_due(time):
            self._compass.look(time, np.array(list(poses.values())))
        placed = self._roster.place(poses, time, self.room)
        self.refused += len(poses) - len(placed)
        due: list[tuple[Body, np.ndarray]] = []
        regular = True
        for name, body in placed.items():
            body.name, frame = name, self._compass.turned(body.pose)
            if name not in partial and body.resampler.can_step(time):
                tick = body.resampler.step(time, frame)
                if tick is not None:
                    due.append((body, tick))
            else:
                regular, self._safe_until = False, min(self._safe_until, time + _SAFE)
                due += [(body, tick) for tick in body.resample(np.array([time]), frame[None])[0]]
        if regular and len(due) == 1:
            body, tick = due[0]
            events += body.accept([body.step(tick)], time)
        elif due:
            events += self._score_together(due, time)
        return events

    def _check_progress(self, sink: ProgressSink | None) -> None:
        if sink and not self.info.has_progress:
            raise KinecueError(f"a model of kind {self.info.kind} does not tell progress. Train the default kind.")

    def _is_quiet(self, time: float) -> bool:
        """Whether nothing is due at this time but the next frame."""
        return (
            isinstance(time, float)
            and self.now <= time <= self._safe_until
            and self.clock.sound
            and not self._compass.is_due(time)
        )

    def _begin(self) -> None:
        self.dropped = self.refused = 0
        """How many pushed poses were repeats or late, and how many found no `room`."""
        self.clock = ClockCheck(self.info.rate)
        self._forget()

    def _forget(self) -> None:
        self._roster, self._compass = Roster(self._model), self._model.compass("the frames", self._source)
        self.bodies, self._pairing = self._roster.bodies, Pairing(self.info.pairs)
        self._gathered = {}
        self.now = self._pushed = self._safe_until = -math.inf

    def _drop_late(self, poses: dict[str, np.ndarray], time: float) -> list[Event]:
        """Take repeated and late poses out of a frame. A body whose clock has stopped is closed."""
        events = []
        for name in list(poses):
            if (body := self.bodies.get(name)) and time <= body.time:
                moved = poses.pop(name).tobytes() != body.pose.tobytes()
                self.dropped += 1
                body.stall = time, (body.stall[1] + moved if time == body.stall[0] else 0)
                if body.stall[1] == STALLED and self.clock.sound:
                    warn("the frames' time has stopped while the body moves. Nothing is detected until it runs again.")
                    events += self.bodies.pop(name).close(self.now)
        return events

    def _poses(self, bodies: Mapping[str, ArrayLike]) -> tuple[dict[str, np.ndarray], set[str]]:
        """Checked copies, in the model's joints, of the poses that show anything, and the ids of those with gaps."""
        poses, partial = {}, set()
        for name, joints in bodies.items():
            try:
                pose = np.array(joints, dtype=np.float32)  # Callers often reuse their buffer.
            except TypeError, ValueError, OverflowError:
                pose = self._ragged(joints)
            narrow = pose.shape != self._adapt.shape
            if narrow and (
                self.layout is not self.info.source or pose.shape != (len(self.info.layout.joints), self.info.dims)
            ):
                raise KinecueError(
                    f"a frame of layout {self.layout.name} has shape {self._adapt.shape}, as (joints, dims), "
                    f"not {pose.shape}."
                )
            if not (plain := is_plain(pose)):
                pose = as_missing(pose, self.info.layout if narrow else self.layout)
            if not narrow:
                pose = self._adapt(pose)
            if not (plain or is_whole(pose)):
                if np.isnan(pose).all():
                    continue
                partial.add(str(name))
            poses[str(name)] = pose
        return poses, partial

    def _ragged(self, joints: ArrayLike) -> np.ndarray:
        missing = [math.nan] * self.info.dims
        try:
            return np.array([missing if joint is None else joint for joint in joints], dtype=np.float32)  # type: ignore[union-attr]
        except (TypeError, ValueError, OverflowError) as error:
            raise KinecueError(f"a frame must be {self._adapt.shape} numbers, as (joints, dims).") from error

    def _score_together(self, due: list[tuple[Body, np.ndarray]], time: float) -> list[Event]:
        """One run of the model for each body's first tick, another for the second ticks after a gap, and so on."""
        events = []
        while due:
            first: dict[Body, np.ndarray] = {}
            due = [(body, tick) for body, tick in due if first.setdefault(body, tick) is not tick]
            frames, states = np.array([list(first.values())]), np.array([body.state for body in first])
            scores, states = self._model.scorer.score(frames, states)
            # With the bodies in place of the ticks, their rows are made together.
            across = Scores._make(None if part is None else part.swapaxes(0, 1) for part in scores)
            for body, row, state in zip(first, chain.from_iterable(across.rows()), states, strict=True):
                body.state[...] = state
                events += body.accept([row], time)
        return events


def _seconds(time: float) -> float:
    try:
        if math.isfinite(time):
            return float(time)
    except TypeError, OverflowError:
        pass
    raise KinecueError(f"time must be a finite number of seconds, not {time!r}.")
