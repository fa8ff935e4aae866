from dataclasses import replace

import numpy as np
import pytest

from kinecue.models.job import Track
from kinecue.models.stream.fit.data.crops import Sampler
from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.recipe import Recipe


def sampler_of(spans, ticks, **changes):
    """Joint 0 stays at the origin. Joint 1 has the track's time as its x."""
    joints = np.zeros((ticks, 2, 2), np.float32)
    joints[:, 1, 0] = np.arange(ticks)
    footage = Footage.of([Track("", joints, spans)], lambda frames: frames, 0.5)
    return Sampler(footage, np.float32([1, 0]), replace(Recipe(), **changes), np.random.default_rng(0))


def test_labels_and_progress_follow_the_joints_at_any_speed():
    crops = sampler_of(((400, 440, 2),), 5000, splice=0).sample(60, 50)
    time = crops.joints[..., 1, 0].round()
    inside = (time >= 400) & (time < 440)
    assert inside.any() and np.array_equal(crops.labels, 2 * inside)
    assert crops.progress[inside] == pytest.approx((time[inside] - 399.5) / 40)
    speeds = np.diff(crops.joints[:2, :, 1, 0], axis=0)
    assert speeds.min() < 1 / 3 and 2 < speeds.max() < 3


def test_a_hold_belongs_to_its_action_and_a_pause_between_repetitions_is_background():
    crops = sampler_of(tuple((start, start + 20, 1) for start in range(0, 1000, 20)), 1000, splice=0).sample(200, 128)
    time = crops.joints[..., 1, 0]
    still = np.diff(time, axis=0) == 0
    phases, labels = time[1:][still].round() % 20, crops.labels[1:][still]
    assert set(phases[labels == 0]) == {0} and set(phases[labels == 1]) <= set(range(5, 15))
    assert still.sum(axis=0).max() > Recipe.context and 0.2 < labels.mean() < 0.8
    assert not np.diff(crops.progress, axis=0)[still].any()


def test_a_rare_class_is_sampled_about_as_often_as_a_common_one():
    spans = (*((start, start + 10, 1) for start in range(200, 4000, 200)), (4500, 4510, 2))
    counts = np.bincount(sampler_of(spans, 5000).sample(200, 60).labels.ravel())
    assert counts[2] > 0.6 * counts[1]


def test_the_middle_and_the_end_of_a_long_action_are_seen():
    crops = sampler_of(((100, 4900, 1),), 5000).sample(100, 128)
    assert np.histogram(crops.progress[crops.labels > 0], 5, (0, 1))[0].all()
    assert ((crops.labels[:-1] == 1) & (crops.labels[1:] == 0)).sum() > 10


def test_overlapping_spans_do_not_break_a_splice():
    assert sampler_of(((10, 60, 1), (30, 80, 2)), 100, splice=1).sample(50, 128).labels.shape == (128, 50)


def test_a_splice_leaves_the_body_where_it_was(footage, skeleton):
    crops = Sampler(footage, skeleton.anchor, replace(Recipe(), splice=1), np.random.default_rng(0)).sample(40, 128)
    recorded = np.abs(np.diff(skeleton.anchor @ footage.joints[..., ::2], axis=0))
    apart = recorded[footage.edges[1] - 1].max()
    # Along the floor, since a fast squat drops quickly.
    assert np.abs(np.diff(skeleton.anchor @ crops.joints[..., ::2], axis=0)).max() < 0.25 < apart
