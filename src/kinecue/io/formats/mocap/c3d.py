"""C3D marker files, through the `c3d` package."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError, require
from kinecue.core.skeletons.layouts import layout_from_names
from kinecue.io.joints import bodies_in, identify
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_bytes

# Points that a gait model has computed, which are no places.
_NOT_MARKERS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")
_WRAP = 2**16


def read(path: Path, options: ReadOptions) -> Poses:
    require("mocap", "Reading C3D", "c3d")
    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            reader = _reader(data)
            if not reader.point_used:
                raise ValueError("it has no markers")
            frames = [(number, points) for number, points, _ in reader.read_frames(analog_transform=False)]
            names = [*_strings(reader, "LABELS"), *_strings(reader, "LABELS2"), *[""] * reader.point_used]
            derived = {name for group in _NOT_MARKERS for name in _strings(reader, group) if name}
            units, expected, rate = _strings(reader, "UNITS"), int(reader.frame_count), float(reader.point_rate)
    except Exception as error:  # The package fails in many ways on a damaged file.
        raise KinecueError(f"{path}: cannot be read as C3D: {str(error)[:200] or 'it is damaged'}.") from error
    if len(frames) < max(expected, 1):
        raise KinecueError(f"{path}: it ends after {len(frames)} of {expected} frames. The file is cut short.")
    kept = [i for i in range(len(frames[0][1])) if names[i] not in derived]
    points = np.array([points for _, points in frames])[:, kept]
    joints = np.where(points[..., 3:4] < 0, np.float32("nan"), points[..., :3])
    clock, names = np.array([number for number, _ in frames], dtype=float), [names[i] for i in kept]
    known = rate if 0 < rate < 1e6 else None
    poses = Poses("c3d", joints, clock, known, usual_up="+z", units="".join(units) or None, numbers=clock)
    if bodies_in(names):
        return identify(names, 3, path, options).arrange(poses)
    return poses._replace(layout=layout_from_names(names))


def _reader(data: bytes) -> Any:
    """The header counts frames in 16 bits. Not every writer adds a longer count, so the size of the data has a say."""
    from c3d import Reader

    stated = Reader(BytesIO(data))
    first, last = int(stated.first_frame), int(stated.last_frame)
    if start := stated.get("TRIAL:ACTUAL_START_FIELD"):  # The package multiplies the high word by 65,535.
        first = int(start.uint16_array[0]) + int(start.uint16_array[1]) * _WRAP
    values = 4 * int(stated.point_used) + int(stated.analog_used) * int(stated.analog_per_frame)
    size, frames = (
        max(values, 1) * (4 if stated.point_scale < 0 else 2),
        data[(int(stated.header.data_block) - 1) * 512 :],
    )
    room = len(frames) // size
    if last == _WRAP - 1:  # The count may have stopped here. Zeros pad the data to a whole block.
        last = max(last, first - 1 + min(room, -(-len(frames.rstrip(b"\0")) // size)))
    elif last < _WRAP:  # It may have started again at 0.
        last += max(first - 1 + room - last, 0) // _WRAP * _WRAP
    return type("LongReader", (Reader,), {"first_frame": first, "last_frame": last})(BytesIO(data))


def _strings(reader: Any, name: str) -> list[str]:
    parameter = reader.get(f"POINT:{name}")
    return [] if parameter is None else [str(text).strip("\0 ") for text in np.ravel(parameter.string_array)]
