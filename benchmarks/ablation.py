"""Quick cross-validation on the training splits, to compare ideas: `python -m benchmarks.ablation DATA [ROW]...`.

Each row trains on two thirds of each training split, and is scored tick by tick on the rest with the default decoder.
The thirds are consecutive, since neighbouring recordings are often of one person.
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from benchmarks import ideas
from kinecue import KinecueWarning
from kinecue.evaluation.metrics import tally
from kinecue.models.job import Job, Track
from kinecue.models.options import TrainOptions
from kinecue.models.stream.fit.features import paired
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.trainer import Trainer
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.scorer import Scores
from kinecue.takes.discovery import load_takes
from kinecue.training.pipeline import plan
from kinecue.training.splits import grouped
from kinecue.training.tuning import decode

SETS = ("oad", "precog", "utkinect")
ROWS = {
    "The model": (Trainer, {}),
    "With motion weighting": (ideas.MotionWeighted, {}),
    "With recurrence (LSTM)": (ideas.Recurrent, {}),
    "With a convolution along the joints": (ideas.AlongJoints, {}),
    "With a body frame": (ideas.BodyFrame, {}),
    "With a non-causal teacher": (ideas.Distilled, {}),
    "With weight averaging": (ideas.Averaged, {}),
    "Another seed": (Trainer, {"seed": 1}),
    "Without joint distances": (ideas.WithoutDistances, {}),
    "Without the bones' motion": (ideas.WithoutBoneMotion, {}),
    "Without the overlap loss and tick weights": (Trainer, {"overlap": 0, "brevity": 0}),
    "Without invented movements": (Trainer, {"invented": 0}),
    "Without mirroring": (Trainer, {"mirror": 0}),
    "Without splicing": (Trainer, {"splice": 0}),
    "Without feature noise": (Trainer, {"feature_dropout": 0, "offsets": (0.0, 0.0), "mixup": 0}),
    "AdamW for Muon": (ideas.Adam, {}),
}


def folds(root: Path, count: int) -> Iterator[Job]:
    takes = load_takes(root, "train")
    groups = grouped(takes, "subject" if all(take.subject for take in takes) else "recording")
    for fold in range(count):
        held = [take for group in groups[len(groups) * fold // 3 : len(groups) * (fold + 1) // 3] for take in group]
        yield plan([take for take in takes if take not in held], TrainOptions(), held)[0]


@torch.no_grad()
def scores(trainer: Trainer, track: Track) -> Scores:
    joints = np.pad(trainer.skeleton.filler(track.joints), ((1, trainer.delay), (0, 0), (0, 0)), mode="edge")
    frames, network = torch.from_numpy(joints)[:, None], trainer.network.cpu()
    late, early, progress = network(network.embed(network.features(paired(frames[1:], frames[:-1]))[:, None]))
    return Scores(late.softmax(2).numpy(), early.softmax(2).numpy(), progress.sigmoid().numpy())


def measure(job: Job, kind: type[Trainer], steps: int, seed: int = 0, **changes: object) -> tuple[float, ...]:
    """Action accuracy, the Brier score as a share of that of guessing, and event F1 averaged over four IoUs."""
    trainer = kind(replace(job, options=replace(job.options, seed=seed)), replace(Recipe(), **changes))
    trainer.train(job.train, steps, "")
    rows, width = [scores(trainer, track) for track in job.validation], len(job.classes) + 1
    labels = np.concatenate([track.labels for track in job.validation])
    found, true = np.concatenate([each.late[trainer.delay :, 0] for each in rows]), np.eye(width)[labels]
    info = ModelInfo("", job.layout, job.dims, job.classes, job.rate, trainer.delay, DecoderSettings(job.durations))
    pairs = [
        decode(info, track, [*chain.from_iterable(each.rows())])
        for track, each in zip(job.validation, rows, strict=True)
    ]
    return (
        np.mean(found[labels > 0, 1:].argmax(axis=1) + 1 == labels[labels > 0]),
        ((found - true) ** 2).sum() / ((true.mean(axis=0) - true) ** 2).sum(),
        np.mean([tally(pairs, iou).f1 for iou in (0.3, 0.5, 0.6, 0.7)]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"holds the folders {', '.join(SETS)}")
    parser.add_argument("rows", nargs="*", help="words from the rows' titles; all rows by default")
    parser.add_argument("--folds", type=int, choices=(1, 2, 3), default=1)
    parser.add_argument("--steps", type=int, default=1000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", KinecueWarning)
    jobs = [list(folds(arguments.data / name, arguments.folds)) for name in SETS]
    print(
        "| Change | Action accuracy % | Brier score | Event F1 | F1 on " + " | ".join(SETS) + " |\n" + "|---" * 7 + "|"
    )
    for title, (kind, changes) in ROWS.items():
        if not arguments.rows or any(word in title for word in arguments.rows):
            results = np.mean([[measure(job, kind, arguments.steps, **changes) for job in each] for each in jobs], 1)
            accuracy, brier, f1 = results.mean(axis=0)
            by_set = " | ".join(f"{value:.2f}" for value in results[:, 2])
            print(f"| {title} | {100 * accuracy:.1f} | {brier:.3f} | {f1:.3f} | {by_set} |", flush=True)


if __name__ == "__main__":
    main()
