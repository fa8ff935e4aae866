import shutil
import struct
import subprocess
import sys

import numpy as np
import pytest

import kinecue
from kinecue.io.formats import video
from tests.cli.commands import run

cv2 = pytest.importorskip("cv2")
pytest.importorskip("mediapipe")


@pytest.fixture
def clip(real_data, monkeypatch):
    monkeypatch.setenv("KINECUE_POSE_MODEL", str(real_data("pose_landmarker_full.task")))
    return real_data("users-files") / "video" / "balancing_cam01.mp4"


@pytest.fixture
def still(clip):
    return cv2.resize(cv2.VideoCapture(str(clip)).read()[1], (360, 640))


def film(path, pictures):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), 10, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path


def test_the_real_video_gives_a_skeleton_and_is_then_read_from_the_cache(clip, tmp_path, monkeypatch):
    run("convert", clip, "-o", tmp_path / "poses.csv")
    recording = kinecue.read(tmp_path / "poses.csv")
    assert (len(recording.times), round(recording.fps), recording.layout.name) == (100, 60, "mediapipe-pose")
    assert np.isfinite(recording.joints).all(axis=(1, 2, 3)).mean() >= 0.95
    monkeypatch.delattr(video, "PoseFinder")
    renamed = shutil.copy(clip, tmp_path / "vidéo.MOV")
    np.testing.assert_allclose(kinecue.read(renamed).joints, recording.joints, atol=1e-4)


def test_a_jump_survives_and_a_frame_with_nobody_is_empty(still, tmp_path):
    pictures = [still] * 4 + [np.roll(still, -min(10 * i, 40), axis=0) for i in range(1, 10)] + [still * 0] * 2
    recording = kinecue.read(film(tmp_path / "jump.avi", pictures))
    hips = recording.joints[:, 0, recording.layout.indices(["hip_left", "hip_right"])].mean(axis=1)
    # The performer is about 290 pixels and 1.6 m from head to foot, so 40 pixels are about 0.2 m.
    assert 0.15 < hips[3, 1] - hips[12, 1] < 0.32
    assert recording.body_ids[-1, 0] == ""


def test_a_portrait_video_is_upright_whatever_opencv_s_default(still, tmp_path, monkeypatch):
    """Phones store such a picture on its side, with a quarter turn in the matrix of the track's header."""
    stored = bytearray(film(tmp_path / "a.mov", [cv2.rotate(still, cv2.ROTATE_90_COUNTERCLOCKWISE)] * 2).read_bytes())
    struct.pack_into(">5i", stored, stored.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    (tmp_path / "a.mov").write_bytes(stored)

    def unturned(*arguments, capture=cv2.VideoCapture):
        video = capture(*arguments)
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        return video

    monkeypatch.setattr(cv2, "VideoCapture", unturned)
    recording = kinecue.read(tmp_path / "a.mov")
    nose, ankle = recording.joints[0, 0, recording.layout.indices(["nose", "ankle_left"])]
    assert ankle[1] - nose[1] > 1


def test_mirror_undoes_a_mirrored_picture(still, tmp_path):
    plain = kinecue.read(film(tmp_path / "plain.avi", [still] * 2)).joints
    mirrored = film(tmp_path / "mirrored.avi", [cv2.flip(still, 1)] * 2)
    errors = [np.abs(kinecue.read(mirrored, mirror=mirror).joints - plain)[..., :2].mean() for mirror in (True, False)]
    assert errors[0] < 0.02 < 0.05 < errors[1]


def test_a_video_of_nobody_warns_and_a_broken_one_is_refused(still, tmp_path):
    with pytest.warns(kinecue.KinecueWarning, match="nobody was found"):
        kinecue.read(film(tmp_path / "dark.avi", [still * 0] * 2))
    (tmp_path / "broken.mp4").write_text("not a video")
    with pytest.raises(kinecue.KinecueError, match="no picture"):
        kinecue.read(tmp_path / "broken.mp4")


def test_finding_poses_opens_no_socket(still, tmp_path, monkeypatch):
    isolated = [
        "unshare",
        "--map-root-user",
        "--net",
        "strace",
        "-fqq",
        "-e",
        "trace=%network",
        "-e",
        "signal=none",
        "-o",
    ]
    trace = tmp_path / "trace"

    def calls(*arguments):
        subprocess.run([*isolated, trace, sys.executable, *arguments], check=True, capture_output=True)
        return trace.read_text()

    try:
        assert "AF_INET" in calls("-c", "import socket; socket.socket()")
    except OSError, subprocess.CalledProcessError:
        pytest.skip("needs strace and a network namespace")
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path))
    assert calls("-m", "kinecue", "convert", film(tmp_path / "a.avi", [still] * 3), "-o", tmp_path / "a.csv") == ""
    assert np.isfinite(kinecue.read(tmp_path / "a.csv").joints).all()
