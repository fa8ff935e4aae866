"""The detector's engine: frames or recordings in, events out."""

import copy
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kinecue.core.errors import KinecueError
from kinecue.core.events import Event, Segment
from kinecue.core.recording import DEFAULT_BODY, Recording, Skeleton
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import get_layout
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.body import ActiveModel, Body, ScoreSink
from kinecue.runtime.decoder import Rules, Sensitivity, sensitivity_shifts
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.replay import replay
from kinecue.runtime.resampler import TIMEOUT, clean, is_whole
from kinecue.runtime.scorer import Scorer, Scores

# A clock that jumps back by more seconds than this has been restarted. Less is a late frame.
RESTART = 1.0


class Engine:
    """Follows any number of bodies through a scorer. `kinecue.Detector` opens a model file into one."""

    now: float
    _safe_until: float
    """No body can be lost before this time, so most frames need not look."""

    def __init__(
        self,
        info: ModelInfo,
        scorer: Scorer,
        *,
        layout: Layout | str | None = None,
        up: str | None = None,
        sensitivity: Sensitivity = 0.0,
        on_scores: ScoreSink | None = None,
    ) -> None:
        self.info = info
        self.layout = get_layout(layout or info.frame_layout)
        """The joints of a pushed frame, in order."""
        self._adapt = Adapter("the frames", Skeleton(self.layout, info.dims, up), info.skeleton)
        rules = Rules(info.decoder, info.rate, info.delay, sensitivity_shifts(sensitivity, info.classes))
        self._model = ActiveModel(info, scorer, rules, count(1), on_scores)
        self.dropped = 0
        """How many pushed frames were repeats, or late."""
        self.room, self.refused = math.inf, 0
        """The most bodies to follow at once, and how many poses were left out for that reason."""
        self._forget()

    def fork(self) -> Self:
        """A detector with its own clock and bodies, for use on the same thread. It shares the model and event ids."""
        fork = copy.copy(self)
        fork.dropped = 0
        fork._forget()
        return fork

    def detect(self, recording: Recording | Iterable[Recording], on_scores: ScoreSink | None = None) -> list[Segment]:
        """The actions in a recording, or in its consecutive runs of frames, by start. Pushed bodies are untouched."""
        chunks = [recording] if isinstance(recording, Recording) else recording
        events = replay(chunks, replace(self._model, ids=count(1), on_scores=on_scores))
        return sorted(
            Segment(e.start, e.end, e.label, e.body, e.confidence, e.detected_at, e.ended_at)
            for e in events
            if e.end is not None
        )

    def push(self, joints: ArrayLike, time: float, body: str = DEFAULT_BODY) -> list[Event]:
        """Take one body's `(joints, dims)` at `time` seconds. A missing joint is NaN, None or all zeros."""
        return self.push_bodies({body: joints}, time)

    def push_bodies(self, bodies: Mapping[str, ArrayLike], time: float) -> list[Event]:
        """Take one frame of any number of bodies. They share one run of the model. A bad frame changes nothing."""
        frames = [(str(name), self._frame(joints)) for name, joints in bodies.items()]
        events = self.advance(time)
        time = float(time)
        due: list[tuple[Body, np.ndarray]] = []
        regular = True
        for name, frame in frames:
            whole = np.count_nonzero(frame) == frame.size and is_whole(frame)
            if not whole:
                frame = clean(frame)
                if np.isnan(frame).all():
                    continue
            body = self.bodies.get(name)
            if body is None:
                if len(self.bodies) >= self.room:
                    self.refused += 1
                    continue
                body = self.bodies[name] = Body(name, time, self._model)
                self._safe_until = min(self._safe_until, time)
            elif time <= body.resampler.time:
                self.dropped += 1
                continue
            if whole and body.resampler.can_step(time):
                tick = body.resampler.step(time, frame)
                if tick is not None:
                    due.append((body, tick))
            else:
                regular = False
                due += [(body, tick) for tick in body.resampler.feed(np.array([time]), frame[None])[0]]
        if regular and len(due) == 1:
            body, tick = due[0]
            events += body.accept([body.step(tick)], time)
        elif due:
            events += self._score_together(due, time)
        return events

    def advance(self, time: float) -> list[Event]:
        """Let time pass with no frame. A body that has not been seen for over a second ends its open event."""
        try:
            finite = math.isfinite(time)
        except TypeError, OverflowError:
            finite = False
        if not finite:
            raise KinecueError(f"time must be a finite number of seconds, not {time!r}.")
        events = self.flush() if time < self.now - RESTART else []
        if time > self.now:
            self.now = time
        if time > self._safe_until:
            for name in [name for name, body in self.bodies.items() if body.is_lost(time)]:
                events += self.bodies.pop(name).close(float(time))
            self._safe_until = min((body.resampler.time for body in self.bodies.values()), default=time) + TIMEOUT / 2
        return events

    def flush(self) -> list[Event]:
        """End the stream: close every open event and forget every body."""
        events = [event for body in self.bodies.values() for event in body.close(float(self.now))]
        self._forget()
        return events

    def _forget(self) -> None:
        self.bodies: dict[str, Body] = {}
        self.now = self._safe_until = -math.inf

    def _frame(self, joints: ArrayLike) -> np.ndarray:
        """A checked copy in the model's joints and axes. Callers often reuse their buffer."""
        try:
            frame = np.array(joints, dtype=np.float32)
        except TypeError, ValueError, OverflowError:
            frame = self._ragged(joints)
        if frame.shape != self._adapt.shape:
            if self.layout is self.info.source and frame.shape == (len(self.info.layout.joints), self.info.dims):
                return self._adapt.turned(frame)
            raise KinecueError(
                f"a frame of layout {self.layout.name} has shape {self._adapt.shape}, as (joints, dims), "
                f"not {frame.shape}."
            )
        return self._adapt(frame)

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
