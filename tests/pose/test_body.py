import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.pose import body as pose
from kinecue.pose.body import Travel
from kinecue.synthetic import perform


def test_a_jump_and_steps_are_restored_from_a_pinhole_picture():
    standing = perform(0, seconds=1, script=[]).recording.joints[0, 0].astype(float) * [1, -1, 1]
    centred, travel, found = standing - standing[0], Travel(), []
    places = np.array([[0, 0, 3], [0, -0.3, 3], [0.5, 0, 3], [0, 0, 4]])
    for i, place in enumerate(places):
        seen = centred + place
        found.append(travel.origin(centred, 0.87 * seen[:, :2] / seen[:, 2:], np.ones(25), time=10.0 * i))
    np.testing.assert_allclose(np.array(found) - found[0], places - places[0], atol=0.05)
    np.testing.assert_allclose(found[0], places[0], atol=0.1)


@pytest.mark.parametrize("machine", ["aarch64", "ARM64"])
def test_a_computer_without_a_mediapipe_build_is_not_told_to_install_it(machine, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(pose, "find_spec", lambda name: None)
    with pytest.raises(KinecueError, match="no build for Linux or Windows on ARM"):
        pose.require_video()


def test_a_mediapipe_that_reports_usage_is_refused(monkeypatch):
    pytest.importorskip("mediapipe")
    monkeypatch.setattr(pose, "version", lambda name: "1.5.0")
    with pytest.raises(KinecueError, match="report usage"):
        pose.require_video()
