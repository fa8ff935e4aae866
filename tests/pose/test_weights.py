import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from kinecue import KinecueError, KinecueWarning
from kinecue.pose import weights as model


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The file that a stand-in for the publisher's server gives out."""
    pytest.importorskip("mediapipe")
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("KINECUE_POSE_MODEL", raising=False)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(model, "URL", f"http://127.0.0.1:{server.server_port}/published.task")
        yield tmp_path / "published.task"
        server.shutdown()


def test_the_model_is_downloaded_once(published, real_data):
    whole = real_data("pose_landmarker_full.task").read_bytes()
    published.write_bytes(whole)
    with pytest.warns(KinecueWarning, match="downloading"):
        assert model.pose_model(None) == whole
    published.unlink()
    assert model.pose_model(None) == whole


@pytest.mark.filterwarnings("ignore:downloading")
@pytest.mark.parametrize("fault", ["absent", "a login page", "one changed bit", "another model"])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(fault, published, real_data, tmp_path):
    if fault == "a login page":
        published.write_text("<html>")
    elif fault == "one changed bit":
        damaged = bytearray(real_data("pose_landmarker_full.task").read_bytes())
        damaged[len(damaged) // 2] ^= 1
        published.write_bytes(damaged)
    elif fault == "another model":
        published.write_bytes(real_data("hand_landmarker.task").read_bytes())
    with pytest.raises(KinecueError, match="--pose-model FILE"):
        model.pose_model(None)
    assert not (tmp_path / "cache").exists()


def test_another_kind_of_file_is_refused():
    with pytest.raises(KinecueError, match="not a MediaPipe"):
        model.pose_model(__file__)
