"""The recipe, with the convolutions replaced by random features and a narrow head."""

import numpy as np
import pytest

from kinecue.models.vgg16.fit import head, recipe
from kinecue.models.vgg16.fit.graph import Layer


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(head, "UNITS", 32)
    monkeypatch.setattr(head, "FEATURES", 20)
    monkeypatch.setattr(recipe.backbone, "load", lambda _: [Layer(np.ones((1, 3, 3, 3)), np.ones(1))])
    monkeypatch.setattr(recipe, "load_network", lambda *_: lambda _: np.random.default_rng(0).random(20))


@pytest.fixture
def learn(job, monkeypatch):
    """The last layer's weights and the model's details, where the epochs have the given validation accuracies."""

    def run(accuracies, frames=80, **options):
        left = iter(accuracies)
        monkeypatch.setattr(recipe, "_accuracy", lambda *_: next(left))
        _, layers, info = recipe.learn(job([frames], **{"protocol": "paper", "precision": "fp32"} | options))
        return layers[-1].weight, info.details

    return run


def test_the_epoch_with_the_best_validation_accuracy_is_kept(learn):
    second, _ = learn([0.5, 0.9], epochs=2)
    assert np.array_equal(learn([0.5, 0.9, 0.8, 0.7], epochs=4)[0], second)
    assert not np.array_equal(learn([0.5, 0.9, 0.8, 0.95], epochs=4)[0], second)
    assert not np.array_equal(learn([0.5, 0.9], epochs=2, seed=1)[0], second)


def test_the_papers_protocol_runs_100_epochs_and_validates_on_a_quarter(learn):
    _, details = learn([0.5] * 101, frames=99, keep_background=True)
    assert len(details["validation_accuracy"]) == 100
    assert details["windows"] == [60, 20]


def test_l1_shrinks_the_last_layer(learn):
    plain, penalised = (np.abs(learn([1] * 60, epochs=60, l1=l1)[0]).mean() for l1 in (0, 1))
    assert penalised < plain - 0.03


def test_a_last_batch_of_one_window_does_no_harm(learn):
    weights, details = learn([], frames=65, protocol="live", epochs=1)
    assert details["windows"] == [65, 0]
    assert np.isfinite(weights).all()
