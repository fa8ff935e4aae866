import numpy as np
import pytest

from kinecue.models.options import TrainOptions
from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.skeleton import measure
from kinecue.synthetic import perform
from kinecue.training.pipeline import plan


@pytest.fixture(scope="session")
def job():
    """Three squats and three right punches by each of two synthetic people, none of them held out."""
    takes = [perform(seed, script=[("squat", 1.5), ("punch_right", 1.5)] * 3) for seed in range(3)]
    return plan(takes[:2], TrainOptions(), takes[2:])[0]


@pytest.fixture(scope="session")
def skeleton(job):
    return measure(job.layout, np.concatenate([track.joints for track in job.train]))


@pytest.fixture(scope="session")
def footage(job, skeleton):
    return Footage.of(job.train, skeleton.filler, 0.5)
