"""Datavyu's CSV. Each of its columns is a tier, with `NAME.ordinal`, `NAME.onset`, `NAME.offset` and its codes."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.labels.bad_rows import bad_row
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import clock_seconds, is_clock, name_of, number
from kinecue.io.text.files import decode
from kinecue.io.text.rows import Row, split_table, too_wide, used_width
from kinecue.io.text.table_file import TableFile

_ORDINAL = re.compile(r"(?i)(.+)([._])ordinal")


def read(path: Path, options: ReadOptions) -> Iterator[Label]:
    separator, rows, header = split_table(decode(TableFile(path, options.sheet).content(), path), path, _find_header)
    if header is None:
        raise KinecueError(f"{path}: expected Datavyu's columns NAME.ordinal, NAME.onset and NAME.offset.")
    names, rows = [name.strip() for name in rows[header][1]], rows[header + 1 :]
    for line, cells in rows:
        if used_width(cells) > used_width(names):
            raise too_wide(f"{path}, line {line}", cells, used_width(names), separator)
    firsts = [column for column, name in enumerate(names) if _ORDINAL.fullmatch(name)]
    for first, stop in zip(firsts, [*firsts[1:], used_width(names)], strict=True):
        tier = name_of(names[first][: -len(".ordinal")])
        if [name[-6:].lower().lstrip("._") for name in names[first + 1 : first + 3]] != ["onset", "offset"]:
            raise KinecueError(f"{path}: expected an onset and an offset after {names[first]}.")
        stop = 1 + max(
            i for i in range(first, stop) if i < first + 3 or names[i].startswith(names[first][: -len("ordinal")])
        )
        cells_of_tier = ((line, tuple(map(str.strip, cells[first:stop]))) for line, cells in rows[::-1])
        # The export by frame repeats a cell in every frame that it covers.
        lines = {cells: line for line, cells in cells_of_tier if any(cells)}
        for cell, line in sorted(lines.items(), key=lambda each: each[1]):
            place = f"{path}, line {line}"
            try:
                if len(cell) < stop - first:
                    raise ValueError("the row is cut short")
                start, end = map(_seconds, cell[1:3])
            except ValueError as error:
                yield bad_row(f"{place}, {tier}: {error}.", tier)
                continue
            # A code that nobody filled in keeps its name, as in `<code01>`.
            codes = [name_of(code) for code in cell[3:] if code and not re.fullmatch(r"<\w+>", code)]
            yield Label(start, end, " ".join(codes) or tier, place, tier=tier)


def _find_header(rows: list[Row]) -> int | None:
    return next((i for i, (_, cells) in enumerate(rows) if len(cells) > 2 and _has_ordinal(cells)), None)


def _has_ordinal(cells: list[str]) -> bool:
    return any(_ORDINAL.fullmatch(cell.strip()) for cell in cells)


def _seconds(cell: str) -> float:
    if re.fullmatch(r"\d{1,3}[.,]\d{3}", cell):
        raise ValueError(f"{cell!r} may be seconds or thousands of milliseconds. Write whole milliseconds")
    seconds = clock_seconds(cell) if is_clock(cell) else number(cell) / 1000
    if math.isnan(seconds):
        raise ValueError("a cell has no onset or offset")
    return seconds
