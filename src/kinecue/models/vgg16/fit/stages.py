"""The one stage of the paper's training."""

from kinecue.models.job import Job, Stages
from kinecue.models.vgg16.fit.graph import build
from kinecue.models.vgg16.fit.recipe import learn


def fit(job: Job) -> Stages:
    convolutions, head, info = learn(job)
    yield build(convolutions, head), info
