import numpy as np
import pytest

from kinecue import Layout
from kinecue.core.missing import as_missing
from kinecue.core.skeletons.layouts import get_layout
from kinecue.synthetic import perform

KINECT = get_layout("kinect-v2")
POSE = perform(0, seconds=1).recording.joints[0, 0]


def missing(joints, layout=KINECT):
    return np.flatnonzero(np.isnan(as_missing(np.float32(joints), layout)).all(axis=-1)).tolist()


@pytest.mark.parametrize("joint", [0, 7])
@pytest.mark.parametrize("marker", [0, -1, -999, -9999, (-1, -1, 0), (np.inf, 1, 1), (1, np.nan, 1), (1, 1, -3e38)])
def test_a_marker_is_a_missing_joint(marker, joint):
    pose = POSE.copy()
    pose[joint] = marker
    assert missing(pose) == [joint]


@pytest.mark.parametrize("position", [(0, 0, 2), (-1, 1, -1), (0.5, 0.5, 0.5), (0, 1, 0)])
def test_a_position_that_resembles_one_is_not(position):
    assert missing([*POSE[:-1], position]) == []


@pytest.mark.parametrize("root", [0, 20])
def test_the_root_of_a_centred_pose_is_seen_and_other_zeros_are_not(root):
    pose = POSE - POSE[root]
    assert missing(pose) == []
    pose[7] = 0
    assert missing(pose) == [7]
    assert missing(pose * 0) == list(range(25))


@pytest.mark.parametrize("layout", [get_layout("mediapipe-hand"), Layout("numbered", tuple(map(str, range(21))))])
def test_the_wrist_of_a_wrist_relative_hand_is_seen(layout):
    hand = [(0, 0), *((10 + 12 * finger, 25 + 20 * knuckle) for finger in range(5) for knuckle in range(4))]
    assert missing(hand, layout) == []
    assert missing([(0, 0), *np.add(hand[1:], 300)], layout) == [0]


def test_a_person_in_the_corner_of_a_picture_has_no_joint_at_its_origin():
    pixels = (POSE[:, :2] - POSE[:, :2].min(axis=0)) * (400, 400) + 1
    pixels[:, 1] = pixels[:, 1].max() + 1 - pixels[:, 1]
    pixels[20] = 0
    assert missing(pixels) == [20]
