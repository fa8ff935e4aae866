import numpy as np

from kinecue.pose.joints import Landmarks, Travel, without_unseen
from kinecue.synthetic import perform


def test_a_jump_and_steps_are_restored_from_a_pinhole_picture():
    standing = perform(0, seconds=1, script=[]).recording.joints[0, 0].astype(float) * [1, -1, 1]
    centred, travel, found = standing - standing[0], Travel(), []
    places = np.array([[0, 0, 3], [0, -0.3, 3], [0.5, 0, 3], [0, 0, 4]])
    for i, place in enumerate(places):
        seen = centred + place
        found.append(travel.joints(Landmarks(centred, 0.87 * seen[:, :2] / seen[:, 2:], np.ones(25)), 10.0 * i)[0])
    np.testing.assert_allclose(np.array(found) - found[0], places - places[0], atol=0.05)
    np.testing.assert_allclose(found[0], places[0], atol=0.1)


def test_a_joint_outside_the_picture_or_hardly_visible_is_missing():
    seen = np.array([[0.5, 0.5, 0], [0.5, 1.1, 0], [0.2, 0.2, 0]])
    person = Landmarks.of_person(np.ones((3, 3)), seen, (640, 480), np.array([0.9, 0.9, 0.3]))
    missing = [np.isnan(without_unseen(person.world, person.visibility, least))[:, 0] for least in (None, 0.2, 0)]
    assert np.array(missing).tolist() == [[False, True, True], [False, True, False], [False] * 3]
