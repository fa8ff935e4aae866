"""A video as a recording. Finding its poses is slow, so they are kept in the user's cache folder."""

import hashlib
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from kinecue.core.cache import cache_folder
from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import replacing
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.pose.body import DIMS, LAYOUT, UP, PoseFinder, opencv, require_video
from kinecue.pose.weights import pose_model

_RUN = 30
"""Frames that are handed over at once."""
_METHOD = 1
"""Raise it when the same video and model would give other poses, so that cached ones are not used."""


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    require_video()
    model = pose_model(options.pose_model)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(model + repr((_METHOD, bool(options.mirror), options.fps)).encode())
    cached = cache_folder() / "poses" / f"{digest.hexdigest()}.npz"
    if (whole := _load(cached)) is not None:
        yield whole
    else:
        parts = []
        for part in _find(path, model, options):
            parts.append(part)
            yield part
        whole = Poses.join(parts)
        _save(cached, whole)
    if np.isnan(whole.joints).all():
        warn(f"{path}: nobody was found in this video. The performer's face and trunk must be in view.")


def _poses(clock: np.ndarray, joints: np.ndarray, confidence: np.ndarray) -> Poses:
    return Poses("video", joints, clock, 1.0, LAYOUT, confidence=confidence, up=UP, units="m")


def _find(path: Path, model: bytes, options: ReadOptions) -> Iterator[Poses]:
    count = len(LAYOUT.joints)
    nobody = np.full((count, DIMS), np.nan, np.float32), np.zeros(count, np.float32)
    rows = []
    with closing(PoseFinder(model, bool(options.mirror))) as finder:
        for time, picture in _pictures(path, options.fps):
            rows.append((time, *(finder.find(picture, time) or nobody)))
            if len(rows) == _RUN:
                yield _poses(*map(np.array, zip(*rows, strict=True)))
                rows = []
    if rows:
        yield _poses(*map(np.array, zip(*rows, strict=True)))


def _pictures(path: Path, fps: float | None) -> Iterator[tuple[float, np.ndarray]]:
    """Each picture, upright, with its own timestamp: phones vary their rate."""
    cv2 = opencv()
    video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # Its default differs between OpenCV's releases.
    try:
        rate, stated = video.get(cv2.CAP_PROP_FPS), video.get(cv2.CAP_PROP_FRAME_COUNT)
        step = 1 / (rate if rate > 0 else fps or 30)
        time = -step
        while (picture := video.read()[1]) is not None:
            stamp = round(video.get(cv2.CAP_PROP_POS_MSEC) / 1000, 6)
            time = stamp if stamp > time else time + step
            yield time, picture
    finally:
        video.release()
    if time < 0:
        raise KinecueError(f"{path}: it holds no picture that can be decoded. Export it again, as H.264 in MP4.")
    if time < stated * step - 1:
        warn(f"{path}: only {time:.1f} s of its {stated * step:.1f} s can be decoded. It may be cut short.")


def _load(path: Path) -> Poses | None:
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
        return _poses(**np.load(file))
    return None


def _save(path: Path, poses: Poses) -> None:
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, clock=poses.clock, joints=poses.joints, confidence=np.asarray(poses.confidence))
    except KinecueError as error:
        warn(f"{error} The poses are not cached. Name another folder in the environment variable KINECUE_CACHE.")
