"""Recordings as live frames."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

import numpy as np

from kinecue.core.recording import Recording
from kinecue.live.frames import Frame
from kinecue.live.source import Source


def replay(name: str, chunks: Iterable[Recording], speed: float = 1.0) -> Source:
    """Consecutive runs of a recording's frames, at `speed` times their true speed."""
    chunks = iter(chunks)
    first = next(chunks)
    source = Source(name, first.skeleton, "file", speed)
    return source.start(frame for chunk in chain([first], chunks) for frame in frames_of(chunk))


def frames_of(recording: Recording) -> Iterator[Frame]:
    for time, ids, poses in zip(recording.times, recording.body_ids, recording.joints, strict=True):
        yield Frame(float(time), {body: pose for body, pose in zip(ids.tolist(), poses, strict=True) if body})


def performances() -> Iterator[Recording]:
    """Synthetic performers without end. Each has a minute, and is a body of their own."""
    from kinecue.synthetic import perform

    for minute in count():
        recording = perform(9000 + minute, seconds=60).recording
        ids = np.full(recording.body_ids.shape, str(minute))
        yield replace(recording, times=recording.times + 60 * minute, body_ids=ids)
