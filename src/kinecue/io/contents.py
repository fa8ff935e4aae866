"""Whether a file holds a recording or labels. Both come as CSV, text and JSON, so its beginning has to tell."""

import re
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.options import ReadOptions
from kinecue.io.registry import LABELS, RECORDINGS, format_of, is_recording, stated_format, tool_of
from kinecue.io.text.cells import count_numbers, is_clock, is_number
from kinecue.io.text.files import bare_stem
from kinecue.io.text.rows import column_map, split_table, used_width
from kinecue.io.text.table_file import CONTAINERS, TableFile

_TABLES = (".csv", ".tsv", ".txt", *CONTAINERS)
_JSON = (".json", ".jsonl", ".ndjson")
_JSON_POSES = re.compile(rb'(?i)"(\w{0,30}(keypoints|landmarks|joints)\w{0,30}|joint_positions|\w+_x)"\s*:\s*[-\[{\d]')
_JSON_LABELS = re.compile(
    rb'(?i)"(timelinelabels|was_cancelled|anchor_id|total_annotations|(start|begin|onset)\w*)"\s*:|"segment"\s*:\s*\['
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
    if named and options.input_format and not bare_stem(path).lower().endswith(".labels"):
        return options.input_format in LABELS
    if not format_of(path, LABELS):
        return False
    if path.suffix.lower() == ".xml" and not (named or stated_format(path)):  # Cameras leave XML beside videos.
        return b"<annotations" in _start(path)
    if not is_recording(path) or re.search(r"\.labels$|^(action)?labels?$", bare_stem(path).lower()):
        return True
    try:
        if path.suffix.lower() in _JSON:
            return not _JSON_POSES.search(start := _start(path)) and bool(_JSON_LABELS.search(start))
        return _is_label_table(path, options.at(path))
    except KinecueError, OSError:
        return False


def _is_label_table(path: Path, options: ReadOptions) -> bool:
    text = TableFile(path, options.sheet).head()
    if re.match(r"(?i)time,(body,)?\w+_x,\w+_y", text):
        return False
    if tool_of(path, RECORDINGS, options):
        return False
    if tool_of(path, LABELS, options) == "datavyu":
        return True
    from kinecue.io.labels import columns, one_hot
    from kinecue.io.tables.header import find_header

    separator, rows, header = split_table(text, path, columns.find_header)
    if "start" in column_map(options.columns) and rows and find_header(rows) is None:
        return max(used_width(cells) for _, cells in rows) < 20
    if not rows or find_header(rows) is not None:
        return False
    if one_hot.find_header(rows) is not None:
        return True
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


def holds_something_else(path: Path, options: ReadOptions) -> bool:
    """Whether a file in a folder is neither poses nor labels. Workbooks and HDF5 hold all sorts of things."""
    if stated_format(path):
        return False
    if format_of(path, RECORDINGS) == "hdf5":
        from kinecue.io.formats.animals.reader import is_of_another_tool

        return is_of_another_tool(path)
    if path.suffix.lower() not in CONTAINERS or path.suffix.lower() == ".gz":
        return False
    from kinecue.io.tables.columns import make_plan
    from kinecue.io.tables.header import find_shape

    try:
        if not tool_of(path, RECORDINGS, options := options.at(path)):
            make_plan(find_shape(TableFile(path, options.sheet)), path, options)
    except KinecueError as error:
        return getattr(error, "option", None) != "sheet"
    return False


def text_fault(path: Path, options: ReadOptions) -> str | None:
    """Why a table cannot be read at all, which hides what it holds."""
    try:
        if path.is_file() and path.suffix.lower() in (*_TABLES, ".ods"):
            TableFile(path, options.at(path).sheet).head()
    except KinecueError as error:
        return str(error)
    return None


def has_behaviour_columns(path: Path, options: ReadOptions) -> bool:
    """Whether a recording is its own file of labels, as SimBA's are."""
    try:
        if format_of(path, LABELS) != "table-labels" or tool_of(path, LABELS, options.at(path)) != "simba-labels":
            return False
        from kinecue.io.formats.animals.simba import behaviours

        return bool(behaviours(path, options.at(path)))
    except KinecueError:
        return False


def has_label_column(path: Path, options: ReadOptions) -> bool:
    """Whether a recording labels its own frames."""
    from kinecue.io.tables.reader import has_labels

    try:
        if path.suffix.lower() in _JSON:
            return bool(re.search(rb'(?i)"(label|action|gesture|activity)"\s*:', _start(path)))
        return path.suffix.lower() in _TABLES and has_labels(path, options.at(path))
    except KinecueError, OSError:
        return False
