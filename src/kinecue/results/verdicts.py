"""Mistakes as people count them, from `Evaluation.to_dict`.

The metrics match at an IoU of 0.5, so one detection of the right action with loose boundaries is both a miss and a
false event. Here it is one mistake, `mistimed`, and what remains false is what `false_events_per_minute` counts.
"""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from kinecue.core.events import Segment
from kinecue.evaluation.matching import match

MISS, FALSE, MISTIMED = "miss", "false event", "mistimed"
_LEFT_OVER = {MISS: "one event covered it and its neighbour", FALSE: "a second event for one action"}


class Tally(NamedTuple):
    labelled: int
    found: int
    mistimed: int
    missed: int
    false: int


def mistakes(figures: dict[str, Any]) -> list[dict[str, Any]]:
    """Like `figures["mistakes"]`. A mistimed action has the times of its label."""
    by_recording = defaultdict(list)
    for mistake in figures["mistakes"]:
        by_recording[mistake["recording"]].append(dict(mistake))
    return [mistake for some in by_recording.values() for mistake in _paired(some)]


def tallies(figures: dict[str, Any]) -> dict[str, Tally]:
    counts = Counter((mistake["label"], mistake["kind"]) for mistake in mistakes(figures))
    return {
        name: Tally(row["segments"], row["found"], *(counts[name, kind] for kind in (MISTIMED, MISS, FALSE)))
        for name, row in figures["per_class"].items()
    }


def _paired(some: list[dict[str, Any]]) -> list[dict[str, Any]]:
    misses, false = ([each for each in some if each["kind"] == kind] for kind in (MISS, FALSE))
    for mistake in some:
        if "(IoU " in mistake["cause"]:
            mistake["cause"] = _LEFT_OVER[mistake["kind"]]
    pairs = match(list(map(_segment, misses)), list(map(_segment, false)), 0)
    for j, i in pairs.items():
        misses[i] |= {"kind": MISTIMED, "cause": f"labelled {_span(misses[i])}, detected {_span(false[j])}"}
    left = misses + [each for j, each in enumerate(false) if j not in pairs]
    return sorted(left, key=lambda mistake: mistake["start"])


def _segment(mistake: dict[str, Any]) -> Segment:
    return Segment(
        mistake["start"], mistake["end"], mistake["label"], mistake["body"], partner=mistake.get("partner", "")
    )


def _span(mistake: dict[str, Any]) -> str:
    return f"{mistake['start']:.1f} to {mistake['end']:.1f} s"
