"""The labels of a project's takes, which several tabs, the recorder and other programs may all be changing.

Nobody saves a whole list. A change says which labels go and which come, and is applied to the file as it is by then,
so it cannot undo someone else's work, and sending it twice does no harm. Labels are read wherever the commands find
them, and saved only in Kinecue's own file beside the take, which from then on comes first.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import BACKGROUND, Segment
from kinecue.io import settings, write_labels
from kinecue.io.labels.label import Label
from kinecue.io.labels.reading import load_labels, without_background
from kinecue.studio.folder.project import LABELS_ENDING, Project, file_errors, stamp
from kinecue.takes.source import TakeSource

LONGEST_NAME = 100


def gesture_name(name: object) -> str:
    """A name as the labels file will give it back."""
    text = " ".join(name.split()) if isinstance(name, str) else ""
    if not 0 < len(text) <= LONGEST_NAME or not text.isprintable():
        raise KinecueError(f"a gesture needs a name of 1 to {LONGEST_NAME} printable characters.")
    if text.casefold() == BACKGROUND:
        raise KinecueError("'background' cannot name a gesture: it is whatever time has no label.")
    return text


def from_page(fields: Any) -> Segment:
    try:
        start, end = float(fields["start"]), float(fields["end"])
        label, body, partner = fields["label"], fields.get("body", ""), fields.get("partner", "")
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        raise KinecueError("a label has a `label`, a `start` and an `end`.") from error
    are_text = all(isinstance(each, str) for each in (label, body, partner)) and (body + partner).isprintable()
    if not (are_text and -math.inf < start <= end < math.inf):
        raise KinecueError(f"a label cannot run from {start:g} to {end:g}, and its name and body are text.")
    return _as_saved(Segment(start, end, label, body, partner=partner))


def to_page(segments: Iterable[Segment]) -> list[dict[str, Any]]:
    return [{name: getattr(each, name) for name in ("label", "start", "end", "body", "partner")} for each in segments]


def load(project: Project, take: Path) -> tuple[Segment, ...] | None:
    """None if the take has no labels, not even an empty file, and so is left out of training."""
    source = project.source(take)
    return _segments(source, version(source)) if source else None


def counts(project: Project, take: Path) -> dict[str, int] | None:
    """Labels by gesture. The page asks every few seconds, so a file is read again only once it has changed."""
    source = project.source(take)
    return _counts(source, version(source)) if source else None


def version(source: TakeSource) -> object:
    return stamp(source.path), isinstance(source.labels, Path) and stamp(source.labels)


def change(
    project: Project, take: Path, add: Iterable[Segment] = (), remove: Iterable[Segment] = (), background: bool = False
) -> tuple[Segment, ...] | None:
    """Apply a change, and return all the labels. A file that cannot be read is left alone.

    An empty file teaches that the whole take is background, so one is left only if `background` asks for that.
    """
    path = project.labels(take)
    added = {_as_saved(replace(segment, label=gesture_name(segment.label))) for segment in add}
    with project.changing, file_errors(path):
        before = load(project, take)
        after = sorted((set(before or ()) - set(remove)) | added)
        if path.exists() and not _is_all_there_is(before or (), path):
            project.keep_copy(path)
        if not (after or background):
            path.unlink(missing_ok=True)
            project.takes()
        if after or background or project.source(take):  # Without ours, another program's labels would be back.
            save(project, take, after)
        return load(project, take)


def save(project: Project, take: Path, segments: Sequence[Segment]) -> None:
    """Replace the labels. What `kinecue.toml` states about the earlier ones does not hold for these."""
    _write(segments, path := project.labels(take))
    settings.mark_own(path)
    stated = {"labels": project.reading.at(take).labels, "label_unit": project.reading.at(take, path).label_unit}
    if outdated := {name: "" for name, value in stated.items() if value}:
        settings.set_options(take, only=True, **outdated)
    project.forget_options()


def _as_saved(segment: Segment) -> Segment:
    """Equal labels compare equal, before and after a trip through the file."""
    return Segment(round(segment.start, 9), round(segment.end, 9), segment.label, segment.body, partner=segment.partner)


def _in_file(source: TakeSource, path: Path) -> list[Label]:
    return without_background(load_labels(path, source.label_options, source.path), source.label_options)


@lru_cache(maxsize=8)
def _segments(source: TakeSource, _: object) -> tuple[Segment, ...]:
    """Our own file is shown as it stands. Any other needs its recording, for its times and bodies."""
    if isinstance(source.labels, Path) and source.labels.name.endswith(LABELS_ENDING):
        found = _in_file(source, source.labels)
        if not any(label.in_frames for label in found):
            return tuple(sorted(_as_saved(each.segment) for each in found))
    return tuple(map(_as_saved, source.load().segments))


@lru_cache(maxsize=4096)
def _counts(source: TakeSource, version: object) -> dict[str, int]:
    if isinstance(source.labels, Path):  # The recording is not needed, and may take minutes to read.
        return Counter(label.name for label in _in_file(source, source.labels))
    return Counter(segment.label for segment in _segments(source, version))


def _write(segments: Sequence[Segment], path: Path) -> None:
    write_labels(segments, path, body=any(segment.body for segment in segments))


def _is_all_there_is(segments: Sequence[Segment], path: Path) -> bool:
    """False for a file from another program, which may hold notes or columns that saving it again would drop."""
    with TemporaryDirectory() as folder:
        _write(segments, ours := Path(folder, path.name))
        return ours.read_bytes() == path.read_bytes()
