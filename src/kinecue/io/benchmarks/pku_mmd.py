"""PKU-MMD (Liu et al., 2017): a line a frame with two Kinect v2 bodies, and labels in a file of the same name."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.skeletons.layouts import get_layout
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

FPS = 30.0


def read(path: Path, options: ReadOptions) -> Poses:
    joints = number_rows(read_text(path).splitlines(), 150, path).reshape(-1, 25, 3).astype(np.float32)
    clock = np.arange(len(joints), dtype=float) // 2
    return Poses("pku-mmd", joints, clock, options.fps or FPS, get_layout("kinect-v2"), up="+y", units="m")


def read_labels(path: Path, options: ReadOptions) -> list[Label]:
    labels = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        for action, start, end, _ in number_rows([line.replace(",", " ")], 4, path, [number]):
            if end < start:
                warn(f"{path}, line {number}: the label ends before it starts, and is left out.")
            else:
                labels.append(Label(start, end, f"{action:g}", f"{path}, line {number}", in_frames=True))
    return labels
