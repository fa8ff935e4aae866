"""NumPy arrays: `.npy`, or `.npz` with times and names beside the joints. Nothing is unpickled."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.skeletons.anatomy import squash
from kinecue.core.skeletons.layouts import given_layout
from kinecue.io.clock import Pace, is_time, pace
from kinecue.io.joints import fitting_sizes, identify, is_miscounted, split_values
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import MAX_WHOLE_BYTES, listed
from kinecue.io.text.rows import column_map

_JOINTS = ("joints", "keypoints", "landmarks", "positions", "poses", "skeleton")


def read(path: Path, options: ReadOptions) -> Poses:
    arrays = _load(path)
    wide = [name for name, array in arrays.items() if array.ndim > 1]
    named = [name for name in wide if squash(name) in _JOINTS] or wide
    if len(named) != 1 or arrays[named[0]].dtype.kind not in "fiu":
        raise KinecueError(f"{path}: it needs one array of numbers, or one called joints. It has {listed(arrays)}.")
    each = column_map(options.columns).get("each")
    points = _by_body(arrays[named[0]], each, path, options)
    frames, bodies, count, size = points.shape
    joints, confidence = split_values(points.reshape(-1, count, size), each, path)
    names = next((array for name, array in arrays.items() if "name" in name and array.shape == (count,)), range(count))
    found = identify([str(name) for name in names], joints.shape[-1], path, options)
    clock, timing = np.arange(frames, dtype=float), Pace()
    for name, array in ((name, array) for name, array in arrays.items() if array.dtype.kind in "fiu"):
        if is_time(name) and array.shape == (frames,) and np.isfinite(array).all():
            clock = array.astype(float)
            timing = pace(name, clock, options)
        elif squash(name) in ("fps", "framerate") and array.size == 1 and 0 < array.item() < 1e6 and not timing.note:
            timing = Pace(float(array.item()))
    ids = np.tile(np.arange(bodies).astype(str), frames) if bodies > 1 else None
    return found.arrange(Poses("numpy", joints, np.repeat(clock, bodies), ids=ids, confidence=confidence).timed(timing))


def _load(path: Path) -> dict[str, np.ndarray]:
    try:
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"joints": np.asarray(loaded)}
        with loaded:
            if sum(member.file_size for member in loaded.zip.infolist()) > MAX_WHOLE_BYTES:
                raise ValueError("it unpacks to over 1 GiB")
            return {name: np.asarray(array) for name, array in loaded.items()}
    except Exception as error:  # NumPy, zipfile and zlib each have errors of their own.
        reason = "it holds Python objects, which are not safe to load" if "pickle" in str(error) else error
        raise KinecueError(f"{path}: cannot be read as NumPy arrays of numbers: {reason}.") from error


def _by_body(array: np.ndarray, each: str | None, path: Path, options: ReadOptions) -> np.ndarray:
    """`(frames, bodies, joints, values)`."""
    shape = array.shape
    if array.ndim == 2 and array.size:
        sizes, stated = [len(each)] if each else fitting_sizes(shape[1], options), each or given_layout(options.layout)
        if len(sizes) == 1 and shape[1] % sizes[0] == 0 and (stated or not is_miscounted(array, sizes[0])):
            array = array.reshape(len(array), -1, sizes[0])
    if array.ndim == 3:
        array = array[:, None]
    if array.ndim != 4 or not array.size or not 2 <= array.shape[3] <= 8 or array.shape[1] > max(len(array), 10):
        problem = f"its shape is {shape}, not (frames, [bodies,] joints, values). Say what a flat row's joints have."
        raise ask(path, problem, "columns", example="each=xyz")
    return array
