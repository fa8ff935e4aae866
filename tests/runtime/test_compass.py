import numpy as np
import pytest

from kinecue import KinecueWarning, Layout
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.layouts import get_layout, select_joints
from kinecue.runtime.compass import Compass, Stance
from kinecue.synthetic import perform
from tests.runtime.streams import AXES, LABELS, changed, found, labels, matrix, take

KINECT = get_layout("kinect-v2")
STANDING = take().recording.joints[0, 0] - take().recording.joints[0, 0, 0] + np.float32([0.01, 0.02, 0.03])
UPRIGHT = Stance("+x", 1)
SUPINE, PRONE = matrix(AXES["z up"]), matrix("+x -z +y")


def held(*poses):
    """Frames at 10 a second, from pairs of a pose and its seconds."""
    return np.concatenate([np.tile(pose, (round(10 * seconds), 1, 1, 1)) for pose, seconds in poses])


def followed(joints, stance=UPRIGHT, layout=KINECT, up=None, model_up="+y"):
    dims = joints.shape[-1]
    compass = Compass("take", Skeleton(layout, dims, up), Skeleton(layout, dims, model_up), stance)
    return compass.follow(np.arange(len(joints)) / 10, joints)


def yawed(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return STANDING @ np.float32([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def plank():
    pose = STANDING.copy()
    for side in ("left", "right"):
        shoulder, *arm = KINECT.indices(KINECT.part(f"arm_{side}"))
        pose[arm] = pose[shoulder] + np.linspace(0.3, 0.6, len(arm))[:, None] * (0, 0, -1)
    return pose @ matrix("-x +z +y")


def bent_over():
    pose, legs = STANDING @ matrix("+x -z +y"), KINECT.indices(KINECT.part("leg_left") + KINECT.part("leg_right"))
    pose[legs] = STANDING[legs]
    return pose


@pytest.mark.parametrize("axes", AXES.values(), ids=AXES)
def test_other_axes_give_the_same_events_with_nothing_stated(axes):
    turned = changed(lambda joints: joints @ matrix(axes))
    assert labels(turned) == LABELS
    if np.linalg.det(matrix(axes)) > 0:
        assert found(turned) == found(take().recording)


def test_up_is_found_after_any_number_of_empty_frames():
    def late(joints):
        joints[:45] = np.nan
        return joints @ matrix(AXES["y down"])

    assert labels(changed(late)) == LABELS


@pytest.mark.parametrize(
    "joints",
    [
        held((plank(), 30)),
        held((STANDING @ PRONE, 5)),
        held((STANDING @ matrix("-y +x +z"), 5)),
        held((STANDING, 0.2), (STANDING @ SUPINE, 60)),
        held((STANDING, 1), (yawed(180), 60)),
        held(*((yawed(degrees), 0.1) for degrees in range(90, 1500, 10))),
        held((yawed(90), 20), (STANDING, 2)),
        held((bent_over() @ matrix(AXES["from behind"]), 5), (STANDING, 2)),
    ],
    ids=["plank", "prone", "on its side", "fall", "turning away", "spinning", "side-on", "bent over"],
)
def test_a_body_in_the_models_axes_is_not_turned(joints):
    np.testing.assert_array_equal(followed(joints), joints)


def test_lying_like_a_training_take_is_not_taken_for_other_axes():
    joints = held((STANDING @ SUPINE, 30))
    np.testing.assert_array_equal(followed(joints, Stance("+x", 1, ("+z",))), joints)
    np.testing.assert_array_equal(followed(joints, up="+y"), joints)


def test_a_body_that_may_be_lying_or_standing_gets_a_question():
    joints = held((STANDING @ SUPINE, 30))
    with pytest.warns(KinecueWarning, match=r'up = "\+z"'):
        np.testing.assert_array_equal(followed(joints, Stance("+x", 1, ("+x",))), joints)


@pytest.mark.parametrize("first", [STANDING @ SUPINE, yawed(180)], ids=["lying", "walking away"])
def test_a_misleading_start_is_put_right_within_seconds(first):
    np.testing.assert_array_equal(followed(held((first, 60), (STANDING, 5)))[-10:], held((STANDING, 1)))


def test_a_fall_and_a_spin_in_other_axes_stay_what_they_are():
    joints = held((STANDING, 3), *((yawed(d), 0.1) for d in range(0, 720, 15)), (STANDING @ SUPINE, 30))
    np.testing.assert_allclose(followed(joints @ matrix(AXES["y down"]), Stance("+x", 1, ("+z",))), joints)


@pytest.mark.parametrize("signs", [(1, -1), (-1, 1), (-1, -1)], ids=["y up", "mirrored", "both"])
def test_a_picture_is_brought_to_the_models(signs):
    picture = held((STANDING[:, :2] * (-1, -1), 2))
    np.testing.assert_array_equal(followed(picture * signs, Stance("-x"), model_up="-y"), picture)


def test_a_seated_user_shows_up_without_hips():
    layout = select_joints(KINECT, "upper-body")
    joints = held((STANDING[KINECT.indices(layout.joints)], 2))
    np.testing.assert_array_equal(followed(joints @ matrix(AXES["y down"]), layout=layout), joints)


@pytest.mark.parametrize("layout", [get_layout("leap-hand"), Layout("numbered", tuple(map(str, range(20))))])
def test_hands_and_unnamed_joints_are_never_turned(layout):
    joints = held((-STANDING[:20], 5))
    np.testing.assert_array_equal(followed(joints, layout=layout), joints)


def test_someone_who_faces_away_does_not_turn_the_others():
    joints = np.concatenate([held((yawed(180), 9)), held((STANDING, 9))], axis=1)
    np.testing.assert_array_equal(followed(joints), joints)


def test_no_turn_depends_on_later_frames():
    joints = perform(1, seconds=10, fps=10).recording.joints @ matrix(AXES["y and z swapped"])
    for stop in (1, 7, 30):
        np.testing.assert_array_equal(followed(joints[:stop]), followed(joints)[:stop])
