"""A recording's frames as pictures, with each body's joints in pixels: over its footage, or on a plain ground."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import infer_up, up_vector
from kinecue.io.formats.video import sightings, tracker_settings
from kinecue.io.options import ReadOptions
from kinecue.pose.footage import Footage
from kinecue.pose.joints import without_unseen
from kinecue.pose.libraries import opencv

# Of footage's longer side, in pixels. Text needs the first, and more than the second only costs time.
_SMALLEST, _LARGEST = 640, 1280
_PLAIN, _GROUND, _FILLED = (960, 540), "#20242b", 0.8
_SAMPLE = 2000


class Scene(NamedTuple):
    time: float
    ground: Image.Image
    bodies: dict[str, np.ndarray]
    """`(joints, 2)` in pixels, with NaN for a missing joint."""


def over_footage(path: Path, options: ReadOptions) -> Iterator[Scene]:
    """The joints are drawn where the tracker saw them, and the footage as it was filmed, mirrored or not."""
    cv2, settings = opencv(), tracker_settings(options)
    rows = (row for run in sightings(path, settings, options.fps) for row in run)
    origin = None
    with closing(Footage(path, options.fps)) as footage:
        for (time, picture), (_, seen) in zip(footage.pictures(), groupby(rows, lambda row: row["time"]), strict=False):
            if origin is None:
                origin, size = time, np.array(picture.shape[1::-1])
                size = np.maximum(2 * np.rint(size / size.max() * size.max().clip(_SMALLEST, _LARGEST) / 2), 2)
                scale = size.max() * np.array([-1 if settings.mirror else 1, 1])
            bodies = {
                str(row["body"]): without_unseen(row["points"], row["visibility"], options.min_confidence) * scale
                + size / 2
                for row in seen
            }
            picture = cv2.cvtColor(cv2.resize(picture, size.astype(int).tolist()), cv2.COLOR_BGR2RGB)
            yield Scene(time - origin, Image.fromarray(picture), bodies)


def on_plain_ground(recording: Recording) -> Iterator[Scene]:
    """One still view, upright and from the front, that holds nearly every joint of the recording."""
    frames, slots = np.nonzero(recording.body_ids != "")
    step = 1 + len(frames) // _SAMPLE
    poses = recording.joints[frames[::step], slots[::step]].astype(float)
    view = _view(poses, recording)
    points = (poses @ view).reshape(-1, 2)
    points = points[np.isfinite(points).all(axis=1)]
    low, high = np.percentile(points, [0.1, 99.9], axis=0) if len(points) else np.zeros((2, 2))
    scale = _FILLED * (_PLAIN / np.maximum(high - low, 1e-12)).min()
    shift, ground = np.divide(_PLAIN, 2) - (low + high) / 2 * scale, Image.new("RGB", _PLAIN, _GROUND)
    for time, ids, joints in zip(recording.times.tolist(), recording.body_ids, recording.joints, strict=True):
        yield Scene(time, ground, dict(zip(ids.tolist(), joints @ (view * scale) + shift, strict=True)))


def _view(poses: np.ndarray, recording: Recording) -> np.ndarray:
    """`(dims, 2)`: the picture's right and down, for `poses` `(n, joints, dims)`."""
    layout, dims = recording.layout, recording.dims
    up = up_vector(recording.up or infer_up(poses, layout) or ("-y" if dims == 2 else "+y"), dims)
    right = np.eye(dims)[up == 0][0]
    lefts = [i for i, joint in enumerate(layout.joints) if joint.endswith("_left")]
    across = np.nansum(poses[:, lefts] - poses[:, [layout.mirrored[i] for i in lefts]], axis=(0, 1)) * (up == 0)
    if dims == 3 and across.any():  # Someone who faces us has their left on our right.
        right = across / np.linalg.norm(across)
    return np.column_stack([right, -up])
