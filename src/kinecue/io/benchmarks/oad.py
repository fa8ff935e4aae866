"""The Online Action Detection dataset (Li et al., ECCV 2016): a folder for each sequence, a file for each frame."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import get_layout
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

FPS = 8.0


def read(path: Path, options: ReadOptions) -> Poses:
    files = sorted((int(file.stem), file) for file in (path / "skeleton").glob("*.txt") if file.stem.isdecimal())
    bodies, numbers = [], []
    for number, file in files:
        points = number_rows(read_text(file).splitlines(), 3, file)
        if len(points) % 25:
            raise KinecueError(f"{file}, line {len(points)}: a body has 25 lines. The file is cut short or damaged.")
        bodies.append(points.reshape(-1, 25, 3) if len(points) else np.full((1, 25, 3), np.nan))
        numbers += [number] * len(bodies[-1])
    clock, joints = np.array(numbers, dtype=float), np.concatenate(bodies, dtype=np.float32)
    return Poses("oad", joints, clock, options.fps or FPS, get_layout("kinect-v2"), up="+y", units="m", numbers=clock)


def read_labels(path: Path, options: ReadOptions) -> list[Label]:
    labels, name = [], ""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip()[:1].isalpha():
            name = line.strip().lower()
        elif line.strip():
            if not name:
                raise KinecueError(f"{path}, line {number}: a class name must come before its frames.")
            start, end = number_rows([line], 2, path, [number])[0]
            labels.append(Label(start, end, name, f"{path}, line {number}", in_frames=True))
    return labels
