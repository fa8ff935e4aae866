"""The labels of a project's takes, which several tabs, the recorder and other programs may all be changing.

Nobody saves a whole list. A change says which labels go and which come, and is applied to the file as it is by then,
so it cannot undo someone else's work, and sending it twice does no harm.
"""

import math
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import BACKGROUND, Segment
from kinecue.io import read_labels, write_labels
from kinecue.studio.project import Project, file_errors

LONGEST_NAME = 100

_changing = threading.Lock()


def gesture_name(name: object) -> str:
    """A name as the labels file will give it back."""
    text = " ".join(name.split()) if isinstance(name, str) else ""
    if not 0 < len(text) <= LONGEST_NAME or not text.isprintable():
        raise KinecueError(f"a gesture needs a name of 1 to {LONGEST_NAME} printable characters.")
    if text.casefold() == BACKGROUND:
        raise KinecueError("'background' cannot name a gesture: it is whatever time has no label.")
    return text


def from_page(labels: Any) -> list[Segment]:
    if not isinstance(labels, list):
        raise KinecueError("labels come as a list.")
    return list(map(_from_page, labels))


def _from_page(fields: Any) -> Segment:
    try:
        start, end = float(fields["start"]), float(fields["end"])
        label, body = fields["label"], fields.get("body", "")
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        raise KinecueError("a label has a `label`, a `start` and an `end`.") from error
    if not (
        isinstance(label, str) and isinstance(body, str) and body.isprintable() and -math.inf < start <= end < math.inf
    ):
        raise KinecueError(f"a label cannot run from {start:g} to {end:g}, and its name and body are text.")
    return _as_saved(Segment(start, end, label, body))


def to_page(segments: Iterable[Segment] | None) -> dict[str, Any]:
    shown = [{"label": each.label, "start": each.start, "end": each.end, "body": each.body} for each in segments or ()]
    return {"labels": None if segments is None else shown}


def load(project: Project, take: Path) -> tuple[Segment, ...] | None:
    """None if the take has no labels file, and so is left out of training."""
    path = project.labels(take)
    return _read(path) if path.exists() else None


def counts(project: Project, take: Path) -> dict[str, int] | None:
    """Labels by gesture. The page asks every few seconds, so a file is read again only once it has changed."""
    path = project.labels(take)
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return _counts(path, (status.st_ino, status.st_mtime_ns, status.st_size))


def change(
    project: Project, take: Path, add: Iterable[Segment] = (), remove: Iterable[Segment] = (), background: bool = False
) -> tuple[Segment, ...] | None:
    """Apply a change, and return all the labels. A file that cannot be read is left alone.

    An empty file teaches that the whole take is background, so one is left only if `background` asks for that.
    """
    path = project.labels(take)
    added = {_as_saved(replace(segment, label=gesture_name(segment.label))) for segment in add}
    with _changing, file_errors(path):
        before = load(project, take)
        after = sorted((set(before or ()) - set(remove)) | added)
        if before is not None and not _is_all_there_is(before, path):
            project.keep_copy(path)
        if after or background:
            _write(after, path)
        else:
            path.unlink(missing_ok=True)
        return load(project, take)


def _as_saved(segment: Segment) -> Segment:
    """Equal labels compare equal, before and after a trip through the file."""
    return Segment(round(segment.start, 9), round(segment.end, 9), segment.label, segment.body)


def _read(path: Path) -> tuple[Segment, ...]:
    return tuple(map(_as_saved, read_labels(path)))


def _write(segments: Sequence[Segment], path: Path) -> None:
    write_labels(segments, path, body=any(segment.body for segment in segments))


@lru_cache(maxsize=4096)
def _counts(path: Path, version: object) -> dict[str, int]:
    return Counter(segment.label for segment in _read(path))


def _is_all_there_is(segments: Sequence[Segment], path: Path) -> bool:
    """False for a file from another program, which may hold notes or columns that saving it again would drop."""
    with TemporaryDirectory() as folder:
        _write(segments, ours := Path(folder, path.name))
        return ours.read_bytes() == path.read_bytes()
