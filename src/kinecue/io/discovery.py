"""Finding recordings, and the labels that belong to them, in the files and folders that a user names."""

import os
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.io.registry import folder_format, is_recording

Paths = StrPath | Sequence[StrPath]


def _each(paths: Paths) -> Iterator[Path]:
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise KinecueError(f"{path}: there is no such file or folder.")
        yield path


def natural(path: Path) -> list[str | int]:
    """A sort key that puts `take2` before `take10`."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.name))]


def _is_side_file(path: Path) -> bool:
    return bool(re.search(r"\.labels\.\w+$|^(subjects\.csv|licen[cs]e|readme|actionlabel|\.)", path.name.lower()))


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir() or folder_format(path):
        yield path
        return
    for child in sorted(path.iterdir(), key=natural):
        if not _is_side_file(child) and child.name != "label" and (child.is_dir() or is_recording(child)):
            yield from _walk(child)


def find_recordings(paths: Paths) -> list[Path]:
    """The recordings among `paths` and in their folders. Files of labels and subjects are skipped."""
    found = [recording for path in _each(paths) for recording in _walk(path) if not _is_side_file(recording)]
    if not found:
        raise KinecueError(f"{', '.join(map(str, _each(paths)))}: there is no recording here.")
    return list(dict.fromkeys(found))


def find_takes(paths: Paths, split: str = "train", **options: Any) -> list[Any]:
    from kinecue.io.datasets import BENCHMARKS, pku_mmd, utkinect
    from kinecue.io.options import Options
    from kinecue.io.takes import TakeSource

    given, sources = Options.of(**options), []
    for path in _each(paths):
        modules = (import_module(f"kinecue.io.datasets.{name}") for name in BENCHMARKS if path.is_dir())
        if found := next(filter(None, (module.takes(path, split, given) for module in modules)), None):
            sources += found
            continue
        if (path / "train").is_dir() and (path / "test").is_dir():
            path = path / split
        for recording in find_recordings(path):
            labels = recording / "label" / "label.txt" if recording.is_dir() else recording.with_suffix(".labels.csv")
            if source := utkinect.source(recording, given) or pku_mmd.source(recording, given):
                sources.append(source)
            elif labels.exists() or recording.name.startswith("Seq"):
                sources.append(TakeSource(recording, labels if labels.exists() else None, given))
            else:
                warn(f"{recording}: it has no labels file, and is left out.")
    if not sources:
        raise KinecueError("there are no labels.")
    return sources


def load_takes(paths: Paths, split: str = "train", **options: Any) -> list[Take]:
    return [source.load() for source in find_takes(paths, split, **options)]
