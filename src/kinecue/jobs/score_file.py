"""Class probabilities as CSV, written while the recording is read, so that memory does not grow with its length."""

import math
from collections.abc import Iterable, Iterator
from typing import TextIO

import numpy as np

from kinecue.core.events import BACKGROUND, Segment
from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import Recording, rows_by_name
from kinecue.io.text.files import csv_cell
from kinecue.models.detector import Detector
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.resampler import TIMEOUT
from kinecue.runtime.score_log import ScoreLog

HEADER = f"time,body,{BACKGROUND}"
_FRAMES_AT_ONCE = 8192


def detect_with_scores(detector: Detector, chunks: Iterable[Recording], path: StrPath) -> list[Segment]:
    """`detector.detect`, with a row in `path` for every frame of each body that is present in it."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = _Writer(file, detector.info)
        segments = detector.detect(writer.watch(chunks), writer.add)
        writer.write_before(math.inf)
    return segments


class _Writer:
    def __init__(self, file: TextIO, info: ModelInfo) -> None:
        self._file, self._info = file, info
        self._times, self._bodies = np.empty(0), np.empty(0, dtype=str)
        """The rows that still wait for their scores."""
        self._ticks: list[tuple[str, np.ndarray, np.ndarray]] = []
        file.write(",".join([HEADER, *map(csv_cell, info.classes)]) + "\n")

    def add(self, body: str, times: np.ndarray, probabilities: np.ndarray) -> None:
        self._ticks.append((body, times, probabilities))

    def watch(self, chunks: Iterable[Recording]) -> Iterator[Recording]:
        # A body that vanishes gets its last scores only once it counts as lost.
        lag = self._info.lookahead + TIMEOUT + 2 / self._info.rate
        for whole in chunks:
            for start in range(0, len(whole.times), _FRAMES_AT_ONCE):
                chunk = whole.slice(start, start + _FRAMES_AT_ONCE)
                frames, slots = np.nonzero(chunk.body_ids != "")
                self._times = np.concatenate([self._times, chunk.times[frames]])
                self._bodies = np.concatenate([self._bodies, chunk.body_ids[frames, slots]])
                yield chunk
                self.write_before(chunk.times[-1] - lag)

    def write_before(self, time: float) -> None:
        log = ScoreLog(self._info)
        for ticks in self._ticks:
            log(*ticks)
        cut = int(np.searchsorted(self._times, time))
        times, bodies = self._times[:cut], self._bodies[:cut]
        scores = np.empty((cut, 1 + len(self._info.classes)), dtype=np.float32)
        names = bodies.tolist()
        cells = {body: csv_cell(body) for body in set(names)}
        for body, its in rows_by_name(bodies):
            scores[its] = log.at(body, times[its])
        line = "%r,%s" + ",%.6g" * scores.shape[1] + "\n"
        rows = zip(times.round(9).tolist(), map(cells.get, names), *scores.T.tolist(), strict=True)
        self._file.write("".join([line % row for row in rows]))
        self._times, self._bodies = self._times[cut:], self._bodies[cut:]
        self._ticks = [ticks for ticks in self._ticks if ticks[1][-1] >= time - 2 / self._info.rate]
