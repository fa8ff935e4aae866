"""PKU-MMD (Liu et al., 2017): a line a frame with two Kinect v2 bodies, and labels in a file of the same name."""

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
_TAKE = r"\d{4}-[LMR]"


def read(path: Path, options: Options) -> Poses:
    joints = number_rows(read_text(path).splitlines(), 150, path).reshape(-1, 25, 3).astype(np.float32)
    clock = np.arange(len(joints), dtype=float) // 2
    return Poses("pku-mmd", joints, clock, options.fps or FPS, get_layout("kinect-v2"), up="+y", units="m")


def read_labels(path: Path, options: Options) -> list[Label]:
    labels = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        for action, start, end, _ in number_rows([line.replace(",", " ")], 4, path, [number]):
            if end < start:
                warn(f"{path}, line {number}: the label ends before it starts, and is left out.")
            else:
                labels.append(Label(start, end, f"{action:g}", f"{path}, line {number}", in_frames=True))
    return labels


def _folder(root: Path, word: str) -> Path | None:
    """The published archives' folders are named like `PKU_Skeleton_Renew` and `Train_Label_PKU_final`."""
    folders = (
        path for path in sorted([*root.glob("*/"), *root.glob("*/*/")]) if word in str(path.relative_to(root)).lower()
    )
    return next((folder for folder in folders if any(folder.glob("[0-9][0-9][0-9][0-9]-[LMR].txt"))), None)


def source(path: Path, options: Options) -> TakeSource | None:
    labels = _folder(path.absolute().parent.parent, "label") if re.fullmatch(_TAKE, path.stem) else None
    return TakeSource(path, labels / path.name, options) if labels and (labels / path.name).is_file() else None


def takes(root: Path, split: str, options: Options) -> list[TakeSource] | None:
    """The split of the first `cross-*.txt` found, with cross-subject before cross-view. With none, every take."""
    skeletons, labels = _folder(root, "skeleton"), _folder(root, "label")
    if not (skeletons and labels):
        return None
    paths = sorted(skeletons.glob("*-[LMR].txt"))
    if splits := sorted([*root.glob("cross[-_]*.txt"), *root.glob("*/cross[-_]*.txt")], key=lambda path: path.name):
        training, *test = re.split(r"(?i)valid\w*|test\w*", read_text(splits[0]), maxsplit=1)
        names = set(re.findall(_TAKE, training if split == "train" else "".join(test)))
        paths = [path for path in paths if path.stem in names]
    else:
        warn(f"{root}: there is no split file such as cross-subject.txt, so every take is used.")
    return [TakeSource(path, labels / path.name, options) for path in paths if (labels / path.name).is_file()]
