"""An evaluation as one HTML page, with no scripts and nothing to fetch."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import repeat
from typing import Any

import jinja2

from kinecue.core.events import ROUNDING, Segment
from kinecue.core.files import StrPath, replacing
from kinecue.evaluation.mistakes import Mistake
from kinecue.evaluation.outcome import Outcome
from kinecue.evaluation.result import Evaluation
from kinecue.results import tables, verdicts
from kinecue.results.colours import clock, colour

# A timeline fills the page's width, or scrolls where that would make a short action too thin to see.
_PIXELS_A_SECOND, _WIDEST = 3, 500_000
_PAGE_WIDTH, _TICK_GAP = 900, 70


def write_report(evaluation: Evaluation, path: StrPath, note: str = "") -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(report_html(evaluation, note).encode(errors="backslashreplace"))


def report_html(evaluation: Evaluation, note: str = "", starts: Sequence[float] = ()) -> str:
    """`note` is a sentence for the top of the page. `starts` says where each outcome begins, if not at time 0."""
    figures = evaluation.to_dict()
    listed, mistakes = verdicts.mistakes(figures), defaultdict(list)
    for mistake in evaluation.mistakes:
        mistakes[mistake.recording].append(mistake)
    labels, confusion = evaluation.labels, evaluation.confusion
    if not evaluation.has_events:
        labels, confusion = labels[1:], evaluation.action_confusion[1:, 1:]
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8")).render(
        evaluation=evaluation,
        note=note,
        extent=tables.extent(figures),
        overall=tables.overall(figures),
        per_class=tables.per_class_by_verdict(figures),
        colours={label: colour(i) for i, label in enumerate(evaluation.labels[1:])},
        confusion=list(zip(labels, confusion.tolist(), strict=True)),
        timelines=[
            _timeline(outcome, start, mistakes[outcome.name])
            for outcome, start in zip(evaluation.outcomes, starts or repeat(0.0), strict=False)
            if outcome.detections is not None
        ],
        mistakes=listed,
        counts=Counter((mistake["recording"], mistake["kind"]) for mistake in listed),
        clock=clock,
    )


def _timeline(outcome: Outcome, start: float, mistakes: list[Mistake]) -> dict[str, Any]:
    duration = outcome.duration or 1.0
    width = min(duration * _PIXELS_A_SECOND, _WIDEST)
    least = duration * _TICK_GAP / max(width, _PAGE_WIDTH)
    step = next((step for step in (1, 2, 5, 10, 15, 30, 60, 300, 900, 3600) if step >= least), least)
    wrong = {(mistake.kind, mistake.segment) for mistake in mistakes}
    sides = (("Labelled", "miss", outcome.truths), ("Detected", "false event", outcome.detections or ()))
    actors = dict.fromkeys((each.body, each.partner) for _, _, segments in sides for each in segments) or [("", "")]
    lanes = [
        (
            f"{side}, body {' and '.join(filter(None, actor))}" if len(actors) > 1 else side,
            [(s, (kind, s) in wrong) for s in row],
        )
        for actor in actors
        for side, kind, segments in sides
        for row in _rows(each for each in segments if (each.body, each.partner) == actor)
    ]
    return {
        "outcome": outcome,
        "duration": duration,
        "width": round(width),
        "start": start,
        "ticks": [i * step for i in range(math.ceil(start / step - 1e-9), int((start + duration) / step - 0.5) + 1)],
        "lanes": lanes,
    }


def _rows(segments: Iterable[Segment]) -> list[list[Segment]]:
    """One row, and more where actions happen at once."""
    rows: list[list[Segment]] = [[]]
    for segment in sorted(segments, key=lambda each: each.start):
        if (row := next((row for row in rows if not row or row[-1].end <= segment.start + ROUNDING), None)) is None:
            rows.append(row := [])
        row.append(segment)
    return rows
