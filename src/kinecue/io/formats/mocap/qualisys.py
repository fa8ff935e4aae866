"""Qualisys's TSV: lines of `KEY value`, then rows. Frame and time columns and their header are optional."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from kinecue.core.errors import KinecueError, warn
from kinecue.io.formats.mocap.markers import at_rate, marker_shape, read_markers, stated_rate
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.cells import is_missing, is_number
from kinecue.io.text.rows import Row, find_separator, split_rows, used_width
from kinecue.io.text.table_file import TableFile


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    table = TableFile(path, options.sheet)
    separator = find_separator(text := table.head())
    rows = list(split_rows(text, separator, path))
    facts = {cells[0].strip().upper(): [cell.strip() for cell in cells[1 : used_width(cells)]] for _, cells in rows}
    rate = stated_rate("".join(facts.get("FREQUENCY", [])[:1]), path, "FREQUENCY")
    names, kind = facts.get("MARKER_NAMES") or facts.get("BODY_NAMES"), "".join(facts.get("DATA_INCLUDED", ["3D"]))
    if not names:
        raise KinecueError(f"{path}: this Qualisys export holds {kind} data, and no named markers. Export its 3D data.")
    named = next(i for i, (_, cells) in enumerate(rows) if cells[0].strip().upper() in ("MARKER_NAMES", "BODY_NAMES"))
    first = next((i for i in range(named, len(rows)) if _is_value(rows[i][1][0])), len(rows))
    header, rows = [cell.strip() for cell in rows[first - 1][1]], rows[first:]
    columns = [i for i, cell in enumerate(header) if re.search(r"(?i)[ _]x$", cell)]
    if first - 1 > named and len(columns) == len(names):
        width = len(header)
    elif kind.upper() == "3D":
        columns, width = _unnamed_columns(rows, len(names), path)
    else:
        raise KinecueError(
            f"{path}: nothing says which of its {kind} columns are places. Export it with column headers."
        )
    shape, frames = marker_shape(table, separator, rows, width), 0
    markers = list(zip(names, columns, strict=True))
    for poses in at_rate(read_markers(shape, markers, {"frame": 0} if columns[0] else {}, options), rate):
        frames += len(set(poses.clock.tolist()))
        yield poses._replace(format="qualisys", units="mm", usual_up="+z")
    if (stated := "".join(facts.get("NO_OF_FRAMES", []))[:12]).isdecimal() and frames < int(stated):
        warn(f"{path}: it ends after {frames} of the {stated} frames that it states. It may be cut short.")


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_missing(cell)


def _unnamed_columns(rows: list[Row], count: int, path: Path) -> tuple[list[int], int]:
    """Each marker's x, and the width. Frame, time and timecode may come first, and a word after each marker."""
    if not rows:
        return [], 0
    fullest = max((cells for _, cells in rows), key=used_width)
    size = 3 if _is_value(fullest[used_width(fullest) - 1]) else 4
    firsts = [cells[0].strip() for _, cells in rows]
    counts = all(map(str.isdecimal, firsts)) and all(int(a[:18]) < int(b[:18]) for a, b in pairwise(firsts))
    for width in (used_width(fullest), len(fullest)):
        lead = width - size * count
        if lead == 0 or (counts and 0 < lead <= 4):
            return list(range(lead, width, size)), width
    raise KinecueError(
        f"{path}, line {rows[0][0]}: rows of {used_width(fullest)} cells do not fit its {count} MARKER_NAMES."
    )
