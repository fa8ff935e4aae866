"""Detections as text, and as files of labels."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any

from kinecue.cli.output import table
from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.core.files import replacing
from kinecue.io.text.files import csv_cell, readable

_COLUMNS = ("recording", "body", "label", "start", "end", "confidence", "detected_at")


def columns(pairs: bool) -> tuple[str, ...]:
    """Of a table or CSV."""
    return (*_COLUMNS, "partner") if pairs else _COLUMNS


def _fields(recording: str, segment: Segment) -> dict[str, Any]:
    fields = {"recording": recording} | vars(segment)
    names = (*columns(bool(segment.partner)), "ended_at", "set", "count")
    return {name: round(v, 9) if isinstance(v := fields[name], float) else v for name in names}


def csv_lines(recording: str, segments: Sequence[Segment], names: Sequence[str]) -> list[str]:
    return [csv_line(itemgetter(*names)(_fields(recording, segment))) for segment in segments]


def csv_line(cells: Iterable[str | float | None]) -> str:
    return ",".join(csv_cell(cell) if isinstance(cell, str) else "" if cell is None else str(cell) for cell in cells)


def holds_detections(path: Path) -> bool:
    with readable(path), path.open("rb") as file:
        return file.read(len(header := csv_line(_COLUMNS).encode())) in (b"", header)


def write_csv(found: Mapping[str, Sequence[Segment]], path: Path) -> None:
    """Each recording's detections, in one file."""
    names = columns(any(segment.partner for segments in found.values() for segment in segments))
    lines = [csv_line(names), *(line for name, each in found.items() for line in csv_lines(name, each, names))]
    with replacing(path) as scratch:
        scratch.write_bytes("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))


def json_lines(recording: str, segments: Sequence[Segment]) -> list[str]:
    return [json.dumps(_fields(recording, segment)) for segment in segments]


def table_lines(found: Sequence[tuple[str, Segment]], names: Sequence[str] = _COLUMNS) -> list[str]:
    return rows_table((*names, "set", "count"), [_fields(*each) for each in found])


def rows_table(names: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """Text stands to the left, and numbers to the right with two decimals."""
    cells = [
        [f"{v:.2f}" if isinstance(v := row[name], float) else "-" if v is None else str(v) for name in names]
        for row in rows
    ]
    return table([names, *cells], "".join("<" if isinstance(rows[0][name], str) else ">" for name in names))


def label_files(recordings: Sequence[Path], folder: Path, elan: bool) -> dict[str, Path]:
    """Where each recording's labels go. Subfolders are kept, since two of them may both have a `take1.csv`."""
    places = [Path(os.path.normpath(path.absolute())) for path in recordings]
    levels = zip(*(place.parent.parts[1:] for place in places), strict=False)
    shared = 1 + len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    owners: dict[str, Path] = {}
    files = {}
    for path, place in zip(recordings, places, strict=True):
        name = (place.name if place.is_dir() else place.stem) + (".eaf" if elan else ".labels.csv")
        file = files[str(path)] = folder.joinpath(*place.parent.parts[shared:], name)
        if (owner := owners.setdefault(str(file).casefold(), path)) != path:
            raise KinecueError(f"{owner} and {path} would both be labelled in {file}. Rename one, or run them apart.")
    return files
