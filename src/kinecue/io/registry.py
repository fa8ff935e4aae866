"""Which module reads which file. Adding a format is one module and one line here."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from kinecue.core.errors import KinecueError
from kinecue.io.kinecue_toml import tables_for

type Formats = dict[str, tuple[str | None, str]]
"""By the name for `--input-format`: a pattern for the end of the path, and `module:function`. The first fit wins.
A folder has None, and `folders.py` tells it. A tool's table has "", and an entry in `_SIGNATURES`."""

_TABLE = r"\.((csv|tsv|txt)(\.gz)?|parquet|xls[xm]?)"

# A recording's reader is `(path, options) -> Poses | Iterator[Poses]`.
RECORDINGS: Formats = {
    "utkinect": (r"/joints_s\d\d_e\d\d\.txt", "formats.benchmarks:read_utkinect"),
    "pku-mmd": (r"/\d{4}-[lmr]\.txt", "formats.benchmarks:read_pku_mmd"),
    "precog": (r"/seq\d+_\d+\.csv", "formats.benchmarks:read_precog"),
    "table": (_TABLE, "tables.reader:read"),
    "vicon": ("", "formats.mocap.vicon:read"),
    "qualisys": ("", "formats.mocap.qualisys:read"),
    "motive": ("", "formats.mocap.motive:read"),
    "deeplabcut-csv": ("", "formats.animals.deeplabcut_csv:read"),
    "envisionbox": ("", "formats.holistic.envisionbox:read"),
    "json": (r"\.(json|jsonl|ndjson)", "formats.json_poses:read"),
    "ntu": (r"\.skeleton", "formats.ntu:read"),
    "trc": (r"\.trc", "formats.mocap.trc:read"),
    "bvh": (r"\.bvh", "formats.mocap.bvh:read"),
    "c3d": (r"\.c3d", "formats.mocap.c3d:read"),
    "mvnx": (r"\.mvnx", "formats.mocap.xsens:read"),
    "hdf5": (r"\.(h5|hdf5|slp)", "formats.animals.reader:read"),
    "numpy": (r"\.np[yz]", "formats.numpy_arrays:read"),
    "video": (r"\.(mp4|mov|avi|mkv|webm|m4v|mpg|mpeg|wmv)", "formats.video:read"),
    "openpose": (None, "formats.json_poses:read_folder"),
    "numpy-frames": (None, "formats.numpy_arrays:read_folder"),
    "ultralytics": (None, "formats.ultralytics:read_folder"),
    "oad": (None, "formats.benchmarks:read_oad"),
}
# A reader of labels is `(path, options) -> Iterable[Label]`.
LABELS: Formats = {
    "oad-labels": (r"/label/label\.txt", "formats.benchmarks:read_oad_labels"),
    "utkinect-labels": (r"/actionlabel\.txt", "formats.benchmarks:read_utkinect_labels"),
    "pku-mmd-labels": (r"/\d{4}-[lmr]\.txt", "formats.benchmarks:read_pku_mmd_labels"),
    "table-labels": (_TABLE, "labels.table:read"),
    "datavyu": ("", "labels.tools.datavyu:read"),
    "simba-labels": ("", "formats.animals.simba:read_labels"),
    "json-labels": (r"\.(json|jsonl|ndjson)", "labels.tools.json_labels:read"),
    "elan": (r"\.eaf", "labels.tools.elan:read"),
    "cvat": (r"\.xml", "labels.tools.cvat:read"),
    "praat": (r"\.textgrid", "labels.tools.praat:read"),
    "subtitles": (r"\.(srt|vtt)", "labels.tools.subtitles:read"),
}
_VICON_BLOCKS = "trajectories|objects|devices|joints|model outputs|segments|events"
# In a table's first lines, in lower case: a word, which spares other files the search, and a pattern.
_SIGNATURES = {
    "qualisys": ("no_of_frames", r"(?m)^\W*no_of_frames\W+\d"),
    "motive": ("format version", r"(?m)^\W*format version\W.*frame rate"),
    "vicon": ("", rf'(?m)^[ "]*(({_VICON_BLOCKS})\W*?\n\W*[\d.]+\W*(hz\W*)?|gait cycle parameters\W*)$'),
    "deeplabcut-csv": ("scorer", r"(?m)^\W*scorer\W(.*\n){2,3}\W*coords\W"),
    "envisionbox": ("x_right_eye_outer", r"x_right_eye_outer\W.*x_right_eye\W.*x_right_eye_outer"),
    "datavyu": ("ordinal", r"[._]ordinal\W.*[._]onset\W"),
    "simba-labels": ("_p", r"\b(\w+)_x\W+\1_y\W+\1_p\b"),
}


class Stated(Protocol):
    """The reading options that choose a reader."""

    @property
    def input_format(self) -> str | None: ...
    @property
    def columns(self) -> str | None: ...
    @property
    def sheet(self) -> str | None: ...


def stated_format(path: Path) -> str | None:
    """What a table of `kinecue.toml` that names this file says it is."""
    stated = [table["input-format"] for named, _, table in tables_for(path) if named and "input-format" in table]
    return str(stated[-1]).lower() if stated else None


def format_of(path: Path, formats: Formats) -> str | None:
    """Which of `formats` a file is stated to be, or else is by its name. A folder is told by what is in it."""
    if stated := stated_format(path):
        return stated if stated in formats else None
    if path.is_dir():
        from kinecue.io.folders import folder_format

        return folder_format(path) if formats is RECORDINGS else None
    name = path.absolute().as_posix().lower()
    return next((kind for kind, (ending, _) in formats.items() if ending and re.search(ending + "$", name)), None)


def is_recording(path: Path) -> bool:
    return bool(format_of(path, RECORDINGS))


def tool_of(path: Path, formats: Formats, options: Stated) -> str | None:
    """Which of `formats` a table is by its first lines. A user who names the columns has the last word."""
    from kinecue.io.text.rows import column_map
    from kinecue.io.text.table_file import TableFile

    if {"joints", "each", "x"} & set(column_map(options.columns)) and formats is RECORDINGS:
        return None
    start = "\n".join(line[:1000] for line in TableFile(path, options.sheet).head().split("\n", 20)[:20]).lower()
    found = (kind for kind, (word, pattern) in _SIGNATURES.items() if word in start and re.search(pattern, start))
    return next((kind for kind in found if kind in formats), None)


def reader_of(path: Path, formats: Formats, options: Stated) -> Callable[..., Any]:
    """The `--input-format` counts if it is one of `formats`. A file of no known name is a table."""
    if not path.exists():
        raise KinecueError(f"{path}: there is no such file or folder.")
    table, stated = next(kind for kind in formats if "table" in kind), options.input_format
    kind = stated if stated in formats else format_of(path, formats) or table
    if path.is_dir() != (formats[kind][0] is None):
        raise KinecueError(f"{path}: it is not one {kind} {'file' if path.is_dir() else 'folder'}. Name one recording.")
    if kind == table != stated:
        kind = tool_of(path, formats, options) or table
    module, function = formats[kind][1].split(":")
    return getattr(import_module(f"kinecue.io.{module}"), function)
