"""The tables of docs/accuracy.md, on the test splits: `python -m benchmarks.accuracy DATA WORK [TABLE]...`.

DATA holds the folders oad, precog, utkinect and shrec21. Models are kept in WORK, so a stopped run can go on.
"""

import argparse
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks import perturb
from kinecue import Detector, KinecueWarning
from kinecue.core.recording import Take
from kinecue.evaluation.evaluate import assess
from kinecue.evaluation.result import Evaluation
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes
from kinecue.training.pipeline import train_takes

Figures = dict[str, Any]
COLUMNS: dict[str, tuple[Callable[[Figures], float | None], int]] = {
    "Action accuracy %": (lambda figures: 100 * figures["action_accuracy"], 1),
    "Frame accuracy %": (lambda figures: 100 * figures["frame_accuracy"], 1),
    "F1@0.5": (lambda figures: figures["event_f1"]["0.5"], 3),
    "F1@0.6": (lambda figures: figures["event_f1"]["0.6"], 3),
    "Detection rate": (lambda figures: figures["detection_rate"], 3),
    "False rate": (lambda figures: figures["false_rate"], 3),
    "False events a minute": (lambda figures: figures["false_events_per_minute"], 2),
    "Median delay, s": (lambda figures: figures["delay"]["median"], 2),
}


class Case(NamedTuple):
    title: str
    data: str
    lookahead: float | None = None
    only: tuple[str, ...] = ()
    """The training recordings, if not all."""


OAD, SHREC = Case("OAD", "oad"), Case("SHREC'21", "shrec21")
CASES = (
    OAD,
    Case("OAD, look-ahead 2.5 s", "oad", 2.5),
    Case("OAD, five takes", "oad", only=("1", "9", "20", "33", "49")),
    Case("PRECOG", "precog"),
    Case("UTKinect", "utkinect"),
    SHREC,
)
load = cache(load_takes)


class Bench(NamedTuple):
    data: Path
    work: Path
    seeds: range

    def training_takes(self, case: Case) -> list[Take]:
        takes = load(self.data / case.data, "train")
        return [take for take in takes if not case.only or Path(take.recording.name).name in case.only]

    def model(self, case: Case, seed: int) -> Path:
        path = self.work / f"{case.data}-{case.lookahead}-{len(case.only)}-{seed}.onnx"
        if not path.exists():
            train_takes(self.training_takes(case), path, TrainOptions(lookahead=case.lookahead, seed=seed))
        return path

    def test(self, detector: Detector, case: Case, change: perturb.Change | None = None) -> Evaluation:
        rng, takes = np.random.default_rng(0), load(self.data / case.data, "test")
        return Evaluation(case.title, tuple(assess(detector, change(t, rng) if change else t) for t in takes))

    def ours(self, case: Case, change: perturb.Change | None = None, sensitivity: float = 0) -> Iterator[Evaluation]:
        return (
            self.test(Detector(self.model(case, seed), sensitivity=sensitivity), case, change) for seed in self.seeds
        )


def header(*titles: str) -> str:
    return f"| {' | '.join(titles)} |\n|{'---|' * len(titles)}"


def row(title: str, results: Iterable[Evaluation], columns: Sequence[str] = tuple(COLUMNS)) -> str:
    """The mean and, for several results, the standard deviation."""
    figures, cells = [result.to_dict() for result in results], [title]
    for pick, digits in map(COLUMNS.__getitem__, columns):
        values = np.array([pick(each) for each in figures], dtype=float)
        cells.append(f"{values.mean():.{digits}f}" + (f" ± {values.std(ddof=1):.{digits}f}" if len(values) > 1 else ""))
    return f"| {' | '.join(cells)} |"


def kinecue(bench: Bench) -> Iterator[str]:
    yield header("Kinecue", *COLUMNS)
    for case in CASES:
        yield row(case.title, bench.ours(case))


def minirocket(bench: Bench) -> Iterator[str]:
    from benchmarks.minirocket import RocketDetector

    yield header("MiniRocket", *COLUMNS)
    for case in CASES:
        options = (TrainOptions(lookahead=case.lookahead, seed=seed) for seed in bench.seeds)
        yield row(case.title, (bench.test(RocketDetector(bench.training_takes(case), o), case) for o in options))


def robustness(bench: Bench) -> Iterator[str]:
    columns = ("F1@0.5", "F1@0.6")
    yield header("Change", *columns)
    for title, change in {"OAD as recorded": None, **perturb.BODY_CHANGES}.items():
        yield row(title, bench.ours(OAD, change), columns)
    for title, change in {"SHREC'21 as recorded": None, "Half the frame rate": perturb.HALF_RATE}.items():
        yield row(title, bench.ours(SHREC, change), columns)


def delay(bench: Bench) -> Iterator[str]:
    columns = ("Action accuracy %", "F1@0.6", "Detection rate", "False events a minute", "Median delay, s")
    yield header("OAD, seed 0", *columns)
    for lookahead in (0.0, None, 1.0, 2.5):
        detector = Detector(bench.model(OAD._replace(lookahead=lookahead), 0))
        yield row(f"`--lookahead {detector.info.lookahead:g}`", [bench.test(detector, OAD)], columns)
    for sensitivity in (-0.8, -0.4, 0.4, 0.8):
        yield row(f"`--sensitivity {sensitivity}`", [next(bench.ours(OAD, sensitivity=sensitivity))], columns)


def main() -> None:
    tables = {table.__name__: table for table in (kinecue, robustness, delay, minirocket)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(tables)}; all by default")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", KinecueWarning)
    warnings.filterwarnings("ignore", ".*very little variation")
    for name in arguments.tables or tables:
        print()
        for line in tables[name](Bench(arguments.data, arguments.work, range(arguments.seeds))):
            print(line, flush=True)


if __name__ == "__main__":
    main()
