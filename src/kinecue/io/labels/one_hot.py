"""Tables with a row for each frame and a column of 0 and 1 for each behaviour: DeepEthogram, BORIS, SimBA, A-SOiD."""

import re
from pathlib import Path

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.errors import KinecueError, warn
from kinecue.io.clock import is_frame, is_time, split_unit
from kinecue.io.labels.columns import names_a_role
from kinecue.io.labels.label import Label
from kinecue.io.options import TIME_UNITS, ReadOptions
from kinecue.io.text.cells import clock_seconds, decimal_mark, is_clock, is_number, name_of, number
from kinecue.io.text.rows import SAMPLE_LINES, Row, too_wide, used_width

_FLAG = re.compile(r"(?i)\s*(-1|0|1)([.,]0+)?\s*|\s*(true|false)\s*")
_INDEX = re.compile(r"(?i)(unnamed: ?0(\.\d)?|index|idx)?")
_UNLABELLED = -1
"""DeepEthogram's mark for a frame that nobody has looked at."""


def is_flag(cell: str) -> bool:
    return bool(_FLAG.fullmatch(cell))


def _is_clock_column(name: str) -> bool:
    return bool(_INDEX.fullmatch(name.strip())) or is_time(name) or is_frame(name)


def find_header(rows: list[Row]) -> int | None:
    """Which row names behaviours, above rows of 0 and 1."""
    first = next((i for i, (_, cells) in enumerate(rows[:20]) if len(cells) < 500 and _are_values(cells)), 0)
    if not first or len(rows) < first + 2:
        return None
    names = rows[first - 1][1][: used_width(rows[first - 1][1])]
    columns = [column for column, name in enumerate(names) if not _is_clock_column(name)]
    if not columns or any(re.search(r"(?i)(^|[\W_])[xy]\d*$|^[xy]_", names[i]) for i in columns):
        return None
    if any(names_a_role(names[column], ("label", "body", "partner", "tier", "recording")) for column in columns):
        return None
    cells = [cells[column] for _, cells in rows[first:SAMPLE_LINES] for column in columns if column < len(cells)]
    # BORIS counts the point events in a step, and a slip in one cell is reported with its line.
    return first - 1 if sum(map(is_flag, cells)) > 0.9 * len(cells) else None


def _are_values(cells: list[str]) -> bool:
    return (
        used_width(cells) > 0
        and is_flag(cells[used_width(cells) - 1])
        and all(is_number(cell) or is_clock(cell) or is_flag(cell) for cell in cells[: used_width(cells)])
    )


def from_rows(rows: list[Row], header: int, separator: str, path: Path, options: ReadOptions) -> list[Label]:
    """A label for each run of ones. Behaviours that happen at once overlap."""
    names, rows = rows[header][1][: used_width(rows[header][1])], rows[header + 1 :]
    for line, cells in rows:
        if len(cells) != len(names) and used_width(cells) > len(names):
            raise too_wide(f"{path}, line {line}", cells, len(names), separator)
        if len(cells) < len(names):
            raise KinecueError(f"{path}, line {line}: the row has {len(cells)} of {len(names)} cells. It is cut short.")
    starts, ends, in_frames = _steps(names, rows, separator, path, options)
    joined = np.isclose(ends[:-1] + in_frames, starts[1:], rtol=0, atol=1e-9)
    labels, unlabelled = [], 0
    for column, name in ((i, name_of(name)) for i, name in enumerate(names) if not _is_clock_column(name)):
        flags = _flags(rows, column, name, path)
        on, unlabelled = flags > 0, max(unlabelled, int((flags == _UNLABELLED).sum()))
        goes_on = on[:-1] & on[1:] & joined
        firsts, lasts = np.flatnonzero(on & ~np.append(False, goes_on)), np.flatnonzero(on & ~np.append(goes_on, False))
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            labels.append(
                Label(float(starts[first]), float(ends[last]), name, f"{path}, line {rows[first][0]}", in_frames)
            )
    if unlabelled:
        warn(f"{path}: {unlabelled} frames are -1, for not yet labelled. They count as background: label or cut them.")
    return sorted(labels, key=lambda label: label.start)


def _flags(rows: list[Row], column: int, name: str, path: Path) -> np.ndarray:
    cells, values = [cells[column] for _, cells in rows], {}
    for cell in dict.fromkeys(cells):
        word = cell.strip().lower()
        if not (is_flag(word) or (word.isdecimal() and len(word) < 4)):
            raise KinecueError(f"{path}, line {rows[cells.index(cell)][0]}: {name!r} is {cell[:40]!r}, not 0 or 1.")
        values[cell] = word == "true" if word.isalpha() else int(re.split("[.,]", word)[0])
    return np.fromiter(map(values.__getitem__, cells), int, len(cells))


def _steps(
    names: list[str], rows: list[Row], separator: str, path: Path, options: ReadOptions
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Where each row starts and ends, and whether in frames. A row lasts up to the next, unless rows are left out."""
    clocks = sorted((i for i, name in enumerate(names) if _is_clock_column(name)), key=lambda i: not is_time(names[i]))
    if not clocks:
        return np.arange(len(rows), dtype=float), np.arange(len(rows), dtype=float), True
    cells, times = [cells[clocks[0]] for _, cells in rows], np.empty(len(rows))
    mark = decimal_mark(cells[:SAMPLE_LINES], separator)
    for i, cell in enumerate(cells):
        try:
            times[i] = int(cell) if cell.isdecimal() else clock_seconds(cell) if ":" in cell else number(cell, mark)
        except (ValueError, OverflowError) as error:
            raise KinecueError(f"{path}, line {rows[i][0]}: its time {error}.") from None
    if len(wrong := np.flatnonzero(~(np.diff(times, prepend=-np.inf) > 0))):
        raise KinecueError(f"{path}, line {rows[wrong[0]][0]}: its time is missing, or no later than the one before.")
    name, steps = names[clocks[0]], np.diff(times)
    counts = not is_time(name) and not (times % 1).any()
    unit = "s" if is_clock(cells[0]) else options.label_unit or split_unit(name)[1] or ("frames" if counts else "s")
    step = float(median(steps)) if len(steps) else 1.0
    ends = np.append(np.where(steps < 1.5 * step, times[1:], times[:-1] + step), round(times[-1] + step, 9))
    scale = TIME_UNITS.get(unit, 1.0)
    return (times, ends - 1, True) if scale is None else (times / scale, ends / scale, False)
