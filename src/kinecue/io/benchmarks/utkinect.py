"""UTKinect-Action3D (Xia, Chen and Aggarwal, 2012): a file for each sequence, and one file of labels for them all."""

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
# A slip of one digit makes this push last 35 seconds. Other copies of the file have the right start.
_CORRECTED_STARTS = {("s03_e01", "push", 2556): 3556}


def read(path: Path, options: ReadOptions) -> Poses:
    rows = number_rows(read_text(path).splitlines(), 61, path)
    rows = rows[np.diff(rows[:, 0], prepend=-np.inf) != 0]  # Frame numbers repeat; the first row of each is kept.
    joints, clock = rows[:, 1:].reshape(-1, 20, 3).astype(np.float32), rows[:, 0]
    layout = get_layout("kinect-v1")
    return Poses("utkinect", joints, clock, options.fps or FPS, layout, up="+y", units="m", numbers=clock)


def read_labels(path: Path, options: ReadOptions) -> list[Label]:
    """Each sequence is a tier."""
    labels, sequence = [], ""
    for number, line in enumerate(read_text(path).splitlines(), 1):
        name, colon, frames = (part.strip() for part in line.partition(":"))
        sequence = sequence if colon else name or sequence
        if not colon or (options.tier and sequence not in options.tier):
            continue
        place = f"{path}, line {number} ({sequence})"
        start, end = number_rows([frames or "-"], 2, path, [number])[0]
        if corrected := _CORRECTED_STARTS.get((sequence, name, start)):
            warn(f"{place}: {name} from frame {start:g} overlaps another. Read as {corrected}, as in other copies.")
            start = corrected
        if np.isnan(start + end):
            warn(f"{place}: {name} has no frames, and is left out.")
        else:
            labels.append(Label(start, end, name, place, in_frames=True, tier=sequence))
    return labels
