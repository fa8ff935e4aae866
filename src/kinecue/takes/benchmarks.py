"""Public benchmarks' folders: where each keeps its labels, and its split into training and test takes."""

import re
from dataclasses import replace
from pathlib import Path

from kinecue.core.errors import warn
from kinecue.io.benchmarks.precog import is_precog
from kinecue.io.options import ReadOptions
from kinecue.io.text.files import read_text
from kinecue.takes.source import TakeSource

OAD_SPLITS = {
    "train": "1 2 3 4 7 8 9 14 15 16 18 19 20 22 23 24 25 32 33 34 35 37 38 39 49 50 51 54 57 58",
    "test": "0 10 13 17 21 26 27 28 29 36 40 41 42 43 44 45 52 53 55 56",
}
PRECOG_LAST_TRAINING_SUBJECT = 8
UTKINECT_LABELS = "actionLabel.txt"
PKU_TAKE = r"\d{4}-[LMR]"


def benchmark_takes(root: Path, split: str, options: ReadOptions) -> list[TakeSource] | None:
    """The takes of `split`, if `root` is a benchmark's folder."""
    return next(filter(None, (takes(root, split, options) for takes in (oad, precog, utkinect, pku_mmd))), None)


def benchmark_take(path: Path, options: ReadOptions) -> TakeSource | None:
    """One recording of a benchmark, with its labels."""
    if (labels := path / "label" / "label.txt").is_file():
        return TakeSource(path, labels, options)
    return _utkinect_take(path, options) or _pku_take(path, options)


def oad(root: Path, split: str, options: ReadOptions) -> list[TakeSource] | None:
    root = root / "data" if (root / "data").is_dir() else root
    if not any((root / name / "label" / "label.txt").is_file() for name in " ".join(OAD_SPLITS.values()).split()):
        return None
    folders = (root / name for name in OAD_SPLITS[split].split())
    return [TakeSource(folder, folder / "label" / "label.txt", options) for folder in folders if folder.is_dir()]


def precog(root: Path, split: str, options: ReadOptions) -> list[TakeSource] | None:
    matches = ((re.fullmatch(r"Seq(\d+)_(\d+)", path.stem), path) for path in root.glob("Seq*.csv"))
    found = sorted((int(match[2]), int(match[1]), path) for match, path in matches if match)
    if not (found and is_precog(found[0][2])):
        return None
    return [
        TakeSource(path, None, options, str(subject))
        for subject, _, path in found
        if (subject <= PRECOG_LAST_TRAINING_SUBJECT) == (split == "train")
    ]


def _utkinect_take(path: Path, options: ReadOptions) -> TakeSource | None:
    match = re.fullmatch(r"joints_(s(\d\d)_e\d\d)\.txt", path.name)
    labels = (
        [file for folder in path.absolute().parents[:2] if (file := folder / UTKINECT_LABELS).is_file()]
        if match
        else []
    )
    return (
        TakeSource(path, labels[0], replace(options, tier=(match[1],)), str(int(match[2])))
        if match and labels
        else None
    )


def utkinect(root: Path, split: str, options: ReadOptions) -> list[TakeSource] | None:
    if not (root / UTKINECT_LABELS).is_file():
        return None
    sources = (
        _utkinect_take(path, options) for path in sorted([*root.glob("joints_*.txt"), *root.glob("*/joints_*.txt")])
    )
    return [take for take in sources if take and int(take.subject or 0) % 2 == (split == "train")]


def _pku_folder(root: Path, word: str) -> Path | None:
    """The published archives' folders are named like `PKU_Skeleton_Renew` and `Train_Label_PKU_final`."""
    folders = (
        path for path in sorted([*root.glob("*/"), *root.glob("*/*/")]) if word in str(path.relative_to(root)).lower()
    )
    return next((folder for folder in folders if any(folder.glob("[0-9][0-9][0-9][0-9]-[LMR].txt"))), None)


def _pku_take(path: Path, options: ReadOptions) -> TakeSource | None:
    labels = _pku_folder(path.absolute().parent.parent, "label") if re.fullmatch(PKU_TAKE, path.stem) else None
    return TakeSource(path, labels / path.name, options) if labels and (labels / path.name).is_file() else None


def pku_mmd(root: Path, split: str, options: ReadOptions) -> list[TakeSource] | None:
    """The split of the first `cross-*.txt` found, with cross-subject before cross-view. With none, every take."""
    skeletons, labels = _pku_folder(root, "skeleton"), _pku_folder(root, "label")
    if not (skeletons and labels):
        return None
    paths = sorted(skeletons.glob("*-[LMR].txt"))
    if splits := sorted([*root.glob("cross[-_]*.txt"), *root.glob("*/cross[-_]*.txt")], key=lambda path: path.name):
        training, *test = re.split(r"(?i)valid\w*|test\w*", read_text(splits[0]), maxsplit=1)
        names = set(re.findall(PKU_TAKE, training if split == "train" else "".join(test)))
        paths = [path for path in paths if path.stem in names]
    else:
        warn(f"{root}: there is no split file such as cross-subject.txt, so every take is used.")
    return [TakeSource(path, labels / path.name, options) for path in paths if (labels / path.name).is_file()]
