"""UTKinect-Action3D (Xia, Chen and Aggarwal, 2012): a file for each sequence, and one file of labels for them all."""

import re
from pathlib import Path

import numpy as np

from kinecue.core.errors import warn
from kinecue.core.layouts import get_layout
from kinecue.io.numbers import number_rows
from kinecue.io.options import Options
from kinecue.io.parsed import Label, Poses
from kinecue.io.takes import TakeSource
from kinecue.io.text import read_text

FPS = 30.0
LABELS = "actionLabel.txt"
# A slip of one digit makes this push last 35 seconds. Other copies of the file have the right start.
_CORRECTED_STARTS = {("s03_e01", "push", 2556): 3556}


def read(path: Path, options: Options) -> Poses:
    rows = number_rows(read_text(path).splitlines(), 61, path)
    rows = rows[np.diff(rows[:, 0], prepend=-np.inf) != 0]  # Frame numbers repeat; the first row of each is kept.
    joints, clock = rows[:, 1:].reshape(-1, 20, 3).astype(np.float32), rows[:, 0]
    layout = get_layout("kinect-v1")
    return Poses("utkinect", joints, clock, options.fps or FPS, layout, up="+y", units="m", numbers=clock)


def read_labels(path: Path, options: Options) -> list[Label]:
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


def source(path: Path, options: Options) -> TakeSource | None:
    match = re.fullmatch(r"joints_(s(\d\d)_e\d\d)\.txt", path.name)
    labels = [file for folder in path.absolute().parents[:2] if (file := folder / LABELS).is_file()] if match else []
    return (
        TakeSource(path, labels[0], options._replace(tier=(match[1],)), str(int(match[2])))
        if match and labels
        else None
    )


def takes(root: Path, split: str, options: Options) -> list[TakeSource] | None:
    if not (root / LABELS).is_file():
        return None
    sources = (source(path, options) for path in sorted([*root.glob("joints_*.txt"), *root.glob("*/joints_*.txt")]))
    return [take for take in sources if take and int(take.subject or 0) % 2 == (split == "train")]
