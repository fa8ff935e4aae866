"""The Online Action Detection dataset (Li et al., ECCV 2016): a folder for each sequence, a file for each frame."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.layouts import get_layout
from kinecue.io.numbers import number_rows
from kinecue.io.options import Options
from kinecue.io.parsed import Label, Poses
from kinecue.io.takes import TakeSource
from kinecue.io.text import read_text

FPS = 8.0
SPLITS = {
    "train": "1 2 3 4 7 8 9 14 15 16 18 19 20 22 23 24 25 32 33 34 35 37 38 39 49 50 51 54 57 58",
    "test": "0 10 13 17 21 26 27 28 29 36 40 41 42 43 44 45 52 53 55 56",
}


def read(path: Path, options: Options) -> Poses:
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


def read_labels(path: Path, options: Options) -> list[Label]:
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


def takes(root: Path, split: str, options: Options) -> list[TakeSource] | None:
    root = root / "data" if (root / "data").is_dir() else root
    if not any((root / name / "label" / "label.txt").is_file() for name in " ".join(SPLITS.values()).split()):
        return None
    folders = (root / name for name in SPLITS[split].split())
    return [TakeSource(folder, folder / "label" / "label.txt", options) for folder in folders if folder.is_dir()]
