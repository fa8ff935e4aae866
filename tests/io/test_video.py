import shutil
import struct
import subprocess
import sys

import numpy as np
import pytest

import kinecue
from kinecue.io.formats import video
from kinecue.io.options import ReadOptions
from kinecue.pose.footage import Footage
from kinecue.pose.progress import watching
from kinecue.results.scenes import over_footage
from tests.cli.commands import refusal, run
from tests.pose.films import cv2, film, picture_of, placed, signer, standing, use_models

HANDS = {"layout": "mediapipe-hand"}


@pytest.fixture(autouse=True)
def _models(real_data, monkeypatch):
    use_models(real_data, monkeypatch)


@pytest.fixture
def still(real_data):
    return standing(real_data)


def test_the_real_video_gives_a_skeleton_and_is_then_read_from_the_cache(real_data, tmp_path, monkeypatch):
    clip = real_data("users-files") / "video" / "balancing_cam01.mp4"
    run("convert", clip, "-o", tmp_path / "poses.csv")
    recording = kinecue.read(tmp_path / "poses.csv")
    assert (len(recording.times), round(recording.fps), recording.layout.name) == (100, 60, "mediapipe-pose")
    assert np.isfinite(recording.joints).all(axis=(1, 2, 3)).mean() >= 0.95
    monkeypatch.delattr(video, "Tracker")
    renamed = shutil.copy(clip, tmp_path / "vidéo.MOV")
    np.testing.assert_allclose(kinecue.read(renamed).joints, recording.joints, atol=1e-4)


def test_a_jump_survives_and_a_frame_with_nobody_is_empty(still, tmp_path):
    pictures = [still] * 4 + [np.roll(still, -min(10 * i, 40), axis=0) for i in range(1, 10)] + [still * 0] * 2
    recording = kinecue.read(film(tmp_path / "jump.avi", pictures))
    hips = recording.joints[:, 0, recording.layout.indices(["hip_left", "hip_right"])].mean(axis=1)
    assert 0.15 < hips[3, 1] - hips[12, 1] < 0.32  # 40 pixels are about 0.2 m.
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


@pytest.mark.parametrize(("mirror", "side"), [(False, "right"), (True, "left")])
def test_a_signer_s_hand_keeps_one_name_although_mediapipe_s_side_flickers(mirror, side, real_data):
    """She signs with her right hand, so it is her left if the picture is said to be mirrored."""
    recording = kinecue.read(real_data("signing.mp4"), mirror=mirror, **HANDS)
    assert (recording.layout.name, recording.bodies, len(recording.times)) == ("mediapipe-hand", [side], 58)
    assert len(recording.track(side)[0]) >= 18


def test_two_hands_lie_in_one_space_and_a_swipe_keeps_its_travel(real_data, tmp_path):
    right = signer(real_data)
    pictures = [placed((700, 360), (right, 20 * i, 0), (cv2.flip(right, 1), 430, 0)) for i in range(7)]
    recording = kinecue.read(film(tmp_path / "swipe.avi", pictures), **HANDS)
    (_, left), (_, right) = recording.track("left"), recording.track("right")
    # Her palm is about 75 pixels and 0.08 m long. The right wrist moves 100 pixels, to 400 from the left one.
    assert 0.07 < right[-1, 0, 0] - right[0, 0, 0] < 0.16 and abs(left[-1, 0, 0] - left[0, 0, 0]) < 0.02
    assert 0.3 < left[-1, 0, 0] - right[-1, 0, 0] < 0.6 and abs(left[-1, 0, 2] - right[-1, 0, 2]) < 0.15


@pytest.mark.parametrize("people", [1, 3])
def test_the_man_and_the_woman_never_share_an_id(people, real_data):
    """He stays on the roof or right of the middle. She walks below the roof, and is on the left when he lands."""
    who = {}
    for number, scene in enumerate(over_footage(real_data("two-people.mp4"), ReadOptions(people=people))):
        for body, points in scene.bodies.items():
            if body:
                x, y = np.nanmean(points, axis=0) / scene.ground.size
                who.setdefault(body, []).append("man" if y < 0.5 or (number > 170 and x > 0.45) else "woman")
    assert [set(seen) for seen in who.values()][:people] == [{"man"}, {"woman"}][:people]
    assert all(len(set(seen)) == 1 for seen in who.values())
    assert min(len(seen) for seen in list(who.values())[:people]) > 120


@pytest.mark.parametrize("people", [1, 2])
def test_someone_who_walks_behind_another_keeps_her_id(people, still, real_data, tmp_path):
    woman = cv2.resize(picture_of(real_data("two-people.mp4"), 115, (1768, 994))[470:940, 770:1010], (180, 352))
    man = still[102:400, 65:201]
    pictures = [placed((720, 420), (woman, 520 - 8 * i, 50), *[(man, 10 + 8 * i, 20)] * (i > 2)) for i in range(60)]
    recording = kinecue.read(film(tmp_path / "crossing.avi", pictures, 15), people=people)
    across = np.nanmean(recording.track("0")[1], axis=1)[:, 0]
    assert across[0] > 1 and across[-1] < -1


def test_a_seated_user_s_legs_are_missing_unless_asked_for(real_data, tmp_path):
    clip = film(tmp_path / "seated.avi", [signer(real_data)] * 2)
    recording = kinecue.read(clip)
    missing = np.isnan(recording.joints[-1, 0, :, 0])
    assert missing[recording.layout.indices(["nose", "wrist_right", "knee_left", "ankle_right"])].tolist() == [
        0,
        0,
        1,
        1,
    ]
    assert np.isfinite(kinecue.read(clip, min_confidence=0).joints).all()


def test_poses_are_cached_for_each_tracker_and_its_settings(real_data, tmp_path, monkeypatch):
    clip, tracked = film(tmp_path / "a.avi", [signer(real_data)] * 3), []
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path))
    with watching(lambda name, done, total: tracked.append(done == total)):
        for options in [{}, HANDS, {"people": 2}, {"mirror": True}, {"people": 1}, {"min_confidence": 0}] * 2:
            kinecue.read(clip, **options)
    assert sum(tracked) == 4


def test_an_interrupted_video_goes_on_where_it_stopped_with_the_same_ids(still, tmp_path, monkeypatch):
    monkeypatch.setattr(video, "_RUN", 2)
    monkeypatch.setattr(video, "_BLOCK", 3)
    clip, reports = film(tmp_path / "long.avi", [still] * 2 + [still * 0] * 4 + [still] * 12, fps=2), []

    def interrupt(name, done, total):
        if done == 15:
            raise KeyboardInterrupt

    with watching(interrupt), pytest.raises(KeyboardInterrupt):
        kinecue.read(clip)
    with watching(lambda *report: reports.append(report)):
        recording = kinecue.read(clip)
    assert reports == [("long.avi", done, 18) for done in range(12, 19)]
    assert recording.body_ids[:, 0].tolist() == ["0"] * 2 + [""] * 4 + ["1"] * 12
    np.testing.assert_array_equal(recording.times, np.arange(18) / 2)
    np.testing.assert_array_equal(kinecue.read(clip).joints, recording.joints)


def test_a_picture_is_found_by_its_time(tmp_path):
    footage = Footage(film(tmp_path / "a.avi", [np.full((16, 16, 3), 4 * i, np.uint8) for i in range(60)]))
    assert [round(footage.at(time).mean() / 4) for time in (0.3, 0.4, 5.5, 1.0, 1.0)] == [3, 4, 55, 10, 10]
    assert footage.at(7) is None


def test_a_wrong_layout_or_model_is_refused(real_data, tmp_path):
    command = "convert", real_data("signing.mp4"), "-o", tmp_path / "a.csv", "--layout"
    assert "no tracker gives the layout coco-17" in refusal(*command, "coco-17")
    assert "hand landmarkers" in refusal(
        *command, "mediapipe-hand", "--hand-model", real_data("pose_landmarker_full.task")
    )


@pytest.mark.parametrize(("layout", "picture"), [("mediapipe-pose", standing), ("mediapipe-hand", signer)])
def test_tracking_opens_no_socket(layout, picture, real_data, tmp_path, monkeypatch):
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
    clip = film(tmp_path / "a.avi", [picture(real_data)] * 3)
    assert calls("-m", "kinecue", "convert", clip, "-o", tmp_path / "a.csv", "--layout", layout) == ""
    assert np.isfinite(kinecue.read(tmp_path / "a.csv").joints[-1]).all()
