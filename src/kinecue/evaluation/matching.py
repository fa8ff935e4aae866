"""Pairing detections with true segments, one to one."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from kinecue.core.events import Segment

Measure = Callable[[Segment, Segment], float]

# Ratios of times that are equal on paper can differ in their last bits.
ROUNDING = 1e-9


def iou(truth: Segment, detection: Segment) -> float:
    shared = truth.overlap(detection)
    return shared / (truth.duration + detection.duration - shared) if shared else 0.0


def coverage(truth: Segment, detection: Segment) -> float:
    """The share of the true segment that the detection covers."""
    shared = truth.overlap(detection)
    return shared / truth.duration if shared else 0.0


def overlapping(truths: Sequence[Segment], detections: Sequence[Segment]) -> list[tuple[int, int]]:
    """Every `(truth index, detection index)` of one body or pair that shares time. `truths` are by start."""
    starts = [truth.start for truth in truths]
    reach = list(accumulate((truth.end for truth in truths), max))
    return [
        (i, j)
        for j, detection in enumerate(detections)
        for i in range(bisect_right(reach, detection.start), bisect_left(starts, detection.end))
        if (truths[i].body, truths[i].partner) == (detection.body, detection.partner)
        and truths[i].overlap(detection) > ROUNDING
    ]


def candidates(truths: Sequence[Segment], detections: Sequence[Segment]) -> list[tuple[int, int]]:
    """The overlapping pairs that also have the same class."""
    return [(i, j) for i, j in overlapping(truths, detections) if truths[i].label == detections[j].label]


def match(
    truths: Sequence[Segment], detections: Sequence[Segment], least: float, measure: Measure = iou
) -> dict[int, int]:
    """Detection index to truth index, over candidates whose `measure` is at least `least`. Best pairs go first."""
    scored = sorted((-measure(truths[i], detections[j]), i, j) for i, j in candidates(truths, detections))
    pairs: dict[int, int] = {}
    taken = set()
    for negated, i, j in scored:
        if -negated >= least - ROUNDING and i not in taken and j not in pairs:
            pairs[j] = i
            taken.add(i)
    return pairs
