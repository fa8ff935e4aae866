"""One body's way from frames to events."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kinecue.core.events import Event
from kinecue.runtime.decoder import Decoder, Mark, Rules
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.resampler import TIMEOUT, Resampler
from kinecue.runtime.scorer import Row, Scorer, Step

ScoreSink = Callable[[str, np.ndarray, np.ndarray], None]
"""Called with a body, the times `(n,)` of its newly scored ticks, and their probabilities `(n, 1 + classes)`."""

# Ticks scored at once, which bounds the memory that their rows take.
CHUNK = 8192


@dataclass(frozen=True)
class ActiveModel:
    """A model as one stream uses it, with the user's sensitivity. All of the stream's bodies share it."""

    info: ModelInfo
    scorer: Scorer
    rules: Rules
    ids: Iterator[int]
    on_scores: ScoreSink | None


class Body:
    """A body from its first frame until it is lost."""

    def __init__(self, name: str, time: float, model: ActiveModel) -> None:
        self.name, self.model = name, model
        self.resampler = Resampler(model.info.rate, time)
        self.decoder = Decoder(model.rules)
        self.state = model.scorer.new_state()
        self._open: Event | None = None

    @cached_property
    def step(self) -> Step:
        return self.model.scorer.stepper(self.state)

    def is_lost(self, time: float | np.ndarray) -> Any:
        """Whether it has been out of view for too long at a time, or at each of several."""
        return time - self.resampler.time > TIMEOUT

    def feed(self, times: np.ndarray, frames: np.ndarray) -> list[Event]:
        """Take cleaned frames `(n, joints, dims)`, none of them wholly missing."""
        ticks, causes = self.resampler.feed(times, frames)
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

    def _decode(self, rows: list[Row]) -> list[Mark]:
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
            "end", opened.id, opened.label, self.name, start, round(end, 6), confidence, opened.detected_at, time
        )
