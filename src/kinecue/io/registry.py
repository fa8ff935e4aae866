"""Which module reads which file. Adding a format is one module and one line here."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError

_TABLE, _LABEL_TABLE = "formats.kinecue_csv:read", "labels.table:read"
# Each is `(a pattern for the end of the path, module:function)`, and the first that fits wins.
# A recording's reader is `(path, options) -> Poses | Iterator[Poses]`.
RECORDINGS = (
    (r"/joints_s\d\d_e\d\d\.txt", "benchmarks.utkinect:read"),
    (r"/\d{4}-[lmr]\.txt", "benchmarks.pku_mmd:read"),
    (r"/seq\d+_\d+\.csv", "benchmarks.precog:read"),
    (r"\.(csv|tsv|txt)", _TABLE),
    (r"\.(json|jsonl|ndjson)", "formats.json_poses:read"),
    (r"\.skeleton", "formats.ntu:read"),
    (r"\.trc", "formats.trc:read"),
    (r"\.bvh", "formats.bvh:read"),
    (r"\.c3d", "formats.c3d:read"),
    (r"\.np[yz]", "formats.numpy_arrays:read"),
    (r"\.(mp4|mov|avi|mkv|webm|m4v|mpg|mpeg|wmv)", "formats.video:read"),
)
# A reader of labels is `(path, options) -> list[Label]`.
LABELS = (
    (r"/label/label\.txt", "benchmarks.oad:read_labels"),
    (r"/actionlabel\.txt", "benchmarks.utkinect:read_labels"),
    (r"/\d{4}-[lmr]\.txt", "benchmarks.pku_mmd:read_labels"),
    (r"\.(csv|tsv|txt)", _LABEL_TABLE),
    (r"\.eaf", "labels.elan:read"),
    (r"\.(json|jsonl|ndjson)", "labels.json_labels:read"),
)


def _match(path: Path, formats: tuple[tuple[str, str], ...]) -> str | None:
    name = path.absolute().as_posix().lower()
    return next((reader for pattern, reader in formats if re.search(pattern + "$", name)), None)


def _load(reader: str) -> Callable[..., Any]:
    module, function = reader.split(":")
    return getattr(import_module(f"kinecue.io.{module}"), function)


def folder_format(folder: Path) -> str | None:
    """The reader of a folder that is one recording, with a file for each frame."""
    if (folder / "skeleton").is_dir() and next((folder / "skeleton").glob("*.txt"), folder / "-").stem.isdigit():
        return "benchmarks.oad:read"
    if files := frame_files(folder):
        with files[0][2].open("rb") as file:
            start = file.read(2**20)
        # take1.json and take2.json are numbered too, but each holds many frames.
        if len(re.findall(rb'(?i)"people"', start)) == 1 and not re.search(rb'(?i)"frames"|^[^{]*\[', start):
            return "formats.json_poses:read_folder"
    return None


def frame_files(folder: Path) -> list[tuple[str, int, Path]]:
    """The JSON files of a folder that are numbered, as `(the rest of the name, number, path)`, in order."""
    names = (re.fullmatch(r"(?i)(?!\.)(.*?)(\d{1,15})(_keypoints)?\.json", file.name) for file in folder.iterdir())
    return sorted((name[1], int(name[2]), folder / name[0]) for name in names if name)


def is_recording(path: Path) -> bool:
    return bool(folder_format(path) if path.is_dir() else _match(path, RECORDINGS))


def is_labels(path: Path) -> bool:
    return bool(_match(path, LABELS))


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xls", ".ods")


def refuse_spreadsheet(path: Path) -> None:
    if is_spreadsheet(path):
        raise KinecueError(f'{path}: spreadsheets are not read. Save the sheet as "CSV UTF-8".')


def recording_reader(path: Path) -> Callable[..., Any]:
    if not path.exists():
        raise KinecueError(f"{path}: there is no such file or folder.")
    reader = folder_format(path) if path.is_dir() else _match(path, RECORDINGS) or _TABLE
    if not reader:
        raise KinecueError(f"{path}: this folder is not one recording. Name a recording in it.")
    refuse_spreadsheet(path)
    return _load(reader)


def label_reader(path: Path) -> Callable[..., Any]:
    refuse_spreadsheet(path)
    return _load(_match(path, LABELS) or _LABEL_TABLE)
