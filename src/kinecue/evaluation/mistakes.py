"""Misses and false events, each with what happened instead."""

from typing import Any, Literal, NamedTuple

from kinecue.core.events import Segment
from kinecue.evaluation.matching import iou, match, overlapping
from kinecue.evaluation.outcome import Outcome


class Mistake(NamedTuple):
    recording: str
    kind: Literal["miss", "false event"]
    segment: Segment
    cause: str
    """In words, from the segment on the other side that fits it best."""

    def to_dict(self) -> dict[str, Any]:
        where = {name: getattr(self.segment, name) for name in ("label", "body", "start", "end")}
        where |= {"partner": self.segment.partner} if self.segment.partner else {}
        return {"recording": self.recording, "kind": self.kind, **where, "cause": self.cause}


def mistakes_of(outcome: Outcome, least: float) -> list[Mistake]:
    """What is left over after matching at an IoU of `least`, by time."""
    truths, detections = outcome.truths, outcome.detections
    if detections is None:
        return []
    misses = dict.fromkeys(range(len(truths)), "nothing detected")
    false = dict.fromkeys(range(len(detections)), "nothing labelled")
    for fit, i, j in sorted((iou(truths[i], detections[j]), i, j) for i, j in overlapping(truths, detections)):
        true, found = truths[i], detections[j]
        if true.label == found.label:
            misses[i] = f"detected as {found.start:.2f} to {found.end:.2f} s (IoU {fit:.2f})"
            false[j] = f"labelled as {true.start:.2f} to {true.end:.2f} s (IoU {fit:.2f})"
        else:
            misses[i], false[j] = f"taken for {found.label}", f"during {true.label}"
    for j, i in match(truths, detections, least).items():
        del misses[i], false[j]
    mistakes = [Mistake(outcome.name, "miss", truths[i], cause) for i, cause in misses.items()]
    mistakes += [Mistake(outcome.name, "false event", detections[j], cause) for j, cause in false.items()]
    return sorted(mistakes, key=lambda mistake: mistake.segment.start)
