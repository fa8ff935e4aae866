import numpy as np
import pytest

import kinecue
from kinecue import KinecueError
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.holistic import holistic_names
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import get_layout, select_joints
from kinecue.io import write_recording
from kinecue.runtime.adapter import Adapter
from tests.io import tool_samples

HOLISTIC = get_layout("mediapipe-holistic")


@pytest.mark.parametrize("name", tool_samples.HOLISTIC)
def test_each_point_gets_its_name_and_a_lost_hand_is_missing(name, tmp_path):
    points = tool_samples.holistic_points(3)
    points[0, 501:522] = np.nan
    read = kinecue.read(tool_samples.HOLISTIC[name](points, tmp_path), fps=30)
    count = {"Holistic's coords.csv": 501, "EnvisionBox": 33}.get(name, 543)
    assert read.layout.joints == HOLISTIC.joints[:count] and read.layout.name.startswith("mediapipe")
    np.testing.assert_allclose(read.joints[:, 0], points[:, :count], atol=1e-6)


def test_hands_and_face_are_parts_which_survive_a_conversion(tmp_path):
    read = kinecue.read(tool_samples.holistic_frames(tool_samples.holistic_points(2), tmp_path), fps=30)
    write_recording(read, tmp_path / "take.csv")
    assert kinecue.read(tmp_path / "take.csv").layout == HOLISTIC
    assert [len(HOLISTIC.part(part)) for part in ("face", "hand_left", "hand_right")] == [468, 21, 21]
    chain = {
        ("wrist_left", "hand_wrist_left"),
        ("hand_wrist_left", "ring_mcp_left"),
        ("ring_dip_left", "ring_tip_left"),
    }
    assert chain <= set(HOLISTIC.bones)
    assert HOLISTIC.joints[HOLISTIC.mirrored[501 + 8]] == "index_tip_right"
    assert select_joints(HOLISTIC, "no-face").joints == get_layout("mediapipe-pose-hands").joints


@pytest.mark.parametrize(
    ("names", "ours"),
    [
        (["pose_0", "left_hand_8", "RightHand4"], ["nose", "index_tip_left", "thumb_tip_right"]),
        (["pose_33", "face_landmark_1"], ["foot_right", "face_0"]),
        (["LEFT_WRIST", "RIGHT_PINKY_FINGER_TIP"], ["hand_wrist_left", "pinky_tip_right"]),
        (["body_left_wrist", "center_of_mass_head", "right_hand_0000"], ["wrist_left", "", "hand_wrist_right"]),
        (["left_1", "right_1"], None),
        (["pose_0", "left_hand_30"], None),
        (["pose_0", "pose_1"], None),
    ],
)
def test_projects_names_for_the_points_are_understood(names, ours):
    assert holistic_names(names) == ours


def test_a_model_that_has_the_points_under_their_files_names_still_finds_them():
    older = Layout("custom", ("pose_0", "left_hand_8"))
    adapter = Adapter("take", Skeleton(HOLISTIC, 3), Skeleton(older, 3))
    assert adapter(np.arange(543).repeat(3).reshape(543, 3))[:, 0].tolist() == [0, 501 + 8]


def test_a_row_that_begins_with_the_face_is_not_taken_for_one_that_begins_with_the_pose(tmp_path):
    np.save(tmp_path / "take.npy", np.tile([0.5, 0.5, -0.02], (4, 554)))
    with pytest.raises(KinecueError, match="do not begin with the 33 joints"):
        kinecue.read(tmp_path / "take.npy", fps=30)
