"""A video as a recording. Tracking is slow, so what it finds is kept in the user's cache folder, block by block."""

import hashlib
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import batched, count
from pathlib import Path

import numpy as np

from kinecue.core.cache import cache_folder
from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import replacing
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.pose.footage import Footage
from kinecue.pose.joints import without_unseen
from kinecue.pose.kinds import DIMS, HAND, UP, kind_for
from kinecue.pose.libraries import require_video
from kinecue.pose.progress import reporting
from kinecue.pose.tracker import Settings, Sighting, Tracker
from kinecue.pose.weights import load_model
from kinecue.runtime.pairs import is_pair

FORMAT = "video"
_RUN = 30
"""Pictures that are handed over at once."""
_BLOCK = 20
"""Runs in a file of the cache. An interruption loses at most this much work."""
_METHOD = 3
"""Raise it when the same video and settings would give other poses, so that cached ones are not used."""


def tracker_settings(options: ReadOptions) -> Settings:
    """For a video or a webcam."""
    kind = kind_for(options.layout, options.model_layout)
    require_video()
    model = load_model(kind, options.hand_model if kind is HAND else options.pose_model)
    usual = 2 if is_pair(options.model_layout) and kind is not HAND else 1  # One person has a pair of hands.
    return Settings(kind, model, usual if options.people is None else options.people, bool(options.mirror))


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    settings, found = tracker_settings(options), False
    for rows in sightings(path, settings, options.fps):
        joints = without_unseen(rows["joints"], rows["visibility"], options.min_confidence)
        found = found or bool(np.isfinite(joints).any())
        yield Poses(FORMAT, joints, rows["time"], 1.0, settings.kind.layout, rows["body"], up=UP, units="m")
    if not found:
        warn(f"{path}: {settings.kind.nothing_found}")


def sightings(path: Path, settings: Settings, fps: float | None) -> Iterator[np.ndarray]:
    """Runs of whole pictures, as rows with the fields of `Sighting`. A picture of nobody is a row with no body."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(settings.model + repr((_METHOD, settings.kind.name, settings.people, settings.mirror, fps)).encode())
    folder, latest = cache_folder() / "poses" / digest.hexdigest(), dict[str, np.void]()
    for number in count():
        if not (block := _load(folder / f"{number}.npz")):
            break
        rows, is_last = block
        if len(rows):
            yield rows
        if is_last:
            return
        latest |= {body: rows[i] for body, i in dict(zip(rows["body"].tolist(), count())).items() if body}
    earlier, runs = [Sighting(*row.item()) for row in latest.values()], list[np.ndarray]()
    for run in _track(path, settings, fps, number * _BLOCK * _RUN, earlier):
        if len(runs) == _BLOCK:
            _save(folder / f"{number}.npz", runs, is_last=False)
            number, runs = number + 1, []
        runs.append(run)
        yield run
    _save(folder / f"{number}.npz", runs, is_last=True)


def _track(
    path: Path, settings: Settings, fps: float | None, first: int, earlier: list[Sighting]
) -> Iterator[np.ndarray]:
    joints = len(settings.kind.layout.joints)
    formats = ["f8", "U8", ("f4", (joints, DIMS)), ("f4", (joints,)), ("f4", (joints, 2))]
    row, nothing = np.dtype(list(zip(Sighting._fields, formats, strict=True))), np.array(np.nan)

    def pictures() -> Iterator[list[Sighting]]:
        for number, (time, picture) in enumerate(footage.pictures(first), first):
            report(number)
            yield tracker.find(picture, time) or [Sighting(time, "", nothing, nothing, nothing)]

    with (
        closing(Footage(path, fps)) as footage,
        closing(Tracker(settings, earlier)) as tracker,
        reporting(path.name, footage.count) as report,
    ):
        for run in batched(pictures(), _RUN, strict=False):
            yield np.array([sighting for picture in run for sighting in picture], row)


def _load(path: Path) -> tuple[np.ndarray, bool] | None:
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        block = np.load(file)
        return block["rows"], bool(block["is_last"])
    return None


def _save(path: Path, runs: list[np.ndarray], is_last: bool) -> None:
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, rows=np.concatenate(runs) if runs else [], is_last=is_last)
    except KinecueError:
        warn(f"{cache_folder()}: poses cannot be cached there. Name another folder in the variable KINECUE_CACHE.")
