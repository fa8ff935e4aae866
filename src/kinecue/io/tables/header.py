"""Where a table's header and rows are, among titles, a second header and units."""

import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import standard_name, without_owner
from kinecue.io.joints import are_pixels_and_scores
from kinecue.io.tables.coordinates import Point, find_points
from kinecue.io.text.cells import count_numbers, decimal_mark, is_missing, is_number, plain_number, unpack, words
from kinecue.io.text.rows import COMMAS_TWICE, Row, find_separator, split_rows, too_wide, used_width
from kinecue.io.text.table_file import TableFile

JOINT_COLUMN = re.compile(
    "(joint|landmark|lm|keypoint|kp|marker|bodypart|part|point|bone|node)s?(name|id|idx|index|type|no|num|number)?"
)


class Shape(NamedTuple):
    table: TableFile
    separator: str
    mark: str
    """The decimal mark."""
    names: list[str]
    """One for each cell of a row that `regular` gives; empty where there is none."""
    first_line: int
    """Where the rows begin."""
    sample: list[Row]
    """The first rows, made regular."""
    packed: dict[int, int]
    """The columns that hold a whole point, and how many numbers each has."""
    repeat: int = 0
    """Where a row holds the last columns again for every joint: how many they are."""
    above: tuple[str, ...] = ()
    """The cells of the line above the rows, which may name joints without standing over their columns."""
    last_line: int | None = None
    """Where the rows end, if that is before the file does."""

    def regular(self, cells: list[str], place: str) -> list[list[str]]:
        """A row as rows with a value in each cell."""
        if self.repeat:
            lead = len(self.names) - self.repeat
            starts = range(lead, max(used_width(cells), lead + 1), self.repeat)
            return [cells[:lead] + cells[start : start + self.repeat] for start in starts]
        flat = []
        for column, cell in enumerate(cells):
            size = self.packed.get(column)
            parts = [cell] if size is None else [""] * size if is_missing(cell) else unpack(cell)
            if size and len(parts) != size:
                raise KinecueError(f"{place}, column {column + 1}: expected {size} numbers, but found {cell[:40]!r}.")
            flat += parts
        return [flat]


def find_header(rows: list[Row]) -> int | None:
    """Which row names x and y columns."""
    worded = ((i, cells) for i, (_, cells) in enumerate(rows) if sum(not is_number(cell) for cell in cells[:99]) > 1)
    return next((i for i, cells in worded if re.search("[yY]", "".join(cells)) and find_points(cells)[0]), None)


def find_shape(table: TableFile) -> Shape:
    path, text = table.path, table.head()
    separator = find_separator(text)
    rows = list(split_rows(text, separator, path))
    if not rows:
        raise KinecueError(f"{path}: it is empty.")
    header = find_header(rows)
    if header is None:
        header, first = _above_numbers(rows)
        names = [] if header is None else [cell.strip() for cell in rows[header][1]]
    else:
        names, first = _axis_names(rows, header)
    if first >= len(rows):
        raise KinecueError(f"{path}: it holds no frames.")
    above = tuple(cell.strip() for _, cells in rows[:first][-1:] for cell in cells)
    rows, names = rows[first:], names[: used_width(names)]
    widest = max(rows, key=lambda row: used_width(row[1]))
    packed = {i: size for i, cell in enumerate(widest[1]) if (size := count_numbers(cell)) > 1}
    packed = packed if len(packed) > 1 and not find_points(names)[0] else {}
    names, repeat = _unfolded(names, used_width(widest[1]))
    if not repeat:
        names = _unpacked(_fitted(names, rows, widest, packed, separator, path), packed, cells=widest[1])
    shape = Shape(table, separator, ".", names, rows[0][0], [], packed, repeat, above)
    if packed or repeat:
        rows = [(line, row) for line, cells in rows for row in shape.regular(cells, f"{path}, line {line}")]
    return shape_of(table, separator, names, rows)._replace(packed=packed, repeat=repeat, above=above)


def shape_of(table: TableFile, separator: str, names: list[str], rows: list[Row]) -> Shape:
    """Of a table whose columns are known. `rows` are its first rows of values."""
    sample = [(line, (cells + [""] * len(names))[: len(names)]) for line, cells in rows]
    fullest = sorted((cells for _, cells in sample), key=lambda cells: cells.count(""))[: 2 + 600 // len(names)]
    mark = decimal_mark((cell for cells in fullest for cell in cells), separator)
    return Shape(table, separator, mark, names, rows[0][0], sample, {})


def _above_numbers(rows: list[Row]) -> tuple[int | None, int]:
    """The header, if any, and the first row of a table whose columns name no axes."""
    counts = [sum(map(count_numbers, cells[:40])) for _, cells in rows]
    first = next(i for i, count in enumerate(counts) if count >= max(counts) / 2)
    cells = rows[first][1]
    counting = [cell.strip() for cell in cells if cell.strip()]
    if len(counting) > 5 and counting in ([str(i + start) for i in range(len(counting))] for start in (0, 1)):
        return None, first + 1  # Numbers for names, as pandas writes them.
    width = used_width(cells)
    while first and (above := rows[first - 1][1]):
        if not counts[first - 1] and sum(not is_missing(cell) for cell in above) > max(width / 2, 1):
            return first - 1, first
        if not (is_number(above[0]) or (counts[first - 1] and len(above) >= width) or all(map(is_missing, above))):
            break
        first -= 1
    return None, first


def _axis_names(rows: list[Row], header: int) -> tuple[list[str], int]:
    """The header's names, with joints from a row above and units from the row below, and the first row of data."""
    names = [cell.strip() for cell in rows[header][1]]
    points, first = find_points(names)[0], header + 1
    if len(points) > 1 and all(not point.name or point.name.isdecimal() for point in points):
        above = [cells for _, cells in rows[max(header - 6, 0) : header]][::-1]
        found = [(joints, cells) for cells in above if (joints := _joints_above(cells, points))]
        if found := found or _joints_over_rows(above, points):
            joints, cells = max(found, key=lambda each: _merit_as_names(*each))
            names = [""] * (len(cells) - len(joints)) + names if _shifted(cells, points, joints) else names
            points = find_points(names)[0]
            names = [name or ("".join(cells[i : i + 1]).strip()) for i, name in enumerate(names)]
            named = iter(without_owner([joint for joint in joints if joint]))
            for joint, point in zip((joint and next(named) for joint in joints), points, strict=True):
                for axis, column in point.columns.items():
                    names[column] = joint and "_".join([joint, *point.space, axis])
    below = (rows[first][1] if first < len(rows) else []) + [""] * len(names)
    if not any(map(count_numbers, below)) and any(_is_unit(below[point.columns["x"]]) for point in points):
        units = [re.fullmatch(r"\W*(m|cm|mm|px|s|sec|ms|us|ns|ticks)\W*", cell, re.IGNORECASE) for cell in below]
        names = [f"{name} ({unit[1]})" if unit else name for name, unit in zip(names, units, strict=False)]
        first += 1
    return names, first


def _merit_as_names(joints: list[str], cells: list[str]) -> tuple[bool, int]:
    """A title may say which row has the names. Ids differ from joint to joint too."""
    is_titled = any(cell.strip().lower() in ("name", "bodyparts") for cell in cells[:2])
    return is_titled, sum(bool(standard_name(joint)) for joint in joints)


def _is_unit(cell: str) -> bool:
    return cell.strip() == "-" or not is_missing(cell)


def _shifted(cells: list[str], points: list[Point], joints: list[str]) -> bool:
    """Spaces as separators lose the empty cells that would put X1 below its joint."""
    return (
        len(cells) > len(joints) and all(cells) and len(cells) < points[-1].columns["x"] and not points[0].columns["x"]
    )


def _joints_above(cells: list[str], points: list[Point]) -> list[str] | None:
    spread, last = [], ""
    for cell in cells + [""] * (points[-1].columns["y"] + 1):
        spread.append(last := cell.strip() or last)
    runs = [name for name, _ in groupby(filter(None, map(str.strip, cells)))]
    in_turn = runs[-len(points) :] if len(points) <= len(runs) <= len(points) + 2 else []
    spans = (cells[min(point.columns.values()) : max(point.columns.values()) + 1] for point in points)
    within = [next(filter(None, map(str.strip, span)), "") for span in spans]
    for joints in (within, [spread[point.columns["y"]] for point in points], in_turn):
        if len(set(joints) - {""}) == len(points):
            return joints
    return None


def _joints_over_rows(above: list[list[str]], points: list[Point]) -> list[tuple[list[str], list[str]]]:
    """Names that only several rows tell apart: an animal's and its part's, or a bone's and `Position` or `Rotation`."""
    columns = [point.columns["y"] for point in points]
    rows = ([cells[column].strip() for column in columns] for cells in above[::-1] if len(cells) > max(columns))
    telling = [row for row in rows if len(set(row)) > 1 and not any(map(is_number, row))]
    joints = ["_".join(parts) for parts in zip(*telling, strict=True)]
    return [(joints, above[0])] if len(set(joints)) == len(points) else []


def _unfolded(names: list[str], width: int) -> tuple[list[str], int]:
    """A row may list joint after joint, each with its name or number. It is read as a row for each."""
    starts = [i for i, name in enumerate(names) if JOINT_COLUMN.fullmatch("".join(words(name)))]
    if not starts:
        return names, 0
    again = [i for i in starts if names[i] == names[starts[0]]]
    end = again[1] if len(again) > 1 else len(names)
    size, fits = end - starts[0], width <= len(names) if len(again) > 1 else width > len(names)
    if fits and (width - starts[0]) % size == 0 and len(find_points(names[starts[0] : end])[0]) == 1:
        return names[:end], size
    return names, 0


def _fitted(
    names: list[str], rows: list[Row], widest: Row, packed: dict[int, int], separator: str, path: Path
) -> list[str]:
    """A name for each column. A last one that the header leaves out holds labels, if it cannot be a coordinate."""
    line, cells = widest
    width, place = used_width(cells), f"{path}, line {line}"
    if not names:
        if separator == "," and "." not in "".join(cells) and any(re.fullmatch(r"-0|0\d+", cell) for cell in cells[2:]):
            raise KinecueError(f"{place}: {COMMAS_TWICE}")
        return [""] * max(width, sorted(len(cells) for _, cells in rows)[len(rows) // 2])
    if width == len(names) + 1 and (len(names) - 1 in packed or not count_numbers(cells[width - 1])):
        return [*names, "label"]
    if width > len(names):
        line, cells = next(row for row in rows if used_width(row[1]) > len(names))
        raise too_wide(f"{path}, line {line}", cells, len(names), separator)
    return names


def _unpacked(names: list[str], packed: dict[int, int], cells: list[str]) -> list[str]:
    """A name for each number of the columns that hold points. `cells` is a full row."""
    triples = np.array([list(map(plain_number, unpack(cells[column]))) for column in packed if packed[column] == 3])
    scored = len(triples) and triples[:, 2].min() >= 0 and triples[:, 2].any() and are_pixels_and_scores(triples)
    axes = {2: "xy", 3: "xyc" if scored else "xyz", 4: "xyzw" if 3 in packed.values() else "xyzc"}
    ranks = {column: rank for rank, column in enumerate(packed)}
    spread = (
        [f"{name or ranks[column]}_{axis}" for axis in axes[packed[column]]] if column in packed else [name]
        for column, name in enumerate(names)
    )
    return [name for group in spread for name in group]
