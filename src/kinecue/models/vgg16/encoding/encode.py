"""One window of a recording as a picture, for users."""

from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath, replacing
from kinecue.core.recording import Recording
from kinecue.models.vgg16.encoding.orders import row_order
from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.models.vgg16.encoding.resize import SIZE, check_resize, enlarge


def encode(
    recording: Recording | StrPath,
    output: StrPath | None = None,
    *,
    start: float = 0.0,
    window: int = 40,
    order: str = "foot-to-foot",
    size: int | str = "native",
    resize: str = "bilinear",
    body: str | None = None,
    labelled: bool = False,
    **reading: Any,
) -> np.ndarray:
    """The picture `(rows, columns, 3)` uint8 of `window` frames, from the frame nearest to `start` seconds.

    A `native` picture has a row for each joint and a column for each frame; size 224 is what VGG16 sees. A `labelled`
    one is enlarged, with joint names and a time axis. `body` is by default whoever is in most of the frames. The
    picture is also written to `output`, as PNG. `reading` is passed to `kinecue.read`.
    """
    check_resize(resize)
    if str(size) not in ("native", str(SIZE)):
        raise KinecueError(f"--size is native or {SIZE}, not {size!r}.")
    if output is not None and Path(output).suffix.lower() != ".png":
        raise KinecueError(f"{output}: the picture is a PNG file, so its name must end in .png.")
    if not isinstance(recording, Recording):
        from kinecue.io import read

        recording = read(recording, **reading)
    rows = row_order(recording.layout, order)
    part = _window(recording, start, window)
    picture = np.ascontiguousarray(pictures(_joints(part, body)[:, rows], window)[0])
    if size != "native":
        picture = enlarge(picture, resize)
    if labelled:
        from kinecue.models.vgg16.encoding.labelled import with_axes

        picture = with_axes(picture, [recording.layout.joints[i] for i in rows], part.times)
    if output is not None:
        from PIL import Image

        with replacing(output) as scratch:
            Image.fromarray(picture).save(scratch, "PNG")
    return picture


def _window(recording: Recording, start: float, window: int) -> Recording:
    name, times = recording.name, recording.times
    if window < 1:
        raise KinecueError(f"--window is a number of frames, at least 1, not {window}.")
    if len(times) < window:
        raise KinecueError(
            f"{name}: it has {len(times)} frames, so it is shorter than the window of {window}. "
            "Give a smaller --window."
        )
    first = int(np.abs(times - start).argmin())
    if not 0 <= start <= recording.duration or first + window > len(times):
        raise KinecueError(
            f"{name}: a window of {window} frames from {start:g} s does not lie inside the recording. "
            f"Give a --start between 0 and {times[-window]:g}, or a smaller --window."
        )
    return recording.slice(first, first + window)


def _joints(part: Recording, body: str | None) -> np.ndarray:
    """One body's `(frames, joints, dims)`, NaN while it is away."""
    place = f"from {part.times[0]:g} s to {part.times[-1]:g} s"
    if not part.bodies:
        raise KinecueError(f"{part.name}: nobody is in view {place}. Give another --start.")
    if body is None:
        body = max(part.bodies, key=lambda name: (part.body_ids == name).sum())
    if body not in part.bodies:
        raise KinecueError(f"{part.name}: there is no body {body!r} {place}. Give --body {' or '.join(part.bodies)}.")
    joints = np.full((len(part.times), *part.joints.shape[2:]), np.nan, np.float32)
    frames, seen = part.track(body)
    joints[frames] = seen
    if gaps := int(np.isnan(joints).any(axis=(1, 2)).sum()):
        warn(f"{part.name}: joints are missing in {gaps} of the frames {place}. They are black in the picture.")
    return joints
