import pytest

from kinecue import KinecueError
from kinecue.core.skeletons.anatomy import standard_name
from kinecue.core.skeletons.layouts import KNOWN, get_layout, layout_from_names, layouts_with, select_joints


# Indices from each tracker's own documentation.
@pytest.mark.parametrize(
    ("name", "count", "index", "joint"),
    [
        ("kinect-v1", 20, 2, "spine_shoulder"),
        ("Kinect V2", 25, 21, "hand_tip_left"),
        ("azure_kinect", 32, 26, "head"),
        ("mediapipe-pose", 33, 16, "wrist_right"),
        ("mediapipe-hand", 21, 8, "index_tip"),
        ("COCO17", 17, 5, "shoulder_left"),
        ("BODY_25", 25, 8, "spine_base"),
        ("openpose-body-25b", 25, 18, "head_top"),
        ("Human3.6M", 17, 1, "hip_right"),
    ],
)
def test_a_layout_has_its_trackers_order(name, count, index, joint):
    layout = get_layout(name)
    assert (len(layout.joints), layout.joints[index]) == (count, joint)


@pytest.mark.parametrize("name", KNOWN)
def test_a_layout_is_connected_and_is_recognised_by_its_names(name):
    layout = get_layout(name)
    assert (
        len({child for _, child in layout.bones})
        == len(layout.bones)
        >= len(layout.joints) - len(layout.part("face")) - 2
    )  # A face may float.
    assert layout_from_names([joint.upper().replace("_", " ") for joint in layout.joints]) == layout


@pytest.mark.parametrize("name", ["HandTipLeft", "left-hand-tip", "LHandTip", "HANDTIP_LEFT", "JointType.HandTipLeft"])
def test_names_match_whatever_their_case_or_separators(name):
    assert standard_name(name) == "hand_tip_left"


def test_a_count_may_fit_several_layouts():
    assert layouts_with(17, 3) == ["coco-17", "h36m"]


def test_joints_are_narrowed_by_region_part_or_name():
    layout = get_layout("kinect-v2")
    assert len(select_joints(layout, "upper-body").joints) == 25 - 8
    assert select_joints(layout, "Left Wrist,head").joints == ("head", "wrist_left")
    with pytest.raises(KinecueError, match="has no 'tail'"):
        select_joints(layout, "head,tail")


def test_a_users_own_layout_comes_from_toml(tmp_path):
    path = tmp_path / "bat.toml"
    path.write_text('joints = ["RWrist", "Grip", "Bat Tip"]\nbones = [["RWrist", "grip"], ["grip", "bat tip"]]')
    layout = get_layout(path)
    assert (layout.name, layout.bones) == ("bat", (("wrist_right", "grip"), ("grip", "bat_tip")))
    path.write_text('joints = ["a", "b"]\nbones = [["a", "b"], ["b", "a"]]')
    with pytest.raises(KinecueError, match="form a tree"):
        get_layout(path)
