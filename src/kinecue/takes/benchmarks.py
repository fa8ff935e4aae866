"""Public benchmarks' folders: where each keeps its labels, and its split into training and test takes."""

import re
from dataclasses import replace
from pathlib import Path

from kinecue.core.errors import warn
from kinecue.io.formats.benchmarks import is_precog
from kinecue.io.options import ReadOptions
from kinecue.io.text.files import read_text
from kinecue.takes.source import TakeSource

OAD_SPLITS = {
    "train": "1 2 3 4 7 8 9 14 15 16 18 19 20 22 23 24 25 32 33 34 35 37 38 39 49 50 51 54 57 58",
    "test": "0 10 13 17 21 26 27 28 29 36 40 41 42 43 44 45 52 53 55 56",
}
PRECOG_LAST_TRAINING_SUBJECT = 8
PKU_TAKE = r"\d{4}-[LMR]"


def benchmark_takes(root: Path, split: str, options: ReadOptions) -> list[TakeSource]:
    """The takes of `split`, if `root` is a benchmark's folder."""
    return next(filter(None, (takes(root, split, options) for takes in (_oad, _precog, _utkinect, _pku_mmd))), [])


def benchmark_take(path: Path, options: ReadOptions) -> TakeSource | None:
    """One recording of OAD, UTKinect or PKU-MMD, with its labels."""
    subject, above, places = None, path.absolute().parents[:2], [path / "label" / "label.txt"]
    if match := re.fullmatch(r"joints_(s(\d\d)_e\d\d)\.txt", path.name):
        subject, options = str(int(match[2])), replace(options, tier=(match[1],))
        places = [folder / "actionLabel.txt" for folder in above]
    elif re.fullmatch(PKU_TAKE, path.stem) and (folder := _pku_folder(above[-1], "label")):
        places = [folder / path.name]
    return next((TakeSource(path, labels, options, subject) for labels in places if labels.is_file()), None)


def _oad(root: Path, split: str, options: ReadOptions) -> list[TakeSource]:
    root = root / "data" if (root / "data").is_dir() else root
    return [take for name in OAD_SPLITS[split].split() if (take := benchmark_take(root / name, options))]


def _precog(root: Path, split: str, options: ReadOptions) -> list[TakeSource]:
    matches = ((re.fullmatch(r"Seq(\d+)_(\d+)", path.stem), path) for path in root.glob("Seq*.csv"))
    found = sorted((int(match[2]), int(match[1]), path) for match, path in matches if match and is_precog(path))
    wanted = (each for each in found if (each[0] <= PRECOG_LAST_TRAINING_SUBJECT) == (split == "train"))
    return [TakeSource(path, None, options, str(subject)) for subject, _, path in wanted]


def _utkinect(root: Path, split: str, options: ReadOptions) -> list[TakeSource]:
    paths = [*root.glob("joints_*.txt"), *root.glob("*/joints_*.txt")] if (root / "actionLabel.txt").is_file() else []
    takes = (benchmark_take(path, options) for path in sorted(paths))
    return [take for take in takes if take and int(take.subject or 0) % 2 == (split == "train")]


def _pku_folder(root: Path, word: str) -> Path | None:
    """The published archives' folders are named like `PKU_Skeleton_Renew` and `Train_Label_PKU_final`."""
    folders = sorted([*root.glob("*/"), *root.glob("*/*/")])
    named = (folder for folder in folders if word in str(folder.relative_to(root)).lower())
    return next((folder for folder in named if any(folder.glob("[0-9][0-9][0-9][0-9]-[LMR].txt"))), None)


def _pku_mmd(root: Path, split: str, options: ReadOptions) -> list[TakeSource]:
    """The split of the first `cross-*.txt` found, with cross-subject before cross-view. With none, every take."""
    if not ((skeletons := _pku_folder(root, "skeleton")) and (labels := _pku_folder(root, "label"))):
        return []
    paths = sorted(skeletons.glob("*-[LMR].txt"))
    if splits := sorted([*root.glob("cross[-_]*.txt"), *root.glob("*/cross[-_]*.txt")], key=lambda path: path.name):
        training, *test = re.split(r"(?i)valid\w*|test\w*", read_text(splits[0]), maxsplit=1)
        names = set(re.findall(PKU_TAKE, training if split == "train" else "".join(test)))
        paths = [path for path in paths if path.stem in names]
    else:
        warn(f"{root}: there is no split file such as cross-subject.txt, so every take is used.")
    return [TakeSource(path, labels / path.name, options) for path in paths if (labels / path.name).is_file()]
