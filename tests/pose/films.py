"""Small videos made from real pictures."""

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2")
pytest.importorskip("mediapipe")


def use_models(real_data, monkeypatch):
    monkeypatch.setenv("KINECUE_POSE_MODEL", str(real_data("pose_landmarker_full.task")))
    monkeypatch.setenv("KINECUE_HAND_MODEL", str(real_data("hand_landmarker.task")))


def picture_of(path, number, size):
    video = cv2.VideoCapture(str(path))
    for _ in range(number):
        video.grab()
    return cv2.resize(video.read()[1], size, interpolation=cv2.INTER_AREA)


def standing(real_data):
    """Someone who faces the camera, about 290 pixels and 1.6 m from head to foot."""
    return picture_of(real_data("users-files") / "video" / "balancing_cam01.mp4", 0, (360, 640))


def signer(real_data):
    """A seated woman, who holds up her open right hand."""
    return picture_of(real_data("signing.mp4"), 20, (270, 360))


def placed(size, *parts):
    """A grey picture of `size` with each `(picture, left, top)` in it."""
    ground = np.full((size[1], size[0], 3), 110, np.uint8)
    for picture, left, top in parts:
        ground[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return ground


def film(path, pictures, fps=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"MJPG"), fps, pictures[0].shape[1::-1])
    for picture in pictures:
        writer.write(picture)
    writer.release()
    return path
