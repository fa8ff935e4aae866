import numpy as np
import pytest

from kinecue import KinecueWarning
from kinecue.runtime.sight import Sight
from kinecue.synthetic import perform
from kinecue.training.needs import needs_of
from kinecue.training.tracks import tracks_of
from tests.runtime.streams import LABELS, changed, labels, take

LAYOUT = take().recording.layout
LEGS = LAYOUT.part("leg_left")[1:] + LAYOUT.part("leg_right")[1:]


def hiding(names):
    return lambda joints: np.where(np.isin(LAYOUT.joints, names)[:, None], np.nan, joints)


def hidden_classes(training, names):
    classes = sorted(LABELS)
    needs = needs_of(tracks_of(training, classes, 10), LAYOUT, len(classes), 10)
    (hidden,) = Sight(LAYOUT, len(classes), needs).hidden(hiding(names)(take().recording.joints[0]))
    return np.array(classes)[hidden].tolist()


@pytest.mark.parametrize("seen", [LAYOUT.part("head"), LEGS])
def test_nothing_fires_from_a_filled_in_body_and_the_user_is_told(seen):
    unseen = [joint for joint in LAYOUT.joints if joint not in seen]
    with pytest.warns(KinecueWarning, match="too few joints"):
        assert labels(changed(hiding(unseen), perform(1, seconds=30).recording)) == []


def test_the_upper_body_is_enough_for_gestures_of_the_arms():
    assert labels(changed(hiding(LEGS)))[-3:] == LABELS[1:]


def test_a_class_needs_the_joints_that_it_moves():
    assert hidden_classes(take(), LAYOUT.part("arm_left")) == ["punch_left"]
    assert hidden_classes(take(), LEGS) == hidden_classes(take(), ["wrist_left", "elbow_right"]) == []


def test_a_class_needs_no_more_than_its_examples_showed():
    unseen = [joint for joint in LAYOUT.joints if joint not in LAYOUT.part("head") + LAYOUT.part("arm_left")]
    narrow = type(take())(changed(hiding(unseen)), take().segments)
    assert hidden_classes(take(), unseen) == sorted(LABELS)
    assert hidden_classes(narrow, unseen) == []


@pytest.mark.parametrize("marker", [-1, -9999])
def test_a_marker_is_no_position(marker):
    def marked(joints):
        joints[np.random.default_rng(0).random(joints.shape[:3]) < 0.1] = marker
        return joints

    assert labels(changed(marked)) == LABELS
