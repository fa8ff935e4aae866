"""Counts and progress on UI-PRMD: `python -m benchmarks.counts DATA MODEL`. docs/counting.md has the protocol.

DATA holds the folder rehab. MODEL is trained first if it does not exist. Settings are chosen with
`--split development`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from kinecue import Detector, TickProgress
from kinecue.core.recording import Take, frames_of
from kinecue.io.options import ReadOptions
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes

SPLITS = {
    "odd": ("s01 s03 s05 s07", "s02 s04 s06"),
    "first": ("s01 s02 s03 s04", "s05 s06 s07"),
    "development": ("s01 s02 s03", "s04"),
}
"""Who teaches, and who is counted."""
LEFT_HANDED = "s07"
FPS = 30
# Metres of jitter on a pose that is held, since no tracker repeats a frame.
JITTER = 0.002


def replayed(take: Take, frames: np.ndarray) -> Take:
    """The take at these rising, fractional frame numbers."""
    old, low = take.recording, frames.astype(int)
    share = (frames - low)[:, None, None, None]
    joints = old.joints[low] * (1 - share) + old.joints[np.minimum(low + 1, len(old.times) - 1)] * share
    held = np.diff(frames, prepend=-1) == 0
    joints[held] += np.random.default_rng(0).normal(
        0, JITTER * np.ptp(joints[0, 0], axis=0).max() / 1.7, joints[held].shape
    )
    new = replace(old, times=np.arange(len(frames)) / FPS, joints=joints.astype(np.float32), body_ids=old.body_ids[low])
    edges = np.searchsorted(frames, [(s.start * FPS - 0.1, s.end * FPS - 0.1) for s in take.segments]) / FPS
    return Take(new, tuple(replace(s, start=a, end=b) for s, (a, b) in zip(take.segments, edges.tolist(), strict=True)))


def at_pace(pace: float) -> Callable[[Take], Take]:
    return lambda take: replayed(take, np.arange(0, len(take.recording.times) - 0.99, pace))


def paused(seconds: float, where: Callable[[np.ndarray], int]) -> Callable[[Take], Take]:
    """Stands still in the third and the seventh repetition. `where` chooses a frame from the repetition's joints."""

    def change(take: Take) -> Take:
        recording, repeats = take.recording, np.ones(len(take.recording.times), int)
        for segment in take.segments[2:7:4]:
            frames = frames_of(segment, recording.times)
            repeats[frames.start + where(recording.joints[frames, 0])] += round(seconds * FPS)
        return replayed(take, np.arange(len(repeats), dtype=float).repeat(repeats))

    return change


def farthest(joints: np.ndarray) -> int:
    return int(np.square(joints - joints[0]).sum(axis=(1, 2)).argmax())


CASES = {
    "As recorded": at_pace(1),
    "Twice the pace": at_pace(2),
    "Half the pace": at_pace(1 / 2),
    "A third of the pace": at_pace(1 / 3),
    "Two holds of 5 s at the farthest pose": paused(5, farthest),
    "Two holds of 20 s at the farthest pose": paused(20, farthest),
    "Two pauses of 5 s between repetitions": paused(5, lambda joints: len(joints) - 1),
}


def count_errors(detector: Detector, takes: Sequence[Take]) -> Iterator[int]:
    for take in takes:
        found = detector.detect(take.recording)
        yield sum(segment.label == take.segments[0].label for segment in found) - len(take.segments)


def progress_errors(detector: Detector, takes: Sequence[Take]) -> tuple[float, float]:
    """The mean error against the repetition under way at each message's time, and the share of ticks with one."""
    errors, ticks = [], 0.0
    for take in takes:
        told: list[TickProgress] = []
        detector.detect(take.recording, on_progress=told.append)
        ticks += sum(segment.duration for segment in take.segments) * detector.info.rate
        for message in told:
            now = (s for s in take.segments if s.start <= message.time < s.end)
            errors += [abs(message.value - (message.time - s.start) / s.duration) for s in now]
    return float(np.mean(errors)), len(errors) / ticks


def report(detector: Detector, takes: Sequence[Take]) -> None:
    print("| Case | Exact | Within one |\n|---|---|---|")
    for name, change in CASES.items():
        errors = np.abs(list(count_errors(detector, list(map(change, takes)))))
        print(f"| {name} | {(errors == 0).sum()} of {len(errors)} | {(errors <= 1).sum()} |")
    print(
        "Progress is off by {:.3f} on average, and is told for {:.0%} of the ticks.".format(
            *progress_errors(detector, takes)
        )
    )


@click.command()
@click.argument("data", type=Path)
@click.argument("model", type=Path)
@click.option("--split", type=click.Choice(list(SPLITS)), default="odd")
@click.option("--epochs", type=int)
def main(data: Path, model: Path, split: str, epochs: int | None) -> None:
    takes = load_takes(data / "rehab")
    taught, counted = ([take for take in takes if take.subject in names.split()] for names in SPLITS[split])
    if not model.exists():
        from kinecue.training.pipeline import train_takes

        train_takes(taught, model, TrainOptions(epochs=epochs))
    report(Detector(model), counted)
    if left := [take.recording.name for take in counted if take.subject == LEFT_HANDED]:
        print(f"\nWith --mirror for {LEFT_HANDED}, who uses the side that nobody taught:")
        others = [take for take in counted if take.subject != LEFT_HANDED]
        report(Detector(model), others + load_takes(left, options=ReadOptions.of(mirror=True)))


if __name__ == "__main__":
    main()
