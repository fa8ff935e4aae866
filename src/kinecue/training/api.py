"""Training as users call it. torch is imported only once the arguments are known to be good."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError, require
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.evaluation.evaluate import evaluate_takes
from kinecue.evaluation.outcome import Outcome, respelled
from kinecue.evaluation.result import Evaluation
from kinecue.io import load_takes
from kinecue.training.job import Progress
from kinecue.training.options import TrainOptions
from kinecue.training.splits import grouped
from kinecue.training.summary import Summary

Data = StrPath | Sequence[StrPath]


def train(
    data: Data, output: StrPath, *, validation: Data = (), progress: Progress | None = None, **settings: Any
) -> Summary:
    """Train on labelled takes, or on a benchmark's training split, and write the model to `output`.

    `settings` are the fields of `TrainOptions` and the reading options. `validation` names takes to hold out, in place
    of a fifth of `data`. An existing `output` is replaced only by a finished model.
    """
    options, reading = _split(settings)
    _check_writable(Path(output))
    takes = load_takes(data, "train", **reading)
    held_out = load_takes(validation, "train", **reading) if validation else []

    from kinecue.training.pipeline import train_takes

    return train_takes(takes, output, options, held_out, progress)


def cross_validate(
    data: Data, *, by: str = "recording", folds: int = 5, progress: Progress | None = None, **settings: Any
) -> Evaluation:
    """How models trained like this do on a `recording` or a `subject` that they have not seen.

    The takes are dealt into at most `folds` groups, and each group is evaluated by a model trained on the others.
    """
    options, reading = _split(settings)
    if by not in ("recording", "subject") or folds < 2:
        raise KinecueError(
            f"cross-validation is by recording or by subject, in 2 or more folds; not by {by} in {folds}."
        )
    takes = respelled(load_takes(data, "train", **reading))
    if by == "subject" and (unknown := [take.recording.name for take in takes if take.subject is None]):
        raise KinecueError(
            f"{unknown[0]}: nobody is named as its subject. List it in subjects.csv (recording,subject)."
        )
    groups = grouped(takes, by)
    if len(groups) < 2:
        raise KinecueError(f"{takes[0].recording.name}: cross-validation by {by} needs at least two {by}s.")
    folds = min(folds, len(groups))
    outcomes = []
    for fold in range(folds):
        held = [take for group in groups[fold::folds] for take in group]
        outcomes += _fold([take for take in takes if take not in held], held, options)
        if progress:
            progress("Cross-validating", fold + 1, folds)
    return Evaluation(f"{folds}-fold cross-validation by {by}", tuple(outcomes))


def _fold(takes: list[Take], held: list[Take], options: TrainOptions) -> tuple[Outcome, ...]:
    from kinecue.training.pipeline import train_takes

    with TemporaryDirectory() as folder:
        return evaluate_takes(train_takes(takes, Path(folder, "model.onnx"), options).path, held).outcomes


def _split(settings: dict[str, Any]) -> tuple[TrainOptions, dict[str, Any]]:
    names = {field.name for field in fields(TrainOptions)}
    options = TrainOptions(**{name: value for name, value in settings.items() if name in names and value is not None})
    require("vgg16" if options.model == "vgg16" else "train", "Training", "torch", "onnx")
    return options, {name: value for name, value in settings.items() if name not in names}


def _check_writable(output: Path) -> None:
    """Found out now, and not after minutes of training."""
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if output.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise KinecueError(f"{output}: a model cannot be written there. Give a file name in a writable folder.")
    if output.exists() and output.suffix.lower() != ".onnx":
        raise KinecueError(
            f"{output}: it exists and is not an .onnx file, so it is kept. Name the model like model.onnx."
        )
