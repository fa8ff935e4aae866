"""Which module reads which file. Adding a format is one module and one line here."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError

# Each is `(a pattern for the end of the path, module:function)`, and the first that fits wins.
# A recording's reader is `(path, options) -> Poses | Iterator[Poses] | Recording`.
RECORDINGS = (
    (r"/joints_s\d\d_e\d\d\.txt", "datasets.utkinect:read"),
    (r"/\d{4}-[lmr]\.txt", "datasets.pku_mmd:read"),
    (r"/seq\d+_\d+\.csv", "datasets.precog:read"),
    (r"\.(csv|tsv|txt)", "table:read"),
    (r"\.(mp4|mov|avi|mkv|webm|m4v|mpg|mpeg|wmv)", "video:read"),
)
# A reader of labels is `(path, options) -> list[Label]`.
LABELS = (
    (r"/label/label\.txt", "datasets.oad:read_labels"),
    (r"/actionlabel\.txt", "datasets.utkinect:read_labels"),
    (r"/\d{4}-[lmr]\.txt", "datasets.pku_mmd:read_labels"),
    (r"\.(csv|tsv|txt)", "label_table:read"),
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
        return "datasets.oad:read"
    return None


def is_recording(path: Path) -> bool:
    return bool(folder_format(path) if path.is_dir() else _match(path, RECORDINGS))


def is_labels(path: Path) -> bool:
    return bool(_match(path, LABELS))


def recording_reader(path: Path) -> Callable[..., Any]:
    if not path.exists():
        raise KinecueError(f"{path}: there is no such file or folder.")
    reader = folder_format(path) if path.is_dir() else _match(path, RECORDINGS) or "table:read"
    if not reader:
        raise KinecueError(f"{path}: this folder is not one recording. Name a recording in it.")
    return _load(reader)


def label_reader(path: Path) -> Callable[..., Any]:
    return _load(_match(path, LABELS) or "label_table:read")
