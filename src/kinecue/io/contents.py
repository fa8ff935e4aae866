"""Whether a file holds a recording or labels. Both come as CSV, text and JSON, so its beginning has to tell."""

import re
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.options import ReadOptions
from kinecue.io.registry import LABELS, format_of, is_recording, reader_of
from kinecue.io.text.cells import count_numbers, is_clock, is_number
from kinecue.io.text.files import readable
from kinecue.io.text.rows import column_map, head, split_table, used_width

_TABLES = (".csv", ".tsv", ".txt")
_JSON = (".json", ".jsonl", ".ndjson")
_JSON_POSES = re.compile(rb'(?i)"(\w{0,30}(keypoints|landmarks|joints)\w{0,30}|joint_positions|\w+_x)"\s*:\s*[-\[{\d]')
_JSON_LABELS = re.compile(
    rb'(?i)"(timelinelabels|was_cancelled|anchor_id|total_annotations|(start|begin|onset)\w*)"\s*:'
)


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(2**18)


def holds_labels(path: Path, options: ReadOptions, *, named: bool = False) -> bool:
    """A file too damaged to tell is taken for a recording, whose reader will say what is wrong.

    `named`: the user has named this very file. In a folder, a format of recordings says nothing about labels.
    """
    if not path.is_file():
        return False
    if named and options.input_format and not path.stem.lower().endswith(".labels"):
        return options.input_format in LABELS
    if not format_of(path, LABELS):
        return False
    if not is_recording(path) or re.search(r"\.labels$|^(action)?labels?$", path.stem.lower()):
        return True
    try:
        if path.suffix.lower() in _JSON:
            return not _JSON_POSES.search(start := _start(path)) and bool(_JSON_LABELS.search(start))
        return _is_label_table(path, options.at(path))
    except KinecueError, OSError:
        return False


def _is_label_table(path: Path, options: ReadOptions) -> bool:
    text = head(path)
    if re.match(r"(?i)time,(body,)?\w+_x,\w+_y", text):
        return False
    from kinecue.io.labels import columns
    from kinecue.io.tables.header import find_header

    separator, rows, header = split_table(text, path, columns.find_header)
    if "start" in column_map(options.columns) and rows and find_header(rows) is None:
        return max(used_width(cells) for _, cells in rows) < 20
    if not rows or find_header(rows) is not None:
        return False
    numbers = max(sum(is_number(cell) or is_clock(cell) for cell in cells) for _, cells in rows)
    if max(sum(count_numbers(cell) > 1 for cell in cells) for _, cells in rows) > 2:
        return False
    if header is not None:
        return numbers < 30
    if format_of(path, LABELS) == "pku-mmd-labels":  # A take's labels have the same name as the take.
        return separator == "," and numbers == 4
    # Without a header, only Audacity's numbered labels and ELAN's export have more numbers than a start and an end.
    cells = max((cells for _, cells in rows), key=used_width)
    is_points = numbers > 2 and is_number(cells[0]) and (separator != "\t" or used_width(cells) > 3)
    return 2 <= numbers < 12 and not is_points and not {"x", "joints"} & set(column_map(options.columns))


def text_fault(path: Path) -> str | None:
    """Why a table cannot be read at all, which hides what it holds."""
    try:
        reader_of(path, LABELS, None)
        with readable(path):
            if path.suffix.lower() in _TABLES:
                head(path)
    except KinecueError as error:
        return str(error) if path.is_file() else None
    return None


def has_label_column(path: Path, options: ReadOptions) -> bool:
    """Whether a recording labels its own frames."""
    from kinecue.io.tables.reader import has_labels

    try:
        if path.suffix.lower() in _JSON:
            return bool(re.search(rb'(?i)"(label|action|gesture|activity)"\s*:', _start(path)))
        return path.suffix.lower() in _TABLES and has_labels(path, options.at(path))
    except KinecueError, OSError:
        return False
