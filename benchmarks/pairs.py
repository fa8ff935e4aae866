"""Actions of two on PKU-MMD: `python -m benchmarks.pairs DATA MODEL`. docs/counting.md has the protocol.

DATA holds the folder pku-pairs. MODEL is trained first if it does not exist. `--development` holds out the last
takes of the training split, and never sees the test split.
"""

import time
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks.perturb import turned
from kinecue import Detector
from kinecue.core.recording import Take
from kinecue.evaluation.evaluate import evaluate_takes
from kinecue.models.options import TrainOptions
from kinecue.takes.discovery import load_takes

HELD_OUT = 10


def reversed_order(take: Take) -> Take:
    """The other body comes first, and has the first id."""
    old = take.recording
    ids = np.select([old.body_ids == "a", old.body_ids == "b"], ["b", "a"], "")
    return replace(take, recording=replace(old, joints=old.joints[:, ::-1], body_ids=ids[:, ::-1]))


def with_onlooker(take: Take) -> Take:
    """Body a's first half second, to and fro, a metre and a half behind the middle of the scene."""
    old = take.recording
    start = old.track("a")[1][:8]
    idle = start[np.resize([*range(8), *range(7, -1, -1)], len(old.times))]
    idle += np.nanmean(old.joints, axis=(0, 1, 2)) - np.nanmean(idle, axis=(0, 1)) + np.float32([0, 0, 1.5])
    ids = np.column_stack([old.body_ids, np.full(len(old.times), "c")])
    return replace(
        take, recording=replace(old, joints=np.concatenate([old.joints, idle[:, None]], axis=1), body_ids=ids)
    )


def crowd_seconds(model: Path, take: Take, couples: int) -> float:
    """Processor time for a frame of this many copies of the take, side by side."""
    detector, recording = Detector(model, threads=1), take.recording.slice(100, 200)
    start = time.process_time()
    for moment, ids, poses in zip(recording.times, recording.body_ids, recording.joints, strict=True):
        bodies = [(name, pose) for name, pose in zip(ids, poses, strict=True) if name]
        detector.push_bodies(
            {f"{name}{i}": pose + np.float32([3 * i, 0, 0]) for i in range(couples) for name, pose in bodies}, moment
        )
    return (time.process_time() - start) / len(recording.times)


@click.command()
@click.argument("data", type=Path)
@click.argument("model", type=Path)
@click.option("--development", is_flag=True)
@click.option("--epochs", type=int)
def main(data: Path, model: Path, development: bool, epochs: int | None) -> None:
    taught, tried = (load_takes(data / "pku-pairs", split, pairs=True) for split in ("train", "test"))
    if development:
        taught, tried = taught[:-HELD_OUT], taught[-HELD_OUT:]
    if not model.exists():
        from kinecue.training.pipeline import train_takes

        train_takes(taught, model, TrainOptions(epochs=epochs, pairs=True))
    rng = np.random.default_rng(0)
    cases = {
        "As recorded": tried,
        "The other body first": list(map(reversed_order, tried)),
        **{f"Turned by {angle}°": [turned(angle)(take, rng) for take in tried] for angle in (45, 90, 180)},
        "With an onlooker": list(map(with_onlooker, tried)),
    }
    print("| Case | F1@0.5 |\n|---|---|")
    for name, takes in cases.items():
        print(f"| {name} | {evaluate_takes(model, takes).event_f1():.3f} |")
    for couples in (1, 10, 50):
        print(f"A frame of {2 * couples} bodies takes {1e3 * crowd_seconds(model, tried[0], couples):.2f} ms.")


if __name__ == "__main__":
    main()
