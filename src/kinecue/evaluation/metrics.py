"""The event metrics. Each adds up counts over takes and divides last. docs/metrics.md defines them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinecue.core.events import Segment
from kinecue.evaluation.matching import ROUNDING, Measure, candidates, coverage, iou, match

Pair = tuple[Sequence[Segment], Sequence[Segment]]
"""One take's true segments, by start, and its detections."""


@dataclass(frozen=True)
class Tally:
    """One matching over all takes."""

    matches: list[tuple[Segment, Segment]]
    """`(truth, detection)`."""
    missed: list[Segment]
    false: list[Segment]

    @property
    def f1(self) -> float | None:
        return f1(len(self.matches), len(self.missed), len(self.false))

    def counts_by_class(self) -> tuple[Counter[str], Counter[str], Counter[str]]:
        """Matches, misses and false events."""
        matched = (truth for truth, _ in self.matches)
        hits, missed, false = (Counter(s.label for s in group) for group in (matched, self.missed, self.false))
        return hits, missed, false


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def f1(hits: int, missed: int, false: int) -> float | None:
    return ratio(2 * hits, 2 * hits + missed + false)


def tally(takes: Sequence[Pair], least: float, measure: Measure = iou) -> Tally:
    total = Tally([], [], [])
    for truths, detections in takes:
        pairs = match(truths, detections, least, measure)
        found = set(pairs.values())
        total.matches.extend((truths[i], detections[j]) for j, i in pairs.items())
        total.missed.extend(truth for i, truth in enumerate(truths) if i not in found)
        total.false.extend(detection for j, detection in enumerate(detections) if j not in pairs)
    return total


def boundary_scores(total: Tally) -> tuple[float | None, float | None]:
    """The start score and the end score."""
    count = len(total.matches) + len(total.missed) + len(total.false)
    starts = sum(math.exp(-abs(found.start - true.start) / true.duration) for true, found in total.matches)
    ends = sum(math.exp(-abs(found.end - true.end) / true.duration) for true, found in total.matches)
    return ratio(starts, count), ratio(ends, count)


def shrec_rates(takes: Sequence[Pair]) -> tuple[float | None, float | None]:
    """The detection rate and the false rate. A hit covers over half of a true segment; exactly half is not enough."""
    total = tally(takes, 0.5 + 2 * ROUNDING, coverage)
    truths = len(total.matches) + len(total.missed)
    return ratio(len(total.matches), truths), ratio(len(total.false), truths)


def delays(total: Tally) -> tuple[list[float], list[float]]:
    """Seconds from each true start to its start event, and from each true end to its end event."""
    return (
        [found.detected_at - true.start for true, found in total.matches if found.detected_at is not None],
        [found.ended_at - true.end for true, found in total.matches if found.ended_at is not None],
    )


def count_errors(takes: Sequence[Pair]) -> list[tuple[str, int]]:
    """The class, and the detections less the labels, for each class that a body or pair has either of in a take."""
    errors = []
    for take in takes:
        true, found = (Counter((s.label, s.body, s.partner) for s in segments) for segments in take)
        errors += [(key[0], found[key] - true[key]) for key in true | found]
    return errors


def mean_average_precision(takes: Sequence[Pair], least: float) -> float | None:
    """Over the classes that have true segments. The most confident detections choose their true segments first."""
    verdicts: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    for truths, detections in takes:
        options = defaultdict(list)
        for i, j in candidates(truths, detections):
            options[j].append((iou(truths[i], detections[j]), i))
        taken = set()
        for j in sorted(range(len(detections)), key=lambda j: -detections[j].confidence):
            overlap, i = max((option for option in options[j] if option[1] not in taken), default=(0.0, -1))
            hit = i >= 0 and overlap >= least - ROUNDING
            if hit:
                taken.add(i)
            verdicts[detections[j].label].append((detections[j].confidence, hit))
    counts = Counter(truth.label for truths, _ in takes for truth in truths)
    total = 0.0
    for label, count in counts.items():
        # Among equally confident detections the wrong ones go first, so that the order of takes does not matter.
        hits = np.array([hit for _, hit in sorted(verdicts[label], key=lambda v: (-v[0], v[1]))], dtype=bool)
        precision = hits.cumsum() / np.arange(1, len(hits) + 1)
        total += np.maximum.accumulate(precision[::-1])[::-1][hits].sum() / count
    return ratio(total, len(counts))
