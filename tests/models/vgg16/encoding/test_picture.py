import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kinecue.models.vgg16.encoding.picture import pictures


def test_each_axis_is_stretched_over_its_window_and_rounded_down():
    joints = np.array([[[0, 5, -1], [1, 7, -1]], [[2, 6, -3], [4, 9, 1]]], np.float32)
    rows = [[[0, 0, 127], [127, 63, 0]], [[63, 127, 127], [255, 255, 255]]]
    assert pictures(joints, 2).tolist() == [rows]


@given(st.integers(0, 99), st.integers(1, 60), st.integers(2, 30), st.integers(0, 80))
def test_all_windows_at_once_follow_the_formula(seed, window, count, spare):
    joints = np.random.default_rng(seed).normal(size=(window + spare, count, 3)).astype(np.float32)
    found = pictures(joints, window)
    assert len(found) == spare + 1
    for start, picture in enumerate(found):
        part = joints[start : start + window]
        low, high = part.min(axis=(0, 1)), part.max(axis=(0, 1))
        assert np.array_equal(picture, np.floor(255 * ((part - low) / (high - low))).transpose(1, 0, 2))


def test_a_flat_axis_and_the_depth_of_2d_joints_are_constant():
    joints = np.array([[[0, 3], [1, 3]]], np.float32)
    assert pictures(joints, 1).tolist() == [[[[0, 0, 0]], [[255, 0, 0]]]]


def test_a_missing_joint_is_black_and_leaves_the_others_alone():
    joints = np.array([[[1, 1, 1], [np.nan] * 3, [2, 2, 2], [3, 3, 3]]], np.float32)
    assert pictures(joints, 1)[0, :, 0, 0].tolist() == [0, 0, 127, 255]
    assert not pictures(joints * np.nan, 1).any()


def test_too_few_frames_give_no_picture():
    assert pictures(np.ones((3, 5, 3)), 9).shape == (0, 5, 9, 3)
