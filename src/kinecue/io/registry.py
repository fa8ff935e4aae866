"""Which module reads which file. Adding a format is one module and one line here."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io.kinecue_toml import tables_for

type Formats = dict[str, tuple[str | None, str]]
"""By the name for `--input-format`: a pattern for the end of the path, and `module:function`. The first fit wins."""

# A recording's reader is `(path, options) -> Poses | Iterator[Poses]`.
RECORDINGS: Formats = {
    "utkinect": (r"/joints_s\d\d_e\d\d\.txt", "formats.benchmarks:read_utkinect"),
    "pku-mmd": (r"/\d{4}-[lmr]\.txt", "formats.benchmarks:read_pku_mmd"),
    "precog": (r"/seq\d+_\d+\.csv", "formats.benchmarks:read_precog"),
    "table": (r"\.(csv|tsv|txt)", "tables.reader:read"),
    "json": (r"\.(json|jsonl|ndjson)", "formats.json_poses:read"),
    "ntu": (r"\.skeleton", "formats.ntu:read"),
    "trc": (r"\.trc", "formats.trc:read"),
    "bvh": (r"\.bvh", "formats.bvh:read"),
    "c3d": (r"\.c3d", "formats.c3d:read"),
    "numpy": (r"\.np[yz]", "formats.numpy_arrays:read"),
    "video": (r"\.(mp4|mov|avi|mkv|webm|m4v|mpg|mpeg|wmv)", "formats.video:read"),
    "openpose": (None, "formats.json_poses:read_folder"),
    "oad": (None, "formats.benchmarks:read_oad"),
}
# A reader of labels is `(path, options) -> Iterable[Label]`.
LABELS: Formats = {
    "oad-labels": (r"/label/label\.txt", "formats.benchmarks:read_oad_labels"),
    "utkinect-labels": (r"/actionlabel\.txt", "formats.benchmarks:read_utkinect_labels"),
    "pku-mmd-labels": (r"/\d{4}-[lmr]\.txt", "formats.benchmarks:read_pku_mmd_labels"),
    "table-labels": (r"\.(csv|tsv|txt)", "labels.table:read"),
    "json-labels": (r"\.(json|jsonl|ndjson)", "labels.json_labels:read"),
    "elan": (r"\.eaf", "labels.elan:read"),
}


def stated_format(path: Path) -> str | None:
    """What a table of `kinecue.toml` that names this file says it is."""
    stated = [table["input-format"] for named, _, table in tables_for(path) if named and "input-format" in table]
    return str(stated[-1]).lower() if stated else None


def format_of(path: Path, formats: Formats) -> str | None:
    """Which of `formats` a file is stated to be, or else is by its name. A folder is told by what is in it."""
    if stated := stated_format(path):
        return stated if stated in formats else None
    if path.is_dir():
        return _folder_format(path) if formats is RECORDINGS else None
    name = path.absolute().as_posix().lower()
    return next((kind for kind, (ending, _) in formats.items() if ending and re.search(ending + "$", name)), None)


def _folder_format(folder: Path) -> str | None:
    if next((folder / "skeleton").glob("*.txt"), folder / "-").stem.isdigit():
        return "oad"
    if files := frame_files(folder):
        with files[0][2].open("rb") as file:
            start = file.read(2**20)
        # take1.json and take2.json are numbered too, but each holds many frames.
        if len(re.findall(rb'(?i)"people"', start)) == 1 and not re.search(rb'(?i)"frames"|^[^{]*\[', start):
            return "openpose"
    return None


def frame_files(folder: Path) -> list[tuple[str, int, Path]]:
    """The JSON files of a folder that are numbered, as `(the rest of the name, number, path)`, in order."""
    names = (re.fullmatch(r"(?i)(?!\.)(.*?)(\d{1,15})(_keypoints)?\.json", file.name) for file in folder.iterdir())
    return sorted((name[1], int(name[2]), folder / name[0]) for name in names if name)


def is_recording(path: Path) -> bool:
    return bool(format_of(path, RECORDINGS))


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xls", ".ods")


def reader_of(path: Path, formats: Formats, stated: str | None) -> Callable[..., Any]:
    """`stated` is the `--input-format`. It counts if it is one of `formats`. A file of no known name is a table."""
    if not path.exists():
        raise KinecueError(f"{path}: there is no such file or folder.")
    if is_spreadsheet(path):
        raise KinecueError(f'{path}: spreadsheets are not read. Save the sheet as "CSV UTF-8".')
    kind = stated if stated in formats else format_of(path, formats) or next(k for k in formats if "table" in k)
    if path.is_dir() != (formats[kind][0] is None):
        raise KinecueError(f"{path}: it is not one {kind} {'file' if path.is_dir() else 'folder'}. Name one recording.")
    module, function = formats[kind][1].split(":")
    return getattr(import_module(f"kinecue.io.{module}"), function)
