"""Every figure of an evaluation, from the outcomes of its takes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kinecue.core.events import BACKGROUND
from kinecue.evaluation import metrics
from kinecue.evaluation.metrics import Pair, ratio, tally
from kinecue.evaluation.mistakes import Mistake, mistakes_of
from kinecue.evaluation.outcome import Outcome

IOUS = (0.1, 0.3, 0.5, 0.6, 0.7)
# Delays, the per-class counts and the list of mistakes use the first. Boundary scores use OAD's customary second.
USUAL_IOU, BOUNDARY_IOU = 0.5, 0.6
FOLD_FIGURES = ("event_f1", "count_error", "false_events_per_minute", "action_accuracy")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A figure that nothing in the takes defines, such as the delay where nothing was found, is None."""

    model: str
    """What was evaluated, in words."""
    outcomes: tuple[Outcome, ...]
    failures: tuple[str, ...] = ()
    """Why each take that could not be evaluated was left out."""
    folds: tuple[tuple[int, ...], ...] = ()
    """For cross-validation: the indices of each fold's outcomes."""

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Background and every class: the rows and columns of the confusion matrices."""
        return tuple(dict.fromkeys([BACKGROUND, *(label for outcome in self.outcomes for label in outcome.labels)]))

    @property
    def has_events(self) -> bool:
        return any(outcome.detections is not None for outcome in self.outcomes)

    @cached_property
    def confusion(self) -> np.ndarray:
        return self._pooled("confusion")

    @cached_property
    def action_confusion(self) -> np.ndarray:
        return self._pooled("action_confusion")

    @property
    def action_accuracy(self) -> float | None:
        return ratio(self.action_confusion.trace(), self.action_confusion.sum())

    @property
    def frame_accuracy(self) -> float | None:
        return ratio(self.confusion.trace(), self.confusion.sum())

    def event_f1(self, iou: float = USUAL_IOU) -> float | None:
        return tally(self._pairs, iou).f1

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """Misses and false events at IoU 0.5, by recording and time."""
        return [mistake for outcome in self.outcomes for mistake in mistakes_of(outcome, USUAL_IOU)]

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `kinecue evaluate --json` prints it. Keys of `event_f1` and `map` are IoU thresholds."""
        seconds = sum(outcome.duration - outcome.gaps for outcome in self.outcomes)
        figures: dict[str, Any] = {
            "model": self.model,
            "recordings": len(self.outcomes),
            "seconds": seconds,
            "frames": int(max(self.confusion.sum(), self.action_confusion.sum())),
            "action_accuracy": self.action_accuracy,
            "frame_accuracy": self.frame_accuracy,
        }
        actions = self.action_confusion
        per_class: dict[str, dict[str, Any]] = {
            label: {"action_f1": ratio(2 * actions[i, i], actions[i].sum() + actions[:, i].sum())}
            for i, label in enumerate(self.labels)
            if i
        }
        if self.has_events:
            figures |= self._event_figures(seconds, per_class)
        if self.folds:
            figures |= self._fold_figures()
        return figures | {
            "per_class": per_class,
            "confusion": {"labels": self.labels, "frames": self.confusion.tolist(), "actions": actions.tolist()},
            "mistakes": [mistake.to_dict() for mistake in self.mistakes],
            "failures": self.failures,
        }

    @cached_property
    def _pairs(self) -> list[Pair]:
        return [(outcome.truths, outcome.detections) for outcome in self.outcomes if outcome.detections is not None]

    def _pooled(self, field: str) -> np.ndarray:
        total = np.zeros((len(self.labels), len(self.labels)), dtype=np.int64)
        for outcome in self.outcomes:
            rows = [self.labels.index(label) for label in outcome.labels]
            total[np.ix_(rows, rows)] += getattr(outcome, field)
        return total

    def _event_figures(self, seconds: float, per_class: dict[str, dict[str, Any]]) -> dict[str, Any]:
        """The pooled figures. Those of each class are added to `per_class`."""
        totals = {iou: tally(self._pairs, iou) for iou in IOUS}
        counts = {iou: total.counts_by_class() for iou, total in totals.items()}
        for label, row in per_class.items():
            hits, missed, false = (count[label] for count in counts[USUAL_IOU])
            row["event_f1"] = {str(iou): metrics.f1(*(count[label] for count in counts[iou])) for iou in IOUS}
            row |= {"segments": hits + missed, "found": hits, "missed": missed, "false": false}
            row |= {"precision": ratio(hits, hits + false), "recall": ratio(hits, hits + missed)}
        start_score, end_score = metrics.boundary_scores(totals[BOUNDARY_IOU])
        detection_rate, false_rate = metrics.shrec_rates(self._pairs)
        start_delays, end_delays = metrics.delays(totals[USUAL_IOU])
        errors = metrics.count_errors(self._pairs)
        for label, row in per_class.items():
            row["count_error"] = _count_figures([error for name, error in errors if name == label])["mean_error"]
        return {
            "segments": sum(len(truths) for truths, _ in self._pairs),
            "detections": sum(len(detections) for _, detections in self._pairs),
            "event_f1": {str(iou): total.f1 for iou, total in totals.items()},
            "map": {str(iou): metrics.mean_average_precision(self._pairs, iou) for iou in IOUS},
            "start_score": start_score,
            "end_score": end_score,
            "detection_rate": detection_rate,
            "false_rate": false_rate,
            "false_events_per_minute": ratio(len(tally(self._pairs, 0).false), seconds / 60),
            "delay": _spread(start_delays),
            "end_delay": _spread(end_delays),
            "count": _count_figures([error for _, error in errors]),
        }

    def _fold_figures(self) -> dict[str, Any]:
        """Each fold's main figures, and how they vary."""
        folds: list[dict[str, Any]] = []
        for indices in self.folds:
            outcomes = tuple(self.outcomes[i] for i in indices)
            figures = Evaluation(self.model, outcomes).to_dict()
            folds.append(
                {
                    "recordings": [outcome.name for outcome in outcomes],
                    "subjects": sorted({outcome.subject for outcome in outcomes if outcome.subject}),
                    "event_f1": figures.get("event_f1", {}).get(str(USUAL_IOU)),
                    "count_error": figures.get("count", {}).get("mean_error"),
                    "false_events_per_minute": figures.get("false_events_per_minute"),
                    "action_accuracy": figures["action_accuracy"],
                }
            )
        spread = {name: _variation([fold[name] for fold in folds if fold[name] is not None]) for name in FOLD_FIGURES}
        return {"folds": folds, "spread": spread}


def _count_figures(errors: list[int]) -> dict[str, float | None]:
    sizes = [abs(error) for error in errors]
    return {
        "cases": len(sizes),
        "exact": ratio(sizes.count(0), len(sizes)),
        "within_one": ratio(sum(size <= 1 for size in sizes), len(sizes)),
        "mean_error": ratio(sum(sizes), len(sizes)),
    }


def _variation(values: list[float]) -> dict[str, float | None]:
    return {
        "mean": ratio(sum(values), len(values)),
        "sd": float(np.std(values, ddof=1)) if len(values) > 1 else None,
        "min": min(values, default=None),
        "max": max(values, default=None),
    }


def _spread(seconds: list[float]) -> dict[str, float | None]:
    median, p90 = np.percentile(seconds, [50, 90]).tolist() if seconds else (None, None)
    return {"median": median, "p90": p90}
