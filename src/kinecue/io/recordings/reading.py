"""Reading a recording of any format, whole or in runs of frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.recording import Recording
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.recordings.assembly import Assembler, Reading
from kinecue.io.registry import RECORDINGS, reader_of
from kinecue.io.text.files import readable


def read(path: StrPath, **options: Any) -> Recording:
    """The recording in a file or folder. `options`, such as `fps` and `layout`, are those of `ReadOptions`."""
    return read_recording(Path(path), ReadOptions.of(**options))


def read_chunks(path: StrPath, **options: Any) -> Iterator[Recording]:
    """Consecutive runs of the recording's frames. A wide table in time's order is never in memory whole."""
    return recording_chunks(Path(path), ReadOptions.of(**options))


def read_recording(path: Path, options: ReadOptions) -> Recording:
    return complete(examine(path, options)).recording


def recording_chunks(path: Path, options: ReadOptions) -> Iterator[Recording]:
    return (complete(reading).recording for reading in readings(path, options, whole=False))


def examine(path: Path, options: ReadOptions) -> Reading:
    """Everything that can be read, even if the rate or the layout is unknown."""
    with np.errstate(all="ignore"):  # A number too large for float32 becomes a missing joint.
        return next(readings(path, options, whole=True))


def complete(reading: Reading) -> Reading:
    """Refuse a reading whose rate or layout is unknown."""
    if reading.questions:
        first = reading.questions[0]
        first.args = (" ".join(map(str, reading.questions)),)
        raise first
    return reading


def readings(path: Path, options: ReadOptions, whole: bool) -> Iterator[Reading]:
    assembler, options = None, options.at(path)
    with readable(path):
        parsed = reader_of(path, RECORDINGS, options)(path, options)
        parts = (part for part in ([parsed] if isinstance(parsed, Poses) else parsed) if len(part.clock))
        for poses in _joined(list(parts)) if whole else _whole_frames(parts):
            assembler = assembler or Assembler(path, poses, options)
            yield assembler.assemble(poses)
    if not assembler:
        raise KinecueError(f"{path}: it holds no frames.")


def _joined(parts: list[Poses]) -> Iterator[Poses]:
    if parts:
        parts[:] = [Poses.join(parts)]
        yield parts.pop()


def _whole_frames(parts: Iterator[Poses]) -> Iterator[Poses]:
    """The same rows, cut so that no frame lies in two parts."""
    held = next(parts, None)
    if held is None:
        return
    for part in parts:
        earlier = np.flatnonzero(held.clock != held.clock[-1])
        cut = earlier[-1] + 1 if len(earlier) else 0
        if cut:
            yield held.rows(slice(cut))
        held = Poses.join([held.rows(slice(cut, None)), part])
    yield held
