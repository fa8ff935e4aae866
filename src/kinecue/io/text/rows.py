"""Text as rows of cells, for tables of poses and of labels alike, and the `--columns` map that names their columns."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.text.cells import count_numbers, is_number
from kinecue.io.text.files import listed

MAX_COLUMNS = 20_000
MAX_LINE_BYTES = 2**20
SAMPLE_LINES = 200
SMALL_BYTES = 2**22
"""Above this, Polars wins back the time that its import takes."""
COMMAS_TWICE = "Commas seem to be both decimal marks and separators. Save it with semicolons or with decimal points."
_HALVES = re.compile(r"\d+(?:[eE][-+]?\d+)? +-?\d+")
_SEPARATORS = "\t;|, "
_KEYS = "time frame body label joint x y z confidence joints each start end duration".split()  # noqa: SIM905

Row = tuple[int, list[str]]
"""A line number and its cells."""


def unix_lines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def find_separator(text: str) -> str:
    """The separator that leaves the most whole numbers in the longest lines. That holds with decimal commas too."""
    lines = sorted(text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES], key=len)[-6:]

    def merit(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line[:600]], delimiter=separator, skipinitialspace=True), []) for line in lines]
        rows = [cells for cells in rows if len(cells) > 1]
        return sum(_numbers_in(cells, separator) for cells in rows), len(rows)

    return max((separator for separator in _SEPARATORS if separator in text), key=merit, default=",")


def _numbers_in(cells: list[str], separator: str) -> int:
    # Splitting `0,5 1,5` at its commas leaves `5 1`, which is no point.
    counts = [count_numbers(cell) for cell in cells if separator != "," or not _HALVES.fullmatch(cell)]
    # Nor is the lone `1,2.5,4` that is left by splitting `Exercise 1,2.5,4` at its space.
    return sum(counts) if sum(count > 1 for count in counts) > 1 else counts.count(1)


def split_table(
    text: str, path: Path, find_header: Callable[[list[Row]], int | None]
) -> tuple[str, list[Row], int | None]:
    """The separator, rows and header of a table of few numbers, where a header tells the separator better than they."""
    likeliest = find_separator(text)
    start = "\n".join(text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES])
    for separator in dict.fromkeys([likeliest, ",", ";", "\t"]):
        if (header := find_header(list(split_rows(start, separator, path)))) is not None:
            return separator, _closed_rows(text, separator, path), header
    return likeliest, _closed_rows(text, likeliest, path), None


def _closed_rows(text: str, separator: str, path: Path) -> list[Row]:
    """A quoted cell may run over lines, but not over lines that look like rows."""
    rows = list(split_rows(text, separator, path))
    for line, cells in rows if '"' in text else ():
        inside = (later for cell in cells for later in cell.split("\n")[1:])
        if any(sum(map(is_number, later.split(separator))) > 1 for later in inside):
            raise KinecueError(
                f"{path}, line {line}: a quotation mark is left open, and takes in later rows. Close it."
            )
    return rows


def split_rows(text: str, separator: str, path: Path, first_line: int = 1) -> Iterator[Row]:
    """The rows that have anything in them."""
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise KinecueError(f"{path}, line {line}: it has {len(cells)} columns. The limit is {MAX_COLUMNS}.")
            if any(map(str.strip, cells)) and not (len(cells) == 1 and cells[0].startswith("```")):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise KinecueError(f"{path}, line {line}: {error}. Is a quotation mark left open?") from error


def used_width(cells: Sequence[str]) -> int:
    """The number of cells, but for empty ones at the end."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def too_wide(place: str, cells: Sequence[str], width: int, separator: str) -> KinecueError:
    numbers = list(filter(is_number, cells))
    split_numbers = separator == "," and len(numbers) > 2 and "." not in "".join(numbers)
    mend = (
        COMMAS_TWICE
        if split_numbers
        else "Give every column a name, and put quotation marks round text that holds the separator."
    )
    return KinecueError(f"{place}: the row has {used_width(cells)} cells, but the table has {width} columns. {mend}")


def column_map(spec: str | None) -> dict[str, str]:
    """`time=Stamp,body=2` as a dictionary."""
    pairs = [pair.partition("=") for pair in (spec or "").split(",") if pair.strip()]
    chosen = {key.strip().lower(): value.strip() for key, _, value in pairs}
    if not (set(chosen) <= set(_KEYS) and all(chosen.values())):
        raise KinecueError(f"--columns {spec}: give pairs like time=Stamp,body=2. The keys are {', '.join(_KEYS)}.")
    each = chosen.get("each", "xy")
    if not (re.fullmatch("[xyzc-]+", each) and each.count("x") == each.count("y") == 1):
        raise KinecueError(f"--columns each={each}: spell a joint's values with x, y, z, c and -, as in each=xyzc.")
    return chosen


def find_column(value: str, names: Sequence[str], path: Path) -> int | None:
    """The column that a name or a number from 1 stands for. None for `none`."""
    if value.isdecimal() and len(value) < 9 and 1 <= int(value) <= len(names):
        return int(value) - 1
    if squash(value) in (known := [squash(name) for name in names]):
        return known.index(squash(value))
    if value.lower() == "none":
        return None
    have = listed(filter(None, names), 12) or f"{len(names)} columns without names"
    raise KinecueError(f"{path}: --columns names {value!r}, which is not a column. It has {have}.")
