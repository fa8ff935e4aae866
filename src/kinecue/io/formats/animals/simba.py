"""The labels in SimBA's tables. After the poses and the features, it adds a column of 0 and 1 for each behaviour."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.labels.label import Label
from kinecue.io.labels.one_hot import from_rows, is_flag
from kinecue.io.options import ReadOptions
from kinecue.io.text.files import decode
from kinecue.io.text.rows import Row, column_map, find_separator, split_rows
from kinecue.io.text.table_file import TableFile

_FEATURE = re.compile(r"(?i).*_[xyp]|low_prob_detections.*|.*\b(in zone|facing)|.*_(rank|deviation)|.*(mean|sum)_\d.*")
"""Features that may well be 0 or 1 throughout."""


def _from_header(text: str, path: Path) -> Iterator[Row]:
    rows = split_rows(text, find_separator(text), path)
    rows = dropwhile(lambda row: not any(cell.strip().lower().endswith("_p") for cell in row[1]), rows)
    yield next(rows, (1, []))
    yield from rows


def behaviours(path: Path, options: ReadOptions) -> list[int]:
    """The columns of behaviours. One with a `Probability_` column beside it is a classifier's guess, and no label."""
    text = TableFile(path, options.sheet).head()
    names, *rows = (cells for _, cells in _from_header(text, path))
    keys = [squash(name) for name in names]

    def is_behaviour(column: int) -> bool:
        flags = all(column < len(cells) and is_flag(cells[column]) for cells in rows[:-1] or rows)
        return flags and bool(keys[column]) and not _FEATURE.fullmatch(names[column].strip())

    if chosen := column_map(options.columns).get("label"):
        return [column for column, key in enumerate(keys) if key == squash(chosen) and is_behaviour(column)]
    last = takewhile(is_behaviour, [column for column, key in enumerate(keys) if key][::-1])
    return sorted(column for column in last if rows and f"probability{keys[column]}" not in keys)


def read_labels(path: Path, options: ReadOptions) -> list[Label]:
    if not (columns := behaviours(path, options)):
        raise KinecueError(f"{path}: it ends in no columns of 0 and 1, as the tables in SimBA's targets_inserted do.")
    text = decode(TableFile(path, options.sheet).content(), path)
    rows = _from_header(text, path)
    # The poses count their rows, whatever the first column says.
    flags = [(line, [cells[column] for column in columns if column < len(cells)]) for line, cells in rows]
    return from_rows(flags, 0, ",", path, options)
