"""One body's way from frames to events."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.events import Event, TickProgress
from kinecue.core.missing import is_whole
from kinecue.core.recording import Skeleton
from kinecue.runtime.compass import Compass, Stance
from kinecue.runtime.decoder import Mark, Rules, new_decoder
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.pairs import members
from kinecue.runtime.resampler import TIMEOUT, Resampler
from kinecue.runtime.scorer import Row, Scorer, Step
from kinecue.runtime.sets import Sets
from kinecue.runtime.sight import Sight

ScoreSink = Callable[[str, np.ndarray, np.ndarray], None]
"""Called with a body, the times `(n,)` of its newly scored ticks, and their probabilities `(n, 1 + classes)`."""
ProgressSink = Callable[[TickProgress], None]

# Ticks scored at once, which bounds the memory that their rows take.
CHUNK = 8192
# Seconds for which a class is held back, for lack of joints, before the user is told.
HIDDEN_FOR = 10


@dataclass(frozen=True)
class ActiveModel:
    """A model as one stream uses it, with the user's settings. All of the stream's bodies share it."""

    info: ModelInfo
    scorer: Scorer
    rules: Rules
    ids: Iterator[int]
    on_scores: ScoreSink | None
    on_progress: ProgressSink | None
    set_gaps: list[float]
    stance: Stance
    sight: Sight

    def compass(self, name: str, source: Skeleton) -> Compass:
        return Compass(name, source, self.info.skeleton, self.stance)


class Body:
    """A body, or a pair of bodies, from its first frame until it is lost."""

    def __init__(self, name: str, time: float, pose: np.ndarray, model: ActiveModel, sets: Sets) -> None:
        self.name, self.model, self.sets = name, model, sets
        self.time, self.pose = time, pose
        """When and where it was last seen, in the source's axes."""
        self.stall = (time, 0)
        """The time of its last dropped frame, and how many other poses have come with that time."""
        self.resampler = Resampler(model.info.rate, time)
        self.decoder = new_decoder(model.rules, model.info.groups, model.on_progress is not None)
        self.state = model.scorer.new_state()
        self._open: dict[int, Event] = {}
        """By score column."""
        self._hidden: dict[int, set[int]] = {}
        """By input tick, the score columns that rest on joints which were not seen."""
        self._hidden_ticks = 0

    @cached_property
    def step(self) -> Step:
        return self.model.scorer.stepper(self.state)

    def is_lost(self, time: float) -> bool:
        return time - self.time > TIMEOUT

    def resample(self, times: np.ndarray, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`Resampler.feed`, noting what the ticks do not show."""
        ticks, causes = self.resampler.feed(times, frames)
        if not is_whole(ticks):
            hidden, first = self.model.sight.hidden(ticks), self.resampler.ticks - len(ticks)
            for row in np.flatnonzero(hidden.any(axis=1)).tolist():
                self._hide(first + row, set((np.flatnonzero(hidden[row]) + 1).tolist()))
        return ticks, causes

    def feed(self, times: np.ndarray, frames: np.ndarray) -> list[Event]:
        """Take frames `(n, joints, dims)` in the model's axes, none of them wholly missing."""
        ticks, causes = self.resample(times, frames)
        first = self.resampler.ticks - len(ticks)
        marks = [mark for rows in self._score(ticks) for mark in self._decode(rows)]
        return [event for mark in marks for event in self._tell(mark, float(times[causes[mark.fired - first]]))]

    def accept(self, rows: list[Row], time: float) -> list[Event]:
        """Take the scores of ticks that the frame at `time` completed."""
        marks = self._decode(rows) if self._hidden or self.model.on_scores else self.decoder.feed(rows)
        return [event for mark in marks for event in self._tell(mark, time)] if marks else []

    def close(self, time: float) -> list[Event]:
        """The body is gone. It is taken to stand still for the look-ahead, so that its last ticks get their scores."""
        still = self.resampler.frame[None].repeat(self.model.info.delay, axis=0)
        # The early scores of those ticks describe frames that never were.
        marks = [mark for rows in self._score(still) for mark in self._decode([(a, None, c) for a, _, c in rows])]
        return [event for mark in marks + self.decoder.close() for event in self._tell(mark, time)]

    def _score(self, ticks: np.ndarray) -> Iterator[list[Row]]:
        for start in range(0, len(ticks), CHUNK):
            scores, state = self.model.scorer.score(ticks[start : start + CHUNK, None], self.state[None])
            self.state[...] = state[0]
            yield from scores.rows()

    def _hide(self, tick: int, columns: set[int]) -> None:
        """The late scores describe this tick only a look-ahead later."""
        info = self.model.info
        for later in range(tick, tick + info.delay + 1):
            self._hidden[later] = self._hidden.get(later, columns) | columns
        self._hidden_ticks += 1
        if self._hidden_ticks == round(HIDDEN_FOR * info.rate):
            names = ", ".join(info.classes[column - 1] for column in sorted(columns))
            warn(f"too few joints are in view to detect {names}. Bring more of the body into the picture.")

    def _decode(self, rows: list[Row]) -> list[Mark]:
        if self._hidden:
            for tick, (late, early, _) in enumerate(rows, self.decoder.tick + 1 + self.model.info.delay):
                for column in self._hidden.pop(tick, ()):
                    for row in filter(None, (late, early)):
                        row[0], row[column] = row[0] + row[column], 0.0
        if self.model.on_scores:
            ticks = self.decoder.tick + 1 + np.arange(len(rows))
            if ticks[-1] >= 0:
                probabilities = np.array([late for late, _, _ in rows], dtype=np.float32)[ticks >= 0]
                times = self.resampler.origin + ticks[ticks >= 0] / self.resampler.rate
                self.model.on_scores(self.name, times, probabilities)
        return self.decoder.feed(rows)

    def _tell(self, mark: Mark, time: float) -> list[Event]:
        """A start or an end is returned. Progress goes to its sink."""
        if mark.type != "progress":
            return [self._start(mark, time) if mark.type == "start" else self._end(mark, time)]
        if sink := self.model.on_progress:
            opened, value = self._open[mark.column], round(mark.value, 3)
            sink(TickProgress(opened.id, opened.label, opened.body, self._seconds(mark.fired), value, opened.partner))
        return []

    def _start(self, mark: Mark, time: float) -> Event:
        model, start = self.model, self._seconds(mark.start)
        label = model.info.classes[mark.column - 1]
        body, partner = members(self.name) if model.info.pairs else (self.name, "")
        number, count = self.sets.next(label, start, model.set_gaps[mark.column - 1])
        event = self._open[mark.column] = Event(
            "start", next(model.ids), label, body, start, None, round(mark.value, 3), time, None, number, count, partner
        )
        return event

    def _end(self, mark: Mark, time: float) -> Event:
        opened, start, end = self._open.pop(mark.column), self._seconds(mark.start), self._seconds(mark.end)
        if start < (last := round(self.resampler.time, 6)):
            end = min(end, last)
        self.sets.add(opened.label, opened.set, opened.count, end)
        return replace(opened, type="end", start=start, end=end, confidence=round(mark.value, 3), ended_at=time)

    def _seconds(self, tick: int) -> float:
        return round(self.resampler.origin + tick / self.resampler.rate, 6)
