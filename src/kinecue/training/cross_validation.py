"""Training several models, each tested on the takes that it was not given."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kinecue.core.errors import KinecueError, KinecueWarning
from kinecue.core.files import StrPath
from kinecue.evaluation.evaluate import evaluate_takes, files_of, loaded
from kinecue.evaluation.outcome import Outcome, respelled
from kinecue.evaluation.result import Evaluation
from kinecue.jobs.executor import Executor, Task, sift
from kinecue.models.job import Progress
from kinecue.models.options import TrainOptions
from kinecue.runtime.decoder import Sensitivity, sensitivity_shifts
from kinecue.takes.discovery import find_takes
from kinecue.takes.source import TakeSource
from kinecue.training.api import Data, split_settings
from kinecue.training.splits import class_counts, grouped


def cross_validate(
    data: Data,
    *,
    by: str = "recording",
    folds: int = 5,
    sensitivity: Sensitivity = 0.0,
    jobs: int = 1,
    cluster: str | None = None,
    resume: StrPath | None = None,
    keep_going: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Evaluation:
    """How models trained like this do on a `recording` or a `subject` that they have not seen.

    The takes are dealt into at most `folds` groups, and each group is evaluated by a model trained on the others.
    `settings` are those of `train`, and the other arguments those of `evaluate`.
    """
    options, reading = split_settings(settings)
    executor = Executor(jobs, cluster, resume)
    if by not in ("recording", "subject") or folds < 2:
        raise KinecueError(f"cross-validation is by recording or subject, in 2 or more folds; not by {by} in {folds}.")
    failures: list[str] = []
    sources, takes = zip(*loaded(find_takes(data, "train", reading), failures, keep_going, options.pairs), strict=True)
    sensitivity_shifts(sensitivity, sorted(class_counts(respelled(takes))))  # Refused now, not after a training.
    if by == "subject" and (unknown := [take.recording.name for take in takes if take.subject is None]):
        raise KinecueError(
            f"{unknown[0]}: nobody is named as its subject. List it in subjects.csv (recording,subject)."
        )
    groups = [[takes.index(take) for take in group] for group in grouped(takes, by)]
    if len(groups) < 2:
        raise KinecueError(f"{sources[0].name}: cross-validation by {by} needs at least two {by}s.")
    del takes  # Each fold reads its own, wherever it runs.

    folds = min(folds, len(groups))
    inputs = (*options.settings.files, *(path for source in sources for path in files_of(source)))
    held = ([index for group in groups[fold::folds] for index in group] for fold in range(folds))
    tasks = [Task(f"fold {n}", _fold, (sources, each, options, sensitivity), inputs) for n, each in enumerate(held, 1)]
    values = sift(executor.run(tasks, progress, "Cross-validating"), failures, keep_going)
    rows = sorted((index, fold, fields) for fold, value in enumerate(values) for index, fields in value)
    members = [tuple(i for i, row in enumerate(rows) if row[1] == fold) for fold in sorted({row[1] for row in rows})]
    name = f"{folds}-fold cross-validation by {by}"
    return Evaluation(name, tuple(Outcome.from_dict(fields) for *_, fields in rows), tuple(failures), tuple(members))


def _fold(
    sources: Sequence[TakeSource], held: list[int], options: TrainOptions, sensitivity: Sensitivity
) -> list[tuple[int, dict[str, Any]]]:
    """The index and the outcome of each held take."""
    from kinecue.training.pipeline import train_takes

    with warnings.catch_warnings(action="ignore", category=KinecueWarning):  # They were given at the first reading.
        takes = respelled(source.load(options.pairs) for source in sources)
    with TemporaryDirectory() as folder:
        summary = train_takes([take for i, take in enumerate(takes) if i not in held], Path(folder, "m.onnx"), options)
        if isinstance(sensitivity, Mapping):
            sensitivity = {name: value for name, value in sensitivity.items() if name in ("*", *summary.info.classes)}
        outcomes = evaluate_takes(summary.path, [takes[i] for i in held], sensitivity).outcomes
    return [(index, outcome.to_dict()) for index, outcome in zip(held, outcomes, strict=True)]
