from itertools import product

import numpy as np
import pytest

from kinecue.core.skeletons.axes import UP_AXES, confirmed_up, infer_up, likely_up, turn, up_vector
from kinecue.synthetic import perform


def test_a_turn_takes_up_to_up_and_never_mirrors():
    for source, target in product(UP_AXES, repeat=2):
        matrix = turn(source, target, 3)
        np.testing.assert_allclose(up_vector(source, 3) @ matrix, up_vector(target, 3))
        assert np.linalg.det(matrix) == pytest.approx(1)


def test_up_is_where_the_trunk_rises():
    recording = perform(0, seconds=1).recording
    assert [infer_up(recording.joints[:, 0] @ turn("+y", up, 3), recording.layout) for up in UP_AXES] == list(UP_AXES)


def test_the_trackers_axis_is_confirmed_by_the_first_poses_however_late_they_come():
    recording = perform(0, seconds=3).recording
    joints, layout = recording.joints[:, 0].copy(), recording.layout
    joints[:60] = np.nan
    assert (confirmed_up(joints, layout), confirmed_up(-joints, layout)) == ("+y", None)
    assert (likely_up(-joints, layout), likely_up(joints[:60], layout)) == ("-y", "+y")


def test_kinect_v2_and_azure_kinect_differ_in_x_and_y():
    """Both have z along the view. Kinect v2 has x to the sensor's left and y up, and Azure x right and y down."""
    assert (np.float32([1, 2, 3]) @ turn("-y", "+y", 3)).tolist() == [-1, -2, 3]
