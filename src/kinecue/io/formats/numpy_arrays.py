"""NumPy arrays: `.npy`, or `.npz` with times and names beside the joints. Nothing is unpickled."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.skeletons.anatomy import squash
from kinecue.core.skeletons.layouts import given_layout
from kinecue.io.clock import Pace, is_time, pace
from kinecue.io.folders import one_video
from kinecue.io.formats.holistic import flat_arrays
from kinecue.io.joints import fitting_sizes, identify, is_miscounted, split_values
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import MAX_WHOLE_BYTES, listed
from kinecue.io.text.rows import column_map

_JOINTS = ("joints", "keypoints", "landmarks", "positions", "poses", "skeleton")


def read(path: Path, options: ReadOptions) -> Poses:
    return _poses(_load(path), path, options)


def read_folder(path: Path, options: ReadOptions) -> Poses:
    """A `.npy` file for each frame."""
    files = one_video(path, ".npy")
    frames = [np.array(_load(file).get("joints", ())) for _, file in files]
    for frame, (_, file) in zip(frames, files, strict=True):
        if frame.shape != frames[0].shape or frame.dtype.kind not in "fiu":
            raise KinecueError(
                f"{file}: expected {frames[0].shape} numbers like {files[0][1].name}, not {frame.shape}."
            )
    poses = _poses({"joints": np.array(frames)}, path, options)
    numbers = np.array([number for number, _ in files], dtype=float)[poses.clock.astype(int)]
    return poses._replace(clock=numbers, numbers=numbers)


def _poses(arrays: dict[str, np.ndarray], path: Path, options: ReadOptions) -> Poses:
    wide = [name for name, array in arrays.items() if array.ndim > 1]
    named = [name for name in wide if squash(name) in _JOINTS] or wide
    if not wide and len(arrays) == 1:
        shape = next(iter(arrays.values())).shape
        raise KinecueError(
            f"{path}: its shape is {shape}, not (frames, joints, values). If it is a frame, name its folder."
        )
    if len(named) != 1 or arrays[named[0]].dtype.kind not in "fiu":
        raise KinecueError(f"{path}: it needs one array of numbers, or one called joints. It has {listed(arrays)}.")
    each, array = column_map(options.columns).get("each"), arrays[named[0]]
    frames, bodies, found = len(array), 1, None
    if array.ndim == 2 and array.shape[1] in flat_arrays.FACE_SIZES and frames and not each:
        poses = flat_arrays.from_rows(array, path)
    else:
        points = _by_body(array, each, path, options)
        _, bodies, count, size = points.shape
        joints, confidence = split_values(points.reshape(-1, count, size), each, path)
        names = next(
            (values for name, values in arrays.items() if "name" in name and values.shape == (count,)), range(count)
        )
        found = identify([str(name) for name in names], joints.shape[-1], path, options)
        ids = np.tile(np.arange(bodies).astype(str), frames) if bodies > 1 else None
        poses = Poses("numpy", joints, np.empty(0), ids=ids, confidence=confidence)
    clock, timing = _clock(arrays, frames, options)
    poses = poses._replace(clock=np.repeat(clock, bodies)).timed(timing)
    return found.arrange(poses) if found else poses


def _clock(arrays: dict[str, np.ndarray], frames: int, options: ReadOptions) -> tuple[np.ndarray, Pace]:
    clock, timing = np.arange(frames, dtype=float), Pace()
    for name, array in ((name, array) for name, array in arrays.items() if array.dtype.kind in "fiu"):
        if is_time(name) and array.shape == (frames,) and np.isfinite(array).all():
            clock = array.astype(float)
            timing = pace(name, clock, options)
        elif squash(name) in ("fps", "framerate") and array.size == 1 and 0 < array.item() < 1e6 and not timing.note:
            timing = Pace(float(array.item()))
    return clock, timing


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
