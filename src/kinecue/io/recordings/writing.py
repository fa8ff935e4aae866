"""Writing Kinecue's own recordings."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import DEFAULT_BODY, Recording
from kinecue.core.skeletons.layout import Layout
from kinecue.io.text.files import csv_cell

_FRAMES_AT_ONCE = 8192


def recording_header(layout: Layout, dims: int, *, body: bool = True) -> str:
    """The first line of a recording, with its line end."""
    names = (csv_cell(f"{joint}_{axis}") for joint in layout.joints for axis in "xyz"[:dims])
    return ",".join(["time", *(["body"] if body else []), *names]) + "\n"


def recording_row(time: float, joints: np.ndarray, body: str | None = DEFAULT_BODY) -> str:
    """The line for one body's `(joints, dims)` in one frame. `body` is None in a file without that column."""
    cells = ",".join(np.asarray(joints, dtype=np.float32).ravel().astype(str).tolist()).replace("nan", "")
    return f"{float(time)!r},{'' if body is None else csv_cell(body) + ','}{cells}\n"


def drop_unfinished_row(path: StrPath) -> None:
    """Mend a recording whose writer was killed in the middle of a row, by cutting it after its last line end."""
    with Path(path).open("rb+") as file:
        start = file.seek(max(0, file.seek(0, 2) - 2**20))
        if whole := file.read().rfind(b"\n") + 1:
            file.truncate(start + whole)


def write_recording(recording: Recording, path: StrPath) -> None:
    """Save a recording as CSV. Reading it again gives the same numbers."""
    write_chunks([recording], path, body=recording.bodies not in ([], [DEFAULT_BODY]))


def write_chunks(chunks: Iterable[Recording], path: StrPath, *, body: bool) -> None:
    """Save consecutive runs of frames as one recording, with or without a `body` column."""
    chunks = iter(chunks)
    first = next(chunks)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(recording_header(first.layout, first.dims, body=body).encode())
        for chunk in chain([first], chunks):
            for start in range(0, len(chunk.times), _FRAMES_AT_ONCE):
                _write_rows(chunk.slice(start, start + _FRAMES_AT_ONCE), file, body)


def _write_rows(recording: Recording, file: BinaryIO, body: bool) -> None:
    import polars as pl

    written = recording.body_ids != ""
    written[~written.any(axis=1), 0] = True  # A frame with nobody in it is a row of empty cells.
    table = pl.DataFrame(
        recording.joints[written].astype(np.float32).reshape(written.sum(), -1), orient="row", nan_to_null=True
    )
    if body:
        table.insert_column(0, pl.Series("body", list(map(csv_cell, recording.body_ids[written].tolist()))))
    table.insert_column(0, pl.Series("time", recording.times[np.nonzero(written)[0]]))
    file.write(table.write_csv(include_header=False, quote_style="never").encode())
