import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from kinecue import KinecueError, KinecueWarning
from kinecue.pose.kinds import POSE
from kinecue.pose.weights import load_model


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A stand-in for the publisher's server: the file that it gives out, and a tracker that asks it."""
    pytest.importorskip("mediapipe")
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("KINECUE_POSE_MODEL", raising=False)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield tmp_path / "published.task", replace(POSE, url=f"http://127.0.0.1:{server.server_port}/published.task")
        server.shutdown()


def test_the_model_is_downloaded_once(publisher, real_data):
    published, kind = publisher
    whole = real_data("pose_landmarker_full.task").read_bytes()
    published.write_bytes(whole)
    with pytest.warns(KinecueWarning, match="downloading"):
        assert load_model(kind, None) == whole
    published.unlink()
    assert load_model(kind, None) == whole


@pytest.mark.filterwarnings("ignore:downloading")
@pytest.mark.parametrize("fault", ["absent", "a login page", "one changed bit", "another model"])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(fault, publisher, real_data, tmp_path):
    published, kind = publisher
    if fault == "a login page":
        published.write_text("<html>")
    elif fault == "one changed bit":
        damaged = bytearray(real_data("pose_landmarker_full.task").read_bytes())
        damaged[len(damaged) // 2] ^= 1
        published.write_bytes(damaged)
    elif fault == "another model":
        published.write_bytes(real_data("hand_landmarker.task").read_bytes())
    with pytest.raises(KinecueError, match="--pose-model FILE"):
        load_model(kind, None)
    assert not (tmp_path / "cache").exists()


def test_another_kind_of_file_is_refused():
    with pytest.raises(KinecueError, match="not a MediaPipe"):
        load_model(POSE, __file__)
