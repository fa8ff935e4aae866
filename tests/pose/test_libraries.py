import pytest

from kinecue import KinecueError
from kinecue.pose import libraries


@pytest.mark.parametrize("machine", ["aarch64", "ARM64"])
def test_a_computer_without_a_mediapipe_build_is_not_told_to_install_it(machine, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    with pytest.raises(KinecueError, match="no build for Linux or Windows on ARM"):
        libraries.require_video()


def test_a_mediapipe_that_reports_usage_is_refused(monkeypatch):
    pytest.importorskip("mediapipe")
    monkeypatch.setattr(libraries, "version", lambda name: "1.5.0")
    with pytest.raises(KinecueError, match="report usage"):
        libraries.require_video()
