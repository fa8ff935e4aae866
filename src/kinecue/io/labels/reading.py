"""Reading labels of any format: those of the chosen tiers and recording, each name in one spelling."""

from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import BACKGROUND, Segment
from kinecue.core.files import StrPath
from kinecue.io.labels.bad_rows import checked
from kinecue.io.labels.label import Label
from kinecue.io.labels.recording_names import folded, own_names, recording_key, stem
from kinecue.io.labels.timing import in_seconds
from kinecue.io.options import ReadOptions
from kinecue.io.registry import LABELS, reader_of
from kinecue.io.text.cells import spelling, usual_spellings
from kinecue.io.text.files import listed, read_bytes
from kinecue.io.text.json_files import without_collection

_LAST_SHARED: dict[tuple[Path, str, int], dict[str, list[Label]]] = {}
"""A file that a whole folder shares would otherwise be parsed again for each take."""


def read_labels(path: StrPath, **options: Any) -> list[Segment]:
    """The labels in a file, by start, as they stand: with overlaps and instants, from every tier by default."""
    given = ReadOptions.of(**options).at(Path(path))
    labels = in_seconds(without_background(load_labels(Path(path), given), given), Path(path), given)
    return sorted(label.segment for label in labels)


def load_labels(path: Path, options: ReadOptions, recording: Path | None = None) -> list[Label]:
    """The labels of the chosen tiers. Of a file that covers several recordings, those of `recording`."""
    groups = by_recording(path, options)
    wanted = set(map(folded, options.tier))
    chosen = {stem(name) for name in wanted} & set(groups) - {""}
    if with_folder := {name for name in wanted if "/" in name and stem(name) in chosen}:
        labels = [label for name in chosen for label in groups[name] if folded(label.recording) in with_folder]
    elif own := recording and labels_for(recording, groups, path):
        labels = own
    elif chosen or not recording or len(groups) <= 1:
        labels = [label for name, group in groups.items() if name in chosen or not chosen for label in group]
    else:
        raise KinecueError(
            f"{path}: it has labels for {listed(groups)}, but not for {recording.stem}. Rename the recording, or "
            "choose with --tier."
        )
    checked([label for label in labels if not label.tier])
    tiers = dict.fromkeys(label.tier for label in labels if label.tier)
    wanted = {name for name in wanted if stem(name) not in chosen or name in map(folded, tiers)}
    if wanted and tiers:
        labels = [label for label in labels if folded(label.tier) in wanted]
        if not labels:
            raise KinecueError(f"{path}: it has no labels on tier {listed(options.tier)}. It has {listed(tiers, 60)}.")
    return checked(labels)


def labels_for(recording: Path, groups: dict[str, list[Label]], path: Path) -> list[Label]:
    """The labels that the file `path`, read `by_recording`, gives to a recording by name."""
    namesakes = groups.get(recording_key(recording, groups), [])
    names = own_names(recording, (label.recording for label in namesakes), path)
    return [label for label in namesakes if label.recording in names]


def by_recording(path: Path, options: ReadOptions) -> dict[str, list[Label]]:
    """A file's labels, by the `stem` of the recording that they name."""
    key = path, repr(options), hash(read_bytes(path))
    if remembered := _LAST_SHARED.get(key):
        return remembered
    groups: dict[str, list[Label]] = {}
    with without_collection():
        labels = respelled(list(reader_of(path, LABELS, options)(path, options)))
    for label in labels:
        groups.setdefault(label.recording and stem(label.recording), []).append(label)
    if len(groups) > 1:
        _LAST_SHARED.clear()
        _LAST_SHARED[key] = groups
    return groups


def respelled(labels: list[Label]) -> list[Label]:
    """A slip such as `Wave` among rows of `wave` makes no class or tier of its own."""
    names, tiers = usual_spellings(each.name for each in labels), usual_spellings(each.tier for each in labels)
    return [label._replace(name=names[label.name], tier=tiers[label.tier]) for label in labels]


def without_background(labels: list[Label], options: ReadOptions) -> list[Label]:
    idle = {"", BACKGROUND, *map(spelling, options.background)}
    return [label for label in labels if spelling(label.name) not in idle]
