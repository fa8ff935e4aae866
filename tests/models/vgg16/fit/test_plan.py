import numpy as np
import pytest

from kinecue import KinecueError, KinecueWarning
from kinecue.models.vgg16.fit.plan import describe, windows_of


def counts(job):
    train, _ = windows_of(job, describe(job))
    return np.bincount(np.concatenate([windows.labels for windows in train])).tolist()


@pytest.mark.parametrize(
    ("options", "window", "delay"),
    [({}, 13, 6), ({"protocol": "paper"}, 20, 9), ({"window": 40}, 40, 19), ({"lookahead": 0.3}, 8, 3)],
)
def test_the_window_is_the_mean_action_unless_an_option_sets_or_bounds_it(job, options, window, delay):
    info = describe(job(**options))
    assert (info.details["window"], info.delay) == (window, delay)


def test_a_live_model_learns_from_every_tick(job):
    assert counts(job(window=30)) == [54, 10, 16]


def test_the_papers_protocol_pads_nothing_and_keeps_background_only_if_asked(job):
    # The middle frames are 15 to 65.
    assert counts(job(window=30, protocol="paper")) == [0, 5, 16]
    assert counts(job(window=30, protocol="paper", keep_background=True)) == [30, 5, 16]


def test_a_short_take_among_longer_ones_is_named(job):
    with pytest.warns(KinecueWarning, match="take: it is shorter than the window of 30"):
        assert counts(job((80, 20), window=30))[1] == 20
    with pytest.warns(KinecueWarning, match="take: it teaches no action"):
        assert counts(job((80, 20), window=30, protocol="paper"))[1] == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 81}, "has 80 frames, so it is shorter than the window of 81"),
        ({"window": 1}, "--window must be a number of at least 2"),
        ({"window": 40, "lookahead": 0.5}, "at most 12 frames"),
        ({"stride": 0}, "--stride"),
        ({"stride": 40}, "give 2 windows"),
        ({"l1": -1.0}, "--l1"),
        ({"l1": float("nan")}, "--l1"),
        ({"protocol": "oad"}, "live or paper"),
        ({"precision": "int4"}, "int8 or fp32"),
    ],
)
def test_mistakes_are_explained(job, options, message):
    with pytest.raises(KinecueError, match=message):
        counts(job(**options))
