"""The two stages of training: without the held-out takes, and then with them."""

import math

from kinecue.models.job import Job, Stages
from kinecue.models.stream.fit.export import export
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.trainer import Trainer
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import ModelInfo

# An epoch is a pass over the takes, but never fewer steps than this: small projects would learn nothing in one.
LEAST_EPOCH = 50
# The share of the steps that is taken before the held-out takes join in, and the most that are.
FIRST_STAGE, MOST_FIRST_STEPS = 0.4, 2500


def fit(job: Job) -> Stages:
    """Yields a model that has not seen `job.validation`, to tune and measure on it, and then one that has."""
    trainer = Trainer(job, Recipe())
    network = trainer.network
    details = {"memory": network.memory_shape, "precision": trainer.skeleton.filler.precision.round(6).tolist()}
    decoder = DecoderSettings(job.durations)
    info = ModelInfo(
        "stream", job.layout, job.dims, job.classes, job.rate, trainer.delay, decoder, job.up, True, details
    )
    sample = trainer.skeleton.filler(max(job.train, key=lambda track: len(track.joints)).joints[:200])
    steps = _steps(job, trainer)
    first = min(round(FIRST_STAGE * steps), MOST_FIRST_STEPS) if job.validation else steps
    trainer.train(job.train, first, "Training")
    yield export(network, sample), info
    if job.validation:
        trainer.train(job.train + job.validation, steps - first, "Training on all takes")
        yield export(network, sample), info


def _steps(job: Job, trainer: Trainer) -> int:
    recipe, tracks = trainer.recipe, job.train + job.validation
    if job.options.epochs is not None:
        ticks = sum(len(track.joints) for track in tracks)
        return job.options.epochs * max(LEAST_EPOCH, math.ceil(ticks / (recipe.crops * recipe.crop_ticks)))
    least, most = recipe.step_range
    return min(least + sum(end - start for track in tracks for start, end, _ in track.spans), most)
