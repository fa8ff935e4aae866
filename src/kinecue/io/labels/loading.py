"""What happens to labels whatever file they come from: tiers, frames to seconds, background and overlaps."""

import math
import re
from collections.abc import Container
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import BACKGROUND, Segment
from kinecue.core.files import StrPath
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.registry import label_reader
from kinecue.io.text.cells import usual_spellings
from kinecue.io.text.files import listed, read_bytes
from kinecue.io.text.json_files import without_collection

_INSTANT = 1e-6
_LAST_SHARED: dict[tuple[Path, str, int], dict[str, list[Label]]] = {}
"""A file that a whole folder shares would otherwise be parsed again for each take."""


def read_labels(path: StrPath, **options: Any) -> list[Segment]:
    """The labels in a file, by start, as they stand: with overlaps and instants, from every tier by default."""
    given = ReadOptions.of(**options)
    labels = without_background(in_seconds(load_labels(Path(path), given), given.fps), given)
    return sorted(Segment(label.start, label.end, label.name, label.body) for label in labels)


def load_labels(path: Path, options: ReadOptions, recording: Path | None = None) -> list[Label]:
    """The labels of the chosen tiers. Of a file that covers several recordings, those of `recording`."""
    groups = by_recording(path, options)
    wanted = {tier.casefold() for tier in options.tier}
    chosen = {stem(name) for name in wanted} & set(groups) - {""}
    if own := recording and groups.get(recording_key(recording, groups)):
        labels = own
    elif chosen or not recording or len(groups) <= 1:
        labels = [label for name, group in groups.items() if name in chosen or not chosen for label in group]
    else:
        raise KinecueError(
            f"{path}: it has labels for {listed(groups)}, but not for {recording.stem}. Rename the recording, or "
            "choose with --tier."
        )
    tiers = dict.fromkeys(label.tier for label in labels if label.tier)
    wanted = {name for name in wanted if stem(name) not in chosen or name in map(str.casefold, tiers)}
    if wanted and tiers:
        labels = [label for label in labels if label.tier.casefold() in wanted]
        if not labels:
            raise KinecueError(f"{path}: it has no labels on tier {listed(options.tier)}. It has {listed(tiers, 60)}.")
    return labels


def by_recording(path: Path, options: ReadOptions) -> dict[str, list[Label]]:
    """A file's labels, by the `stem` of the recording that they name."""
    key = path, repr(options), hash(read_bytes(path))
    if remembered := _LAST_SHARED.get(key):
        return remembered
    groups: dict[str, list[Label]] = {}
    with without_collection():
        labels = _respelled(label_reader(path)(path, options))
    for label in labels:
        if not (math.isfinite(label.start) and math.isfinite(label.end) and label.start <= label.end):
            raise KinecueError(
                f"{label.place}: {label.name!r} runs from {label.start:g} to {label.end:g}. It ends before it starts."
            )
        groups.setdefault(label.recording and stem(label.recording), []).append(label)
    if len(groups) > 1:
        _LAST_SHARED.clear()
        _LAST_SHARED[key] = groups
    return groups


def _respelled(labels: list[Label]) -> list[Label]:
    """A slip such as `Wave` among rows of `wave` makes no class or tier of its own."""
    names, tiers = usual_spellings(each.name for each in labels), usual_spellings(each.tier for each in labels)
    return [label._replace(name=names[label.name], tier=tiers[label.tier]) for label in labels]


def stem(name: str) -> str:
    """A recording's name without its folder, ending and case, so that a video's labels fit its poses."""
    return re.sub(r"\.(?=\w*[a-z])\w{2,8}$", "", re.split(r"[/\\]", name)[-1].casefold())


def recording_key(recording: Path, groups: Container[str]) -> str:
    """The name under which `groups` would list a recording."""
    whole = recording.name.casefold()
    return whole if whole in groups else stem(whole)


def in_seconds(labels: list[Label], fps: float | None, reading: Reading | None = None) -> list[Label]:
    """Frame numbers become the recording's own times. Without a recording, frame 0 is at 0 s."""
    if not any(label.in_frames for label in labels):
        return labels
    edges = np.array([(label.start, label.end + 1) for label in labels])
    if reading and len(times := reading.recording.times) > 1:
        numbers = np.arange(len(times)) if reading.numbers is None else reading.numbers
        if (np.diff(numbers) < 0).any():
            raise KinecueError(
                f"{labels[0].place}: the labels count frames, but the recording's frame numbers go back."
            )
        edges = edges - (labels[0].first_frame if numbers[0] != labels[0].first_frame else 0)
        beyond = edges - edges.clip(numbers[0], numbers[-1])
        edges = np.interp(edges, numbers, times) + beyond * times[-1] / max(numbers[-1] - numbers[0], 1)
    elif fps:
        edges = (edges - labels[0].first_frame) / fps
    else:
        raise KinecueError(f"{labels[0].place}: the labels count frames, and the file gives no rate. Give --fps.")
    spans = zip(labels, edges.tolist(), strict=True)
    return [
        label._replace(start=start, end=end, in_frames=False) if label.in_frames else label
        for label, (start, end) in spans
    ]


def from_column(reading: Reading) -> list[Label]:
    """A label for each run of a body's frames with the same value in the label column."""
    recording, labels = reading.recording, []
    if reading.labels is None:
        raise KinecueError(
            f"{recording.name}: it has no labels. Put them in a .labels.csv file, or give --columns label=NAME."
        )
    ends = np.append(recording.times[1:], recording.duration)
    for body in recording.bodies:
        frames, slots = np.nonzero(recording.body_ids == body)
        names = reading.labels[frames, slots]
        edges = np.flatnonzero(np.concatenate([[True], names[1:] != names[:-1], [True]]))
        for first, stop in pairwise(edges):
            start, end = float(recording.times[frames[first]]), float(ends[frames[stop - 1]])
            labels.append(Label(start, end, str(names[first]), f"{recording.name}, at {start:g} s", body=body))
    return _respelled(labels)


def without_background(labels: list[Label], options: ReadOptions) -> list[Label]:
    idle = {"", BACKGROUND, *(name.casefold() for name in options.background)}
    return [label for label in labels if label.name.casefold() not in idle]


def without_overlaps(labels: list[Label]) -> list[Label]:
    """A body does one thing at a time: shared time goes to the label that starts later, or else ends sooner."""
    result: list[Label] = []
    clashes = []
    ordered = sorted(labels, key=lambda label: (label.body, label.start, -label.end))
    for _, group in groupby(ordered, key=lambda label: label.body):
        running: list[Label] = []
        now = -math.inf
        for label in (*group, Label(math.inf, math.inf, "", "")):
            while running:
                top = running[-1]
                if (until := min(top.end, label.start)) > now + _INSTANT:
                    result.append(top._replace(start=now, end=until))
                    now = until
                if top.end > label.start + _INSTANT:
                    clashes.append(f"{label.place}: {label.name!r} overlaps {top.name!r} from {label.start:.2f} s")
                    break
                running.pop()
            running.append(label)
            now = label.start
    if clashes:
        more = f", and {len(clashes) - 3} more overlaps follow" if len(clashes) > 3 else ""
        warn(f"{'; '.join(clashes[:3])}{more}. Shared time goes to the label that starts later.")
    return result
