"""Training as users call it. torch is imported only once the arguments are known to be good."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.io.options import OPTION_NAMES, ReadOptions
from kinecue.models.job import Progress
from kinecue.models.kinds import train_options
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes
from kinecue.training.summary import Summary

Data = StrPath | Sequence[StrPath]


def train(
    data: Data, output: StrPath, *, validation: Data = (), progress: Progress | None = None, **settings: Any
) -> Summary:
    """Train on labelled takes, or on a benchmark's training split, and write the model to `output`.

    `settings` are the fields of `TrainOptions` and the reading options. `validation` names takes to hold out, in place
    of a fifth of `data`. An existing `output` is replaced only by a finished model.
    """
    options, reading = split_settings(settings)
    _check_writable(Path(output))
    takes = load_takes(data, "train", reading, options.pairs)
    held_out = load_takes(validation, "train", reading, options.pairs) if validation else []

    from kinecue.training.pipeline import train_takes

    return train_takes(takes, output, options, held_out, progress)


def split_settings(settings: dict[str, Any]) -> tuple[TrainOptions, ReadOptions]:
    """The options for training and for reading. None means not given."""
    reading = {name: value for name, value in settings.items() if name in OPTION_NAMES}
    rest = {name: value for name, value in settings.items() if name not in reading and value is not None}
    return train_options(**rest), ReadOptions.of(**reading)


def _check_writable(output: Path) -> None:
    """Found out now, and not after minutes of training."""
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if output.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise KinecueError(f"{output}: a model cannot be written there. Give a file name in a writable folder.")
    if output.exists() and output.suffix.lower() != ".onnx":
        raise KinecueError(
            f"{output}: it exists and is not an .onnx file, so it is kept. Name the model like model.onnx."
        )
