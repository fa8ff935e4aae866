"""What was read from a recording, labels or a folder of takes, and what was inferred, as values for JSON."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath
from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import infer_up
from kinecue.core.tracking import extent
from kinecue.io.contents import holds_labels
from kinecue.io.labels.reading import load_labels, without_background
from kinecue.io.labels.timing import in_seconds
from kinecue.io.options import NOTHING_STATED, ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import examine
from kinecue.io.registry import is_recording
from kinecue.io.text.cells import usual_spellings
from kinecue.runtime.compass import UPS
from kinecue.takes.discovery import find_recordings, find_takes
from kinecue.takes.overlaps import warn_of_overlaps
from kinecue.takes.pairing import Pairing
from kinecue.takes.source import TakeSource

Facts = dict[str, Any]
_OVERLAPS = "Training trims these, unless their classes overlap again and again."


def inspect(path: StrPath, options: ReadOptions = NOTHING_STATED, picture: StrPath | None = None) -> Facts:
    """What a file does not tell is None, and `unknown` says how to give it. A pose is drawn in `picture`."""
    path = Path(path)
    if picture and Path(picture).suffix.lower() != ".png":
        raise KinecueError(f"{picture}: the picture is saved as PNG. Name a file like pose.png.")
    is_folder = path.is_dir() and not is_recording(path)
    if is_folder or holds_labels(path, options, named=True):
        if picture:
            raise KinecueError(f"{path}: --picture needs one recording.")
        return _folder(path, options) if is_folder else _labels(path, options.at(path))
    reading = examine(path, options)
    if picture:
        from kinecue.results.pose_picture import draw_pose

        draw_pose(reading.recording, picture)
    facts = _recording(reading)
    try:
        if source := Pairing(options).source(path):
            facts |= _take(source, reading)
    except KinecueError as error:
        warn(f"its labels cannot be used. {error}")
    return facts


def _recording(reading: Reading) -> Facts:
    recording, unknown = reading.recording, _unknown(reading)
    present = np.argwhere(recording.body_ids != "")
    some = recording.joints[tuple(present[:: len(present) // 2000 + 1].T)]
    missing = np.isnan(recording.joints[..., 0])[recording.body_ids != ""]
    first = dict(zip(recording.layout.joints, some[0], strict=True)) if len(some) else {}
    timed = "fps" not in unknown and recording.fps
    with np.errstate(all="ignore"):
        looks = infer_up(some, recording.layout)
    return {
        "format": recording.format,
        "layout": None if "layout" in unknown else recording.layout.name,
        "frames": len(recording.times),
        "fps": float(f"{recording.fps:.6g}") if timed else None,
        "duration": round(recording.duration, 6) if timed else None,
        "joints": list(recording.layout.joints),
        "dims": recording.dims,
        "bodies": len(recording.bodies),
        "body_ids": recording.bodies,
        "most_bodies_at_once": int((recording.body_ids != "").sum(axis=1).max()),
        "empty_frames": int((recording.body_ids == "").all(axis=1).sum()),
        "missing_share": round(float(missing.mean()), 6) if missing.size else 0.0,
        "units": reading.units or _units(some, recording),
        "up": recording.up,
        "looks_up": looks if looks in UPS else None,  # Any other is a body that leans or lies.
        # Through text, so that a float32 has the digits that the file gave it and no more.
        "first_pose": {name: None if np.isnan(at[0]) else [float(str(v)) for v in at] for name, at in first.items()},
        "notes": [note for note in reading.notes if note and note not in unknown.get("fps", "")],
        "unknown": unknown,
    }


def _unknown(reading: Reading) -> dict[str, str]:
    return {"layout" if each.option == "layout" else "fps": str(each) for each in reading.questions}


def _units(poses: np.ndarray, recording: Recording) -> str | None:
    """From the size of a body. Only for the user to see: a model measures lengths in body sizes."""
    if not len(poses):
        return None
    size = float(median(extent(poses)[1]))
    pictured = recording.dims == 2 or "mediapipe" in recording.layout.name
    if pictured and (size > 20 or (not size and np.nanmax(poses) > 20)):  # An animal may be one point.
        return "px"
    if pictured and (poses[..., :2] < 0).mean() < 0.05:
        return "picture sizes"
    size *= 8 if recording.layout.part("index") else 1
    return next((unit for unit, scale in (("m", 1), ("cm", 100), ("mm", 1000)) if 0.7 < size / scale < 3), None)


def _classes(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items()))


def _take(source: TakeSource, reading: Reading) -> Facts:
    where = str(source.labels or "a column")
    if source.labels and "fps" in _unknown(reading):
        return {"labels": where}
    segments = source.take_of(reading).segments
    warn_of_overlaps(segments, source.name, _OVERLAPS)
    return {
        "labels": where,
        "classes": _classes(each.label for each in segments),
        "actors": sorted({each.body for each in segments}),
    }


def _labels(path: Path, options: ReadOptions) -> Facts:
    labels, unknown = load_labels(path, options), {}
    labels = without_background(labels, options) + [label for label in labels if not label.name]
    if any(label.in_frames for label in labels) and not (options.fps or options.label_fps):
        unknown["fps"] = f"{path}: its times are frame numbers. They take their rate from the recording, or from --fps."
    else:
        labels = in_seconds(labels, path, options)
        if len({(label.tier, label.recording) for label in labels}) == 1:
            warn_of_overlaps((label.segment for label in labels), str(path), _OVERLAPS)
    return {
        "format": "labels",
        "unit": "frames" if unknown else "s",
        "classes": _classes(label.name for label in labels if label.name),
        "tiers": sorted({label.tier for label in labels} - {""}),
        "recordings": list(dict.fromkeys(label.recording for label in labels if label.recording)),
        "segments": [
            {"label": label.name, "start": label.start, "end": label.end}
            | {key: value for key in ("body", "partner", "tier", "recording") if (value := getattr(label, key))}
            for label in sorted(labels, key=lambda label: (label.start, label.end))
        ],
        "unknown": unknown,
    }


def _folder(path: Path, options: ReadOptions) -> Facts:
    """Every recording in it, with its labels if it has any. One that cannot be read is listed with the reason."""
    sources: dict[Path, TakeSource] = {}
    for split in ("train", "test"):
        try:
            sources |= {source.path: source for source in find_takes(path, split, options)}
        except KinecueError as error:
            warn(str(error))
    entries, classes = [], Counter[str]()
    for recording in find_recordings(path, options):
        try:
            reading = examine(recording, options)
            facts = _recording(reading) | (_take(sources[recording], reading) if recording in sources else {})
        except KinecueError as error:
            facts = {"error": str(error)}
        entries.append({"path": str(recording)} | {k: v for k, v in facts.items() if k not in ("joints", "first_pose")})
        classes.update(facts.get("classes", {}))
    usual = usual_spellings(classes.elements())
    return {"format": "folder", "recordings": entries, "classes": _classes(map(usual.__getitem__, classes.elements()))}
