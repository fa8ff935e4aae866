from dataclasses import replace

import numpy as np
import pytest
import torch

from kinecue.models.stream.fit.data.augment import Augmenter
from kinecue.models.stream.fit.recipe import Recipe

NOTHING = replace(Recipe(), yaw=0, tilt=0, stretch=0, noise=0, missing=0)


@pytest.fixture
def crops(footage):
    torch.manual_seed(0)
    return footage.joints[:20, None].repeat(32, axis=1)


def augmenter(skeleton, **changes):
    return Augmenter(skeleton, "+y", replace(NOTHING, **changes), np.random.default_rng(0))


def lengths(joints, skeleton):
    return np.linalg.norm(joints[:, :, skeleton.bones[:, 0]] - joints[:, :, skeleton.bones[:, 1]], axis=-1)


def test_a_camera_that_turns_about_up_keeps_heights_and_bones(crops, skeleton):
    turned = augmenter(skeleton, yaw=0.6)(torch.from_numpy(crops)).numpy()
    assert np.abs(turned - crops)[..., 0].max() > 0.5
    np.testing.assert_allclose(turned[..., 1], crops[..., 1], atol=1e-4)
    np.testing.assert_allclose(lengths(turned, skeleton), lengths(crops, skeleton), atol=1e-4)


def test_another_build_changes_each_bone_within_its_limit(crops, skeleton):
    ratios = lengths(augmenter(skeleton, stretch=0.1)(torch.from_numpy(crops)).numpy(), skeleton) / lengths(
        crops, skeleton
    )
    assert 0.9**2 <= ratios.min() < 0.9 and 1.1 < ratios.max() <= 1.1**2


def test_occlusion_moves_some_joints_and_leaves_none_missing(crops, skeleton):
    moved = np.abs(augmenter(skeleton, missing=1)(torch.from_numpy(crops)).numpy() - crops).max(axis=(0, 3))
    assert np.isfinite(moved).all() and 0.2 < (moved > 1e-4).mean() < 0.6


def test_a_mirrored_left_hand_is_where_the_right_one_was(crops, skeleton, job):
    mirrored, (left, right) = crops.copy(), job.layout.indices(["hand_left", "hand_right"])
    assert augmenter(skeleton).mirror(mirrored, 1).all()
    assert np.array_equal(mirrored[:, :, left], crops[:, :, right] * [-1, 1, 1])
