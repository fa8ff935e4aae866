"""The files of public benchmarks, all recorded with a Kinect. Their splits are in `kinecue.takes.benchmarks`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.skeletons.layouts import get_layout
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

_PRECOG_KICKS = [f"{way} {side} kick" for way in ("front", "side") for side in ("right", "left")]
PRECOG_CLASSES = ("", "right punch", "left punch", *_PRECOG_KICKS, "back fist", "elbow strike")


def _kinect(benchmark: str, version: int, values: np.ndarray, numbers: np.ndarray, fps: float) -> Poses:
    layout = get_layout(f"kinect-v{version}")
    joints = values.reshape(-1, len(layout.joints), 3).astype(np.float32)
    return Poses(benchmark, joints, numbers, fps, layout, up="+y", units="m", numbers=numbers)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return ((number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip())


def read_oad(path: Path, options: ReadOptions) -> Poses:
    """Online Action Detection (Li et al., ECCV 2016): a folder for each sequence, and a file for each frame."""
    files = sorted((int(file.stem), file) for file in (path / "skeleton").iterdir() if file.stem.isdecimal())
    bodies, numbers = [np.empty((0, 3))], []
    for number, file in files:
        points = number_rows(read_text(file).splitlines(), 3, file)
        if len(points) % 25:
            raise KinecueError(f"{file}, line {len(points)}: a body has 25 lines. The file is cut short or damaged.")
        bodies.append(points if len(points) else np.full((25, 3), np.nan))
        numbers += [number] * (len(bodies[-1]) // 25)
    return _kinect("oad", 2, np.concatenate(bodies), np.array(numbers, dtype=float), options.fps or 8.0)


def read_oad_labels(path: Path, options: ReadOptions) -> Iterator[Label]:
    name = ""
    for number, line in _lines(path):
        if line[0].isalpha():
            name = line.lower()
        elif not name:
            raise KinecueError(f"{path}, line {number}: a class name must come before its frames.")
        else:
            start, end = number_rows([line], 2, path, [number])[0]
            yield Label(start, end, name, f"{path}, line {number}", in_frames=True)


def read_pku_mmd(path: Path, options: ReadOptions) -> Poses:
    """PKU-MMD (Liu et al., 2017): a line for each frame, with two bodies."""
    rows = number_rows(read_text(path).splitlines(), 150, path)
    return _kinect("pku-mmd", 2, rows, np.arange(2.0 * len(rows)) // 2, options.fps or 30.0)


def read_pku_mmd_labels(path: Path, options: ReadOptions) -> Iterator[Label]:
    for number, line in _lines(path):
        for action, start, end, _ in number_rows([line.replace(",", " ")], 4, path, [number]):
            if end < start:
                warn(f"{path}, line {number}: the label ends before it starts, and is left out.")
            else:
                yield Label(start, end, f"{action:g}", f"{path}, line {number}", in_frames=True)


def is_precog(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb"(?i)HipCenter\W+Spine\W+ShoulderCenter", file.read(64)))


def read_precog(path: Path, options: ReadOptions) -> Iterator[Poses]:
    """PRECOG (Jardim, 2016): an ordinary table, whose rate and class names come from its documentation."""
    from kinecue.io.tables import reader

    names = {str(number): name for number, name in enumerate(PRECOG_CLASSES)}
    for poses in reader.read(path, options):
        if poses.labels is not None and is_precog(path):
            labels = np.array([names.get(label, label) for label in poses.labels.tolist()])
            poses = poses._replace(format="precog", rate=options.fps or 30.0, up="+y", units="m", labels=labels)
        yield poses


def read_utkinect(path: Path, options: ReadOptions) -> Poses:
    """UTKinect-Action3D (Xia, Chen and Aggarwal, 2012): a line for each frame, after its number."""
    rows = number_rows(read_text(path).splitlines(), 61, path)
    rows = rows[np.diff(rows[:, 0], prepend=-np.inf) != 0]  # Frame numbers repeat; the first row of each is kept.
    return _kinect("utkinect", 1, rows[:, 1:], rows[:, 0], options.fps or 30.0)


def read_utkinect_labels(path: Path, options: ReadOptions) -> Iterator[Label]:
    """One file holds the labels of all sequences. Each is a tier."""
    sequence = ""
    for number, line in _lines(path):
        name, colon, frames = (part.strip() for part in line.partition(":"))
        sequence = sequence if colon else name
        if not colon or (options.tier and sequence not in options.tier):
            continue
        place = f"{path}, line {number} ({sequence})"
        start, end = number_rows([frames or "-"], 2, path, [number])[0]
        if (sequence, name, start) == ("s03_e01", "push", 2556):  # A slip of one digit makes it last 35 seconds.
            warn(f"{place}: push from frame 2556 overlaps another. Read as 3556, as in other copies.")
            start = 3556
        if np.isnan(start + end):
            warn(f"{place}: {name} has no frames, and is left out.")
        else:
            yield Label(start, end, name, place, in_frames=True, tier=sequence)
