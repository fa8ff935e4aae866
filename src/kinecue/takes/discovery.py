"""Finding recordings, and the takes that they make with their labels, in the files and folders that a user names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.io.options import NOTHING_STATED, ReadOptions
from kinecue.io.registry import is_recording
from kinecue.io.text.files import readable

if TYPE_CHECKING:
    from kinecue.takes.source import TakeSource

Paths = StrPath | Sequence[StrPath]
_SIDE_FILE = re.compile(
    r"\.labels\.\w+$|\.eaf$|^(subjects\.csv|licen[cs]e|readme|actionlabel|cross[-_](subject|view)|__macosx|~\$|\.)"
)


def _each(paths: Paths) -> Iterator[Path]:
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise KinecueError(f"{path}: there is no such file or folder.")
        yield path


def natural(path: Path) -> list[str | int]:
    """A sort key that puts `take2` before `take10`."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.name))]


def _walk(path: Path, options: ReadOptions, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    with readable(path):
        if not path.is_dir() or is_recording(path):
            yield from [path] if path.is_dir() or not _SIDE_FILE.search(path.name.lower()) else []
            return
        children = sorted(path.iterdir(), key=natural)
    from kinecue.io.contents import holds_labels

    above |= {path.resolve()}  # A link may lead back up.
    for child in children:
        wanted = child.resolve() not in above if child.is_dir() else is_recording(child)
        if wanted and not _SIDE_FILE.search(child.name.lower()) and not holds_labels(child, options):
            yield from _walk(child, options, above)


def find_recordings(paths: Paths, options: ReadOptions = NOTHING_STATED) -> list[Path]:
    """The recordings among `paths` and in their folders. Files of labels and subjects are skipped."""
    found = [recording for path in _each(paths) for recording in _walk(path, options)]
    if not found:
        raise KinecueError(f"{', '.join(map(str, _each(paths)))}: there is no recording here.")
    return list(dict.fromkeys(found))


def find_takes(paths: Paths, split: str = "train", options: ReadOptions = NOTHING_STATED) -> list[TakeSource]:
    """The labelled recordings among `paths`, not yet read. A benchmark's root folder gives those of its `split`."""
    from kinecue.io.contents import holds_labels
    from kinecue.takes.benchmarks import benchmark_takes
    from kinecue.takes.pairing import Pairing

    sources, loose = [], list[Path]()
    for path in _each(paths):
        if path.is_dir() and (found := benchmark_takes(path, split, options)):
            sources += found
        elif not holds_labels(path, options, named=True):
            loose += _walk(path / split if (path / "train").is_dir() and (path / "test").is_dir() else path, options)
    if not (sources or loose):
        raise KinecueError(f"{', '.join(map(str, _each(paths)))}: there is no recording here.")
    return sources + Pairing(options).takes(list(dict.fromkeys(loose)), required=not sources)


def load_takes(paths: Paths, split: str = "train", options: ReadOptions = NOTHING_STATED) -> list[Take]:
    return [source.load() for source in find_takes(paths, split, options)]
