"""The two stages of training: without the held-out takes, and then with them."""

import math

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
# `DecoderSettings.begun`, chosen with `benchmarks.counts --development`. Format 1 has 0.
BEGUN = 0.2


def fit(job: Job) -> Stages:
    """Yields a model that has not seen `job.validation`, to tune and measure on it, and then one that has."""
    trainer = Trainer(job, Recipe().suited_to(usual_steps(job)))
    network = trainer.network
    details = {"memory": network.memory_shape, "precision": trainer.skeleton.filler.precision.round(6).tolist()}
    details["progress"] = 2
    decoder = DecoderSettings(job.durations, *trainer.recipe.thresholds, max_gap=trainer.recipe.max_gap, begun=BEGUN)
    info = ModelInfo(
        "stream", job.layout, job.dims, job.classes, job.rate, trainer.delay, decoder, job.up, True, details
    )
    sample = trainer.skeleton.filler(max(job.train, key=lambda track: len(track.joints)).joints[:200])
    steps = _steps(job)
    first = min(round(FIRST_STAGE * steps), MOST_FIRST_STEPS) if job.validation else steps
    trainer.train(job.train, first, "Training")
    trial = trainer.sampler.stitched(trainer.inventor.invent(TRIAL_TICKS))
    yield Stage(export(network, sample), info, [trial] if trial.spans else [], trainer.inventor.likeness.resemblances())
    if job.validation:
        trainer.train(job.train + job.validation, steps - first, "Training on all takes")
        yield Stage(export(network, sample), info)


def usual_steps(job: Job) -> int:
    lengths = (end - start for track in job.train + job.validation for start, end, _ in track.spans)
    least, most = Recipe.step_range
    return min(least + sum(min(length, Recipe.longest_context) for length in lengths), most)


def _steps(job: Job) -> int:
    if job.options.epochs is None:
        return usual_steps(job)
    ticks = sum(len(track.joints) for track in job.train + job.validation)
    return job.options.epochs * max(LEAST_EPOCH, math.ceil(ticks / (Recipe.crops * Recipe.crop_ticks)))
