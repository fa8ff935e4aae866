"""Finding recordings, and the takes that they make with their labels, in the files and folders that a user names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.io.labels.recording_names import folded
from kinecue.io.options import NOTHING_STATED, ReadOptions
from kinecue.io.registry import LABELS, format_of, is_recording
from kinecue.io.text.files import bare_stem, listed, readable

if TYPE_CHECKING:
    from kinecue.takes.source import TakeSource

Paths = StrPath | Sequence[StrPath]
_SIDE_FILE = re.compile(
    r"^(subjects\.csv|(licen[cs]e|readme)(\.\w+)?|actionlabel\.txt|cross[-_](subject|view).*|__macosx|~\$.*|\..*)$"
    r"|\.(toml|onnx|html|md|pfsx)$|^(thumbs\.db|desktop\.ini)$"
)
"""What is no take, and need not be mentioned."""
_LABELS_FILE = re.compile(r"\.labels\.\w+(\.gz)?$|\.(eaf|textgrid|srt|vtt)$")


def _each(paths: Paths) -> Iterator[Path]:
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise KinecueError(f"{path}: there is no such file or folder.")
        yield path


def natural(path: Path) -> list[str | int]:
    """A sort key that puts `take2` before `take10`."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", path.name))]


def _walk(path: Path, options: ReadOptions, passed: list[Path], above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The recordings in or at `path`. The other files of a folder are added to `passed`."""
    with readable(path):
        if not path.is_dir() or is_recording(path):
            name = path.name.lower()
            yield from [path] if path.is_dir() or not (_SIDE_FILE.search(name) or _LABELS_FILE.search(name)) else []
            return
        children = sorted((child for child in path.iterdir() if not _SIDE_FILE.search(child.name.lower())), key=natural)
    from kinecue.io.contents import holds_labels, holds_something_else

    above |= {path.resolve()}  # A link may lead back up.
    for child in children:
        if child.is_dir():
            yield from _walk(child, options, passed, above) if child.resolve() not in above else ()
        elif is_recording(child) and not (holds_labels(child, options) or holds_something_else(child, options)):
            yield child
        else:
            passed.append(child)


def _mention(passed: list[Path], what: str) -> None:
    if passed:
        warn(
            f"{listed(map(str, passed), 20)}: passed over, as {what}. To have one read, state its input-format in "
            "kinecue.toml."
        )


def _nothing(paths: Paths, passed: list[Path]) -> KinecueError:
    seen = f" Passed over: {listed(file.name for file in passed)}." * bool(passed)
    return KinecueError(f"{', '.join(map(str, _each(paths)))}: there is no recording here.{seen}")


def find_recordings(paths: Paths, options: ReadOptions = NOTHING_STATED) -> list[Path]:
    """The recordings among `paths` and in their folders. Other files are named in a warning, unless they are labels."""
    passed: list[Path] = []
    found = list(dict.fromkeys(recording for path in _each(paths) for recording in _walk(path, options, passed)))
    if not found:
        raise _nothing(paths, passed)
    if passed:
        from kinecue.takes.pairing import labelled_name

        names = {folded(name) for path in found for name in (bare_stem(path), path.name)}
        labels = (file for file in passed if format_of(file, LABELS))
        known = {file for file in labels if labelled_name(file) in names or _LABELS_FILE.search(file.name.lower())}
        _mention([file for file in passed if file not in known], "no recording")
    return found


def find_takes(paths: Paths, split: str = "train", options: ReadOptions = NOTHING_STATED) -> list[TakeSource]:
    """The labelled recordings among `paths`, not yet read. A benchmark's root folder gives those of its `split`."""
    from kinecue.io.contents import holds_labels
    from kinecue.takes.benchmarks import benchmark_takes
    from kinecue.takes.pairing import Pairing

    pairing, sources, loose, passed = Pairing(options), list["TakeSource"](), list[Path](), list[Path]()
    for path in _each(paths):
        if path.is_dir() and (found := benchmark_takes(path, split, options)):
            sources += map(pairing.edited, found)
        elif (path / "train").is_dir() and (path / "test").is_dir():
            loose += _walk(path / split, options, passed)
            splits = frozenset((path / name).resolve() for name in ("train", "test"))
            if beside := list(_walk(path, options, [], splits)):
                warn(f"{listed(map(str, beside))}: in neither train/ nor test/, so left out.")
        elif not holds_labels(path, options, named=True):
            loose += _walk(path, options, passed)
    if not (sources or loose):
        raise _nothing(paths, passed)
    sources += pairing.takes(list(dict.fromkeys(loose)), required=not sources)
    used = {source.labels.resolve() for source in sources if isinstance(source.labels, Path)}
    _mention([file for file in passed if file.resolve() not in used], "neither a recording nor the labels of one")
    return sources


def load_takes(
    paths: Paths, split: str = "train", options: ReadOptions = NOTHING_STATED, pairs: bool = False
) -> list[Take]:
    return [source.load(pairs) for source in find_takes(paths, split, options)]
