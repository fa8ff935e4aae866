import pytest

from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import KNOWN, get_layout
from kinecue.models.vgg16.encoding.orders import ORDERS, row_order


def names(layout, order):
    return [layout.joints[i] for i in row_order(layout, order)]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("name", KNOWN)
def test_every_joint_has_one_row(name, order):
    layout = get_layout(name)
    assert sorted(names(layout, order)) == sorted(layout.joints)


def test_kinect_v2_has_the_published_order_however_its_columns_are_arranged():
    kinect = get_layout("kinect-v2")
    rows = names(kinect, "foot-to-foot")
    assert rows[3:7] == ["hip_left", "spine_base", "hand_tip_left", "thumb_left"]
    assert names(Layout("sorted", tuple(sorted(kinect.joints))), "foot-to-foot") == rows


def test_other_bodies_are_ordered_by_their_parts():
    sided = [f"{joint}_{side}" for joint in ("shoulder", "hand", "hip", "foot") for side in ("left", "right")]
    layout = get_layout("kinect-v1").subset(["head", "spine_base", "spine_shoulder", *sided])
    assert " ".join(names(layout, "foot-to-foot")) == (
        "foot_left hip_left spine_base hand_left shoulder_left spine_shoulder head "
        "shoulder_right hand_right hip_right foot_right"
    )
    assert " ".join(names(layout, "head-to-feet")) == (
        "head spine_shoulder shoulder_left shoulder_right hand_left hand_right "
        "spine_base hip_left hip_right foot_left foot_right"
    )


def test_a_hand_goes_finger_by_finger_or_knuckles_first():
    hand = get_layout("mediapipe-hand")
    assert names(hand, "foot-to-foot")[:3] == ["wrist", "thumb_cmc", "thumb_mcp"]
    assert names(hand, "head-to-feet")[:3] == ["wrist", "thumb_cmc", "index_mcp"]


def test_joints_of_unknown_parts_keep_their_order():
    assert row_order(Layout("markers", ("c", "a", "b")), "foot-to-foot") == [0, 1, 2]
