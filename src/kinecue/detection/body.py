"""One body's way from frames to events."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinecue.core.events import Event
from kinecue.detection.decoder import Decoder, Mark, Rules
from kinecue.detection.model_file import ModelInfo
from kinecue.detection.resampler import Resampler
from kinecue.detection.scorer import Scorer, Step

ScoreSink = Callable[[str, np.ndarray, np.ndarray], None]
"""Called with a body, the times `(n,)` of its newly scored ticks, and their probabilities `(n, 1 + classes)`."""

# Ticks scored at once, which bounds the memory that their rows take.
CHUNK = 8192
# Rows turned into lists at once. With more, Python's garbage collector wakes and takes as long as the decoder.
ROWS = 256


@dataclass(frozen=True)
class Shared:
    """What the bodies of one stream have in common."""

    info: ModelInfo
    scorer: Scorer
    rules: Rules
    ids: Iterator[int]
    on_scores: ScoreSink | None


class Body:
    """A body from its first frame until it is lost."""

    def __init__(self, name: str, time: float, shared: Shared) -> None:
        self.name, self.shared = name, shared
        self.resampler = Resampler(shared.info.rate, time)
        self.decoder = Decoder(shared.rules)
        self.state = shared.scorer.new_state()
        self._open: Event | None = None

    @cached_property
    def step(self) -> Step:
        return self.shared.scorer.stepper(self.state)

    def feed(self, times: np.ndarray, frames: np.ndarray) -> list[Event]:
        """Take cleaned frames `(n, joints, dims)`, none of them wholly missing."""
        ticks, causes = self.resampler.feed(times, frames)
        first = self.resampler.ticks - len(ticks)
        marks = [mark for rows in self._score(ticks) for mark in self._decode(rows.tolist())]
        return [self._event(mark, float(times[causes[mark.fired - first]])) for mark in marks]

    def accept(self, rows: list[list[float]], time: float) -> list[Event]:
        """Take the scores of ticks that the frame at `time` completed."""
        marks = self._decode(rows)
        return [self._event(mark, time) for mark in marks] if marks else []

    def close(self, time: float) -> list[Event]:
        """The body is gone. It is taken to stand still for the look-ahead, so that its last ticks get their scores."""
        still = self.resampler.last_frame()[None].repeat(self.shared.info.delay, axis=0)
        # The early scores of those ticks describe frames that never were.
        width = self.shared.rules.width
        rows = (np.delete(rows, np.s_[width : 2 * width], axis=1) for rows in self._score(still))
        marks = [mark for some in rows for mark in self._decode(some.tolist())]
        return [self._event(mark, time) for mark in marks + self.decoder.close()]

    def _score(self, ticks: np.ndarray) -> Iterator[np.ndarray]:
        for start in range(0, len(ticks), CHUNK):
            scores, state = self.shared.scorer.score(ticks[start : start + CHUNK, None], self.state[None])
            self.state[...] = state[0]
            for first in range(0, len(scores), ROWS):
                yield scores[first : first + ROWS, 0]

    def _decode(self, rows: list[list[float]]) -> list[Mark]:
        if self.shared.on_scores:
            ticks = self.decoder.tick + 1 + np.arange(len(rows))
            if ticks[-1] >= 0:
                probabilities = np.array(rows, dtype=np.float32)[ticks >= 0, : self.shared.rules.width]
                times = self.resampler.origin + ticks[ticks >= 0] / self.resampler.rate
                self.shared.on_scores(self.name, times, probabilities)
        return self.decoder.feed(rows)

    def _event(self, mark: Mark, time: float) -> Event:
        origin, rate = self.resampler.origin, self.resampler.rate
        start, confidence = round(origin + mark.start / rate, 6), round(mark.confidence, 3)
        if self._open is None:
            label = self.shared.info.classes[mark.column - 1]
            self._open = Event("start", next(self.shared.ids), label, self.name, start, None, confidence, time)
            return self._open
        opened, self._open = self._open, None
        end = origin + mark.end / rate
        if start < round(self.resampler.time, 6):
            end = min(end, self.resampler.time)
        return Event(
            "end", opened.id, opened.label, self.name, start, round(end, 6), confidence, opened.detected_at, time
        )
