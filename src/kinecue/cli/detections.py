"""Detections as text, and as files of labels."""

import json
import os
from collections.abc import Sequence
from itertools import takewhile
from operator import itemgetter
from pathlib import Path

from kinecue.cli.output import table
from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.io.text.files import csv_cell

COLUMNS = ("recording", "body", "label", "start", "end", "confidence", "detected_at")


def _fields(recording: str, segment: Segment) -> dict[str, str | float]:
    fields = {"recording": recording} | vars(segment)
    return {name: round(v, 9) if isinstance(v := fields[name], float) else v for name in (*COLUMNS, "ended_at")}


def csv_lines(recording: str, segments: Sequence[Segment]) -> list[str]:
    rows = map(itemgetter(*COLUMNS), (_fields(recording, segment) for segment in segments))
    return [",".join(csv_cell(cell) if isinstance(cell, str) else str(cell) for cell in row) for row in rows]


def json_lines(recording: str, segments: Sequence[Segment]) -> list[str]:
    return [json.dumps(_fields(recording, segment)) for segment in segments]


def table_lines(found: Sequence[tuple[str, Segment]]) -> list[str]:
    rows = [
        (name, s.body, s.label, *(f"{number:.2f}" for number in (s.start, s.end, s.confidence, s.detected_at)))
        for name, s in found
    ]
    return table([COLUMNS, *rows], "<<<>>>>")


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
