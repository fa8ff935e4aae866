"""Runs a model over labelled takes."""

from collections.abc import Iterable, Sequence
from typing import Any

from kinecue.core.errors import warn
from kinecue.core.files import StrPath
from kinecue.core.recording import Take
from kinecue.detection.decoder import Sensitivity
from kinecue.detection.detector import Detector
from kinecue.detection.model_file import read_info
from kinecue.detection.scores import ScoreLog
from kinecue.evaluation.outcome import Outcome, outcome_of, respelled
from kinecue.evaluation.result import Evaluation
from kinecue.io import find_takes


def evaluate(
    model: StrPath, data: StrPath | Sequence[StrPath], *, sensitivity: Sensitivity = 0.0, **reading: Any
) -> Evaluation:
    """Compare a model's detections with the labels of `data`, or of a benchmark's test split."""
    read_info(model)
    return evaluate_takes(model, (source.load() for source in find_takes(data, "test", **reading)), sensitivity)


def evaluate_takes(model: StrPath, takes: Iterable[Take], sensitivity: Sensitivity = 0.0) -> Evaluation:
    info = read_info(model)
    if not info.has_background:
        from kinecue.evaluation.windows import evaluate_windows

        return evaluate_windows(model, info, respelled(takes, info.classes))
    detector = Detector(model, sensitivity=sensitivity)
    result = Evaluation(str(model), tuple(assess(detector, take) for take in takes))
    if unknown := result.labels[1 + len(info.classes) :]:
        warn(f"the model was not trained on {', '.join(unknown)}, so those segments count as misses.")
    return result


def assess(detector: Detector, take: Take) -> Outcome:
    (take,) = respelled([take], detector.info.classes)
    scores = ScoreLog(detector.info)
    return outcome_of(take, detector.info.classes, detector.detect(take.recording, scores), scores)
