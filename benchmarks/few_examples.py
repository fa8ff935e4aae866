"""Learning from three examples: `python -m benchmarks.few_examples DATA`. docs/accuracy.md has the protocol.

DATA holds the folders msrc12, oad and shrec21. Settings are chosen with `--development`, which shares no person with
the projects that are reported.
"""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from kinecue import Detector, KinecueWarning, Recording, Segment
from kinecue.core.recording import Take
from kinecue.evaluation.metrics import tally
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes
from kinecue.training.pipeline import train_takes

EXAMPLES, GESTURES = 3, 4
COLUMNS = ("Found", "Right", "Untaught", "False a minute", "Delay, s")
type Detect = Callable[[Recording], list[Segment]]


class Project(NamedTuple):
    lessons: list[Take]
    """All that training gets."""
    trials: list[Take]
    """Takes of taught gestures and of others."""
    idle: list[Take]
    """Takes with none of the gestures."""
    other_takes: list[Take] | None = None
    """The teacher's second takes of the taught gestures, which were instructed in another way and may differ."""


def split(take: Take, count: int) -> tuple[Take, Take]:
    """A take up to the pause after its first `count` actions, and from there on."""
    recording, segments = take.recording, take.segments
    frame = int(np.searchsorted(recording.times, (segments[count - 1].end + segments[count].start) / 2))
    return (
        replace(take, recording=recording.slice(0, frame), segments=segments[:count]),
        replace(take, recording=recording.slice(frame, len(recording.times)), segments=segments[count:]),
    )


def person(take: Take) -> str:
    return Path(take.recording.name).stem.split("-")[0]


def body_projects(
    takes: Sequence[Take], idle: list[Take], teachers: int, count: int, draw: int = 0
) -> Iterator[Project]:
    """Each person in turn leads a project of four gestures, drawn at random from those that all its teachers did."""
    people, rng = sorted(set(map(person, takes))), np.random.default_rng(teachers + 10 * draw)
    for first in range(count):
        chosen = [people[(first + 3 * i) % len(people)] for i in range(teachers)]
        firsts = [{t.segments[0].label: t for t in reversed(takes) if person(t) == who} for who in chosen]
        gestures = rng.choice(sorted(set.intersection(*map(set, firsts))), GESTURES, replace=False)
        lessons, later = zip(*(split(own[name], EXAMPLES) for own in firsts for name in gestures), strict=True)
        if teachers == 1:
            used = [firsts[0][name] for name in gestures]
            own = [take for take in takes if person(take) in chosen and take not in used]
            again = [take for take in own if take.segments[0].label in gestures]
            yield Project(list(lessons), [*later, *(take for take in own if take not in again)], idle, again)
        else:
            yield Project(list(lessons), [take for take in takes if person(take) not in chosen], idle)


def figures(project: Project, detect: Detect) -> tuple[float, ...]:
    """By `COLUMNS`."""
    taught = {segment.label for take in project.lessons for segment in take.segments}
    pairs, fired = [], []
    for take in project.trials:
        found = detect(take.recording)
        truths = [segment for segment in take.segments if segment.label in taught]
        others = [segment for segment in take.segments if segment.label not in taught]
        fired += [any(event.overlap(segment) for event in found) for segment in others]
        if truths:
            pairs.append((truths, [event for event in found if not any(map(event.overlap, others))]))
    total = tally(pairs, 0)
    hits = len(total.matches)
    minutes = sum(take.recording.duration for take in project.idle) / 60
    return (
        hits / (hits + len(total.missed)),
        hits / (hits + len(total.false)) if hits else 0.0,
        float(np.mean(fired)),
        sum(len(detect(take.recording)) for take in project.idle) / minutes if minutes else np.nan,
        float(np.median([event.detected_at - truth.start for truth, event in total.matches] or np.nan)),
    )


def hand_projects(lessons: Sequence[Take], trials: list[Take], count: int) -> Iterator[Project]:
    """Three examples each of six classes, cut out with up to two seconds of the pauses around them."""
    rng, examples = np.random.default_rng(0), defaultdict(list)
    for take in lessons:
        ends = [0.0, *(segment.end for segment in take.segments)]
        starts = [*(segment.start for segment in take.segments[1:]), np.inf]
        for segment, before, after in zip(take.segments, ends, starts, strict=False):
            span = take.recording.times.searchsorted([max(before, segment.start - 2), min(after, segment.end + 2)])
            examples[segment.label].append(replace(take, recording=take.recording.slice(*span), segments=(segment,)))
    for _ in range(count):
        chosen = (examples[name] for name in rng.choice(sorted(examples), 6, replace=False))
        yield Project([each[i] for each in chosen for i in rng.permutation(len(each))[:EXAMPLES]], trials, [])


def cases(data: Path, development: bool) -> Iterator[tuple[str, Iterator[Project]]]:
    """Development has ten people and the training splits. The report has the other ten and the test splits."""
    takes = [take for take in load_takes(data / "msrc12") if (person(take) <= "p10") == development]
    layout, split_name = takes[0].recording.layout, "train" if development else "test"

    def narrowed(daily: Recording) -> Recording:
        return replace(daily, joints=daily.joints[:, :, daily.layout.indices(layout.joints)], layout=layout)

    idle = [replace(take, recording=narrowed(take.recording)) for take in load_takes(data / "oad", split_name)]
    draw = 0 if development else 1
    yield "One teacher", body_projects(takes, idle, 1, 8, draw)
    yield "Strangers", body_projects(takes, idle, 3, 8, draw)
    hands = load_takes(data / "shrec21", "train")
    lessons, trials = (hands[::2], hands[1::2]) if development else (hands, load_takes(data / "shrec21", "test"))
    yield "Hands", hand_projects(lessons, trials, 4)


def trained(lessons: list[Take]) -> Detect:
    with TemporaryDirectory() as folder:
        return Detector(train_takes(lessons, Path(folder, "model.onnx"), TrainOptions()).path).detect


def matched(lessons: list[Take]) -> Detect:
    from benchmarks.templates import TemplateMatcher

    return TemplateMatcher(lessons).detect


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--dtw", action="store_true", help="measure the template matcher in place of Kinecue")
    parser.add_argument("--only", default="", help="a word from the case's title")
    parser.add_argument("--projects", type=int, help="the most for each case")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", KinecueWarning)
    print(f"| Case | {' | '.join(COLUMNS)} |\n|{'---|' * (1 + len(COLUMNS))}")
    for title, projects in cases(arguments.data, arguments.development):
        rows = defaultdict(list)
        for project in islice(projects, arguments.projects) if arguments.only in title else ():
            detect = cache((matched if arguments.dtw else trained)(project.lessons))
            rows[title].append(figures(project, detect))
            if project.other_takes is not None:
                wider = project._replace(trials=[*project.trials, *project.other_takes])
                rows[f"{title}, also in second takes"].append(figures(wider, detect))
        for name, results in rows.items():
            cells = (f"{mean:.2f}" for mean in np.ma.masked_invalid(results).mean(axis=0).filled(np.nan))
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
