from dataclasses import replace

import numpy as np
import torch

from kinecue.models.job import Track
from kinecue.models.stream.fit.features import paired
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.stages import usual_steps
from kinecue.models.stream.fit.trainer import Trainer


def test_the_progress_head_follows_a_new_performer_through_each_action(job):
    trainer, (track,) = Trainer(job, Recipe().suited_to(100)), job.validation
    trainer.train(job.train, 150, "")
    frames, network = torch.from_numpy(trainer.skeleton.filler(track.joints))[:, None], trainer.network
    with torch.no_grad():
        logits = network(network.embed(network.features(paired(frames, frames.roll(1, 0))))[:, None])
    late, present = logits.progress.sigmoid()[:, 0].numpy().T
    for progress in (late[trainer.delay :], present):
        errors = [progress[start:end] - np.linspace(0, 1, end - start) for start, end, _ in track.spans]
        assert np.abs(np.concatenate(errors)).mean() < 0.15  # A constant is 0.25 off.


def test_a_ten_minute_label_costs_little_more_than_a_short_one(job):
    ticks = round(600 * job.rate)
    joints = np.resize(job.train[0].joints, (ticks, *job.train[0].joints.shape[1:]))
    long = replace(job, train=[*job.train, Track("", joints, ((0, ticks, 1),))], durations=(600, 1))
    assert usual_steps(long) < 1.5 * usual_steps(job)
    assert Trainer(long, Recipe()).ticks <= 2 * Trainer(job, Recipe()).ticks
