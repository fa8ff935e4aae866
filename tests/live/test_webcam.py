"""A stand-in for the camera. No test uses a real one."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.core.recording import Skeleton
from kinecue.io.options import ReadOptions
from kinecue.live.endpoints import Endpoints
from kinecue.pose.kinds import HAND
from tests.live.wire import PATIENCE
from tests.pose.films import cv2, signer, use_models


class Camera:
    def __init__(self, picture):
        self.picture, self.released = picture, False

    def isOpened(self):
        return self.picture is not None

    def read(self):
        time.sleep(0.002)
        picture = self.picture
        return picture is not None, picture

    def release(self):
        self.released = True


def test_a_camera_gives_its_newest_pose_until_it_is_unplugged(real_data, monkeypatch):
    camera = Camera(cv2.VideoCapture(str(real_data("users-files") / "video" / "balancing_cam01.mp4")).read()[1])
    monkeypatch.setattr(cv2, "VideoCapture", {1: camera}.get)
    with Endpoints() as endpoints:
        source = endpoints.source("webcam:1", reading=ReadOptions(pose_model=real_data("pose_landmarker_full.task")))
        first, second = source.get(PATIENCE), source.get(PATIENCE)
        assert first.time < second.time
        assert np.isfinite(second.bodies["0"]).sum() == 33 * 3
        assert source.stale
        camera.picture = None
        with pytest.raises(KinecueError, match="plugged in"):
            while source.get(PATIENCE):
                pass
    assert camera.released


def test_a_seated_user_s_legs_are_missing_and_a_model_of_hands_gets_hands(real_data, monkeypatch):
    use_models(real_data, monkeypatch)
    picture = signer(real_data)
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: Camera(picture))
    with Endpoints() as endpoints:
        source = endpoints.source("webcam")
        joints = source.get(PATIENCE).bodies["0"][source.skeleton.layout.indices(["nose", "knee_left"])]
        assert np.isnan(joints[:, 0]).tolist() == [False, True]
        source = endpoints.source("webcam", Skeleton(HAND.layout, 3))
        source.get(PATIENCE)
        assert source.get(PATIENCE).bodies["right"].shape == (21, 3)


def test_on_macos_a_main_thread_asks_for_the_camera_and_the_answer_is_awaited(save, monkeypatch):
    """The stand-in for OpenCV prints what cap_avfoundation_mac.mm does until it has asked twice."""
    asked = save("", "asked")
    stand_in = f"""
import pathlib, sys, threading
CAP_AVFOUNDATION, asked = 1200, pathlib.Path({str(asked)!r})
def VideoCapture(*_):
    if len(asked.read_text().split()) < 2:
        asked.write_text(f"{{asked.read_text()}} {{threading.current_thread().name}}")
        print("OpenCV: not authorized to capture video (status 0), requesting...", file=sys.stderr)
"""
    monkeypatch.setenv("PYTHONPATH", str(save(stand_in, "cv2.py").parent))
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    before_opening = []
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: before_opening.extend(asked.read_text().split()) or Camera(None))
    with Endpoints() as endpoints, ThreadPoolExecutor() as pool, pytest.raises(KinecueError, match="allow camera"):
        pool.submit(endpoints.source, "webcam").result()
    assert before_opening == ["MainThread"] * 2


def test_a_missing_camera_is_explained(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: Camera(None))
    with Endpoints() as endpoints, pytest.raises(KinecueError, match="webcam:0: this camera cannot be opened"):
        endpoints.source("webcam")
