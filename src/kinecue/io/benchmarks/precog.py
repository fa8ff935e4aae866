"""The PRECOG dataset (Jardim, 2016): an ordinary table, whose rate and class names come from its documentation."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables import reader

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


def is_precog(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb"(?i)HipCenter\W+Spine\W+ShoulderCenter", file.read(64)))


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    names = {str(number): name for number, name in enumerate(CLASSES)}
    for poses in reader.read(path, options):
        if poses.labels is not None and is_precog(path):
            labels = np.array([names.get(label, label) for label in poses.labels.tolist()])
            poses = poses._replace(format="precog", rate=options.fps or FPS, up="+y", units="m", labels=labels)
        yield poses
