import zipfile

import pytest

from kinecue import KinecueError, KinecueWarning
from kinecue.pose import weights as model


@pytest.fixture
def published(tmp_path, monkeypatch):
    pytest.importorskip("platformdirs")
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("KINECUE_POSE_MODEL", raising=False)
    monkeypatch.setattr(model, "URL", (tmp_path / "published.task").as_uri())
    return tmp_path / "published.task"


def test_the_model_is_downloaded_once(published):
    with zipfile.ZipFile(published, "w") as archive:
        archive.writestr("pose_detector.tflite", "weights")
    with pytest.warns(KinecueWarning, match="downloading"):
        assert model.pose_model(None) == published.read_bytes()
    published.unlink()
    assert b"weights" in model.pose_model(None)


@pytest.mark.filterwarnings("ignore:downloading")
def test_a_failed_download_says_what_to_do_and_leaves_nothing(published, tmp_path):
    for _ in ("absent", "a login page"):
        with pytest.raises(KinecueError, match="--pose-model FILE"):
            model.pose_model(None)
        published.write_text("<html>")
    assert not (tmp_path / "cache").exists()


def test_another_kind_of_file_is_refused():
    with pytest.raises(KinecueError, match="not a MediaPipe"):
        model.pose_model(__file__)
