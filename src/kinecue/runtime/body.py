"""One body's way from frames to events."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.events import Event
from kinecue.core.missing import is_whole
from kinecue.core.recording import Skeleton
from kinecue.runtime.compass import Compass, Stance
from kinecue.runtime.decoder import Decoder, Mark, Rules
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.resampler import TIMEOUT, Resampler
from kinecue.runtime.scorer import Row, Scorer, Step
from kinecue.runtime.sight import Sight

ScoreSink = Callable[[str, np.ndarray, np.ndarray], None]
"""Called with a body, the times `(n,)` of its newly scored ticks, and their probabilities `(n, 1 + classes)`."""

# Ticks scored at once, which bounds the memory that their rows take.
CHUNK = 8192
# Seconds for which a class is held back, for lack of joints, before the user is told.
HIDDEN_FOR = 10


@dataclass(frozen=True)
class ActiveModel:
    """A model as one stream uses it, with the user's sensitivity. All of the stream's bodies share it."""

    info: ModelInfo
    scorer: Scorer
    rules: Rules
    ids: Iterator[int]
    on_scores: ScoreSink | None
    stance: Stance
    sight: Sight

    def compass(self, name: str, source: Skeleton) -> Compass:
        return Compass(name, source, self.info.skeleton, self.stance)


class Body:
    """A body from its first frame until it is lost."""

    def __init__(self, name: str, time: float, pose: np.ndarray, model: ActiveModel) -> None:
        self.name, self.model = name, model
        self.time, self.pose = time, pose
        """When and where it was last seen, in the source's axes."""
        self.stall = (time, 0)
        """The time of its last dropped frame, and how many other poses have come with that time."""
        self.resampler = Resampler(model.info.rate, time)
        self.decoder = Decoder(model.rules)
        self.state = model.scorer.new_state()
        self._open: Event | None = None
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
        return [self._event(mark, float(times[causes[mark.fired - first]])) for mark in marks]

    def accept(self, rows: list[Row], time: float) -> list[Event]:
        """Take the scores of ticks that the frame at `time` completed."""
        marks = self._decode(rows)
        return [self._event(mark, time) for mark in marks] if marks else []

    def close(self, time: float) -> list[Event]:
        """The body is gone. It is taken to stand still for the look-ahead, so that its last ticks get their scores."""
        still = self.resampler.frame[None].repeat(self.model.info.delay, axis=0)
        # The early scores of those ticks describe frames that never were.
        marks = [mark for rows in self._score(still) for mark in self._decode([(a, None, c) for a, _, c in rows])]
        return [self._event(mark, time) for mark in marks + self.decoder.close()]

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

    def _event(self, mark: Mark, time: float) -> Event:
        origin, rate = self.resampler.origin, self.resampler.rate
        start, confidence = round(origin + mark.start / rate, 6), round(mark.confidence, 3)
        if self._open is None:
            label = self.model.info.classes[mark.column - 1]
            self._open = Event("start", next(self.model.ids), label, self.name, start, None, confidence, time)
            return self._open
        opened, self._open = self._open, None
        end = origin + mark.end / rate
        if start < round(self.resampler.time, 6):
            end = min(end, self.resampler.time)
        return Event(
            "end", opened.id, opened.label, opened.body, start, round(end, 6), confidence, opened.detected_at, time
        )
