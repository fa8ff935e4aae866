"""Runs a model over labelled takes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.evaluation.outcome import Outcome, outcome_of, respelled
from kinecue.evaluation.result import Evaluation
from kinecue.io.options import ReadOptions
from kinecue.jobs.detection import Model
from kinecue.jobs.executor import Executor, Task, sift
from kinecue.models.detector import Detector
from kinecue.models.job import Progress
from kinecue.models.kinds import code, kind_of
from kinecue.runtime.decoder import Sensitivity
from kinecue.runtime.model_file import ModelInfo, read_info
from kinecue.runtime.score_log import ScoreLog
from kinecue.takes.actors import without_partners
from kinecue.takes.discovery import find_takes
from kinecue.takes.source import TakeSource


def evaluate(
    model: StrPath,
    data: StrPath | Sequence[StrPath],
    *,
    sensitivity: Sensitivity = 0.0,
    jobs: int = 1,
    cluster: str | None = None,
    resume: StrPath | None = None,
    keep_going: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Evaluation:
    """Compare a model's detections with the labels of `data`, or of a benchmark's test split.

    `jobs`, `cluster` and `resume` are the fields of `Executor`. A take that cannot be evaluated is an error, or with
    `keep_going` is left out and listed in the result's `failures`.
    """
    info, executor = read_info(model), Executor(jobs, cluster, resume)
    sources = find_takes(data, "test", replace(ReadOptions.of(**reading), model_layout=info.scored_layout))
    failures: list[str] = []
    if info.has_background:
        opened = Model.of(model, sensitivity)
        tasks = [Task(source.name, _assess_source, (opened, source), files_of(source)) for source in sources]
        values = sift(executor.run(tasks, progress, "Evaluating"), failures, keep_going)
        result = _pooled(model, info.classes, map(Outcome.from_dict, values))
    else:
        if executor != Executor():
            warn("--jobs, --cluster and --resume are not used: a paper-protocol model uses every core, and its cache.")
        result = evaluate_takes(model, (take for _, take in loaded(sources, failures, keep_going)), sensitivity)
    return replace(result, failures=tuple(failures))


def evaluate_takes(model: StrPath, takes: Iterable[Take], sensitivity: Sensitivity = 0.0) -> Evaluation:
    """`evaluate` for takes that are in memory."""
    info = read_info(model)
    if not info.has_background:
        if sensitivity:
            raise KinecueError(f"{model}: a paper-protocol model gives no events, so --sensitivity does not apply.")
        return evaluate_windows(model, info, respelled(takes, info.classes))
    detector = Detector(model, sensitivity=sensitivity)
    return _pooled(model, info.classes, (assess(detector, take) for take in takes))


def evaluate_windows(model: StrPath, info: ModelInfo, takes: Iterable[Take], **settings: int) -> Evaluation:
    """A model without a background class gives no events, so only the classes of its windows are counted."""
    outcomes = (
        Outcome(take.recording.name, take.recording.duration, labels, 0 * counts, counts, subject=take.subject)
        for take, labels, counts in code(kind_of(model, info).classify)(model, info, takes, **settings)
    )
    return _pooled(model, info.classes, outcomes)


def assess(detector: Detector, take: Take) -> Outcome:
    (take,) = respelled([take if detector.info.pairs else without_partners(take)], detector.info.classes)
    scores = ScoreLog(detector.info)
    return outcome_of(take, detector.info.classes, detector.detect(take.recording, scores), scores)


def files_of(source: TakeSource) -> tuple[Any, ...]:
    """What loading a take reads."""
    return source.path, source.labels, *source.options.files


def loaded(
    sources: Sequence[TakeSource], failures: list[str], keep_going: bool, pairs: bool = False
) -> Iterator[tuple[TakeSource, Take]]:
    """The takes that can be read, in this process."""
    return sift(Executor().run([Task(source.name, _load, (source, pairs)) for source in sources]), failures, keep_going)


def _load(source: TakeSource, pairs: bool) -> tuple[TakeSource, Take]:
    return source, source.load(pairs)


def _assess_source(model: Model, source: TakeSource) -> dict[str, Any]:
    detector = model.open()
    return assess(detector, source.load(bool(detector.info.pairs))).to_dict()


def _pooled(model: StrPath, classes: Sequence[str], outcomes: Iterable[Outcome]) -> Evaluation:
    result = Evaluation(str(model), tuple(outcomes))
    if unknown := result.labels[1 + len(classes) :]:
        warn(f"the model was not trained on {', '.join(unknown)}, so those segments count as misses.")
    return result
