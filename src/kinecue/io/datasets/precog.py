"""The PRECOG dataset (Jardim, 2016): an ordinary table, whose rate and class names come from its documentation."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinecue.io.options import Options
from kinecue.io.parsed import Poses
from kinecue.io.tables import reader
from kinecue.io.takes import TakeSource

FPS = 30.0
CLASSES = (
    "",
    "right punch",
    "left punch",
    "front right kick",
    "front left kick",
    "side right kick",
    "side left kick",
    "back fist",
    "elbow strike",
)
LAST_TRAINING_SUBJECT = 8


def _is_precog(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb"(?i)HipCenter\W+Spine\W+ShoulderCenter", file.read(64)))


def read(path: Path, options: Options) -> Iterator[Poses]:
    names = {str(number): name for number, name in enumerate(CLASSES)}
    for poses in reader.read(path, options):
        if poses.labels is not None and _is_precog(path):
            labels = np.array([names.get(label, label) for label in poses.labels.tolist()])
            poses = poses._replace(format="precog", rate=options.fps or FPS, up="+y", units="m", labels=labels)
        yield poses


def takes(root: Path, split: str, options: Options) -> list[TakeSource] | None:
    matches = ((re.fullmatch(r"Seq(\d+)_(\d+)", path.stem), path) for path in root.glob("Seq*.csv"))
    found = sorted((int(match[2]), int(match[1]), path) for match, path in matches if match)
    if not (found and _is_precog(found[0][2])):
        return None
    return [
        TakeSource(path, None, options, str(subject))
        for subject, _, path in found
        if (subject <= LAST_TRAINING_SUBJECT) == (split == "train")
    ]
