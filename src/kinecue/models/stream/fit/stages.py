"""The two stages of training: without the held-out takes, and then with them."""

import math
from dataclasses import replace

from kinecue.models.job import Job, Stage, Stages
from kinecue.models.stream.fit.export import export
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.trainer import Trainer
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import ModelInfo

# An epoch is a pass over the takes, but never fewer steps than this: small projects would learn nothing in one.
LEAST_EPOCH = 50
# The share of the steps that is taken before the held-out takes join in, and the most that are.
FIRST_STAGE, MOST_FIRST_STEPS = 0.4, 2500
# Of invented movements, for tuning the decoder.
TRIAL_TICKS = 5000
# `DecoderSettings.begun`, chosen with `benchmarks.counts --split development`. Format 1 has 0.
BEGUN = 0.2


def fit(job: Job) -> Stages:
    """Yields a model that has not seen `job.validation`, to tune and measure on it, and then one that has.

    Each group of classes gets a network of its own, and the graph holds them side by side.
    """
    groups = job.groups or (tuple(range(1, 1 + len(job.classes))),)
    trainers = [Trainer(own, Recipe().suited_to(usual_steps(own))) for own in map(job.of_group, groups)]
    networks, filler = [trainer.network for trainer in trainers], trainers[0].skeleton.filler
    details = {
        "memory": (sum(network.memory_shape[0] for network in networks), Recipe.channels),
        "progress": 2 * len(groups),
        "precision": filler.precision.round(6).tolist(),
    }
    recipe = trainers[0].recipe
    decoder = DecoderSettings(job.durations, *recipe.thresholds, begun=BEGUN)
    info = ModelInfo(
        "stream", job.layout, job.dims, job.classes, job.rate, trainers[0].delay, decoder, job.up, True, details
    )
    sample = filler(max(job.train, key=lambda track: len(track.joints)).joints[:200])
    names = [f" ({i} of {len(groups)})" if job.groups else "" for i in range(1, 1 + len(groups))]
    resemblances = []
    for trainer, name, columns in zip(trainers, names, groups, strict=True):
        trainer.train(trainer.job.train, _steps(trainer.job)[0], f"Training{name}")
        resemblances += [(columns[a - 1], columns[b - 1]) for a, b in trainer.inventor.likeness.resemblances()]
    # One group's invented movements would show the other groups' actions without their labels.
    trials = [] if job.groups else [trainer.sampler.stitched(trainer.inventor.invent(TRIAL_TICKS))]
    info = replace(info, groups=job.groups)
    yield Stage(export(networks, groups, sample), info, [trial for trial in trials if trial.spans], resemblances)
    if job.validation:
        for trainer, name in zip(trainers, names, strict=True):
            own = trainer.job
            trainer.train(own.train + own.validation, _steps(own)[1], f"Training on all takes{name}")
        yield Stage(export(networks, groups, sample), info)


def usual_steps(job: Job) -> int:
    lengths = (end - start for track in job.train + job.validation for start, end, _ in track.spans)
    least, most = Recipe.step_range
    copies = 2 if job.options.pairs else 1
    return min(least + sum(min(length, Recipe.longest_context) for length in lengths) // copies, most)


def _steps(job: Job) -> tuple[int, int]:
    """Of each stage."""
    steps = usual_steps(job)
    if job.options.epochs is not None:
        ticks = sum(len(track.joints) for track in job.train + job.validation)
        steps = job.options.epochs * max(LEAST_EPOCH, math.ceil(ticks / (Recipe.crops * Recipe.crop_ticks)))
    first = min(round(FIRST_STAGE * steps), MOST_FIRST_STEPS) if job.validation else steps
    return first, steps - first
