"""One person's pose in consecutive pictures, from MediaPipe, with the body's travel restored."""

import math
import os
import platform
import re
from importlib.metadata import version
from importlib.util import find_spec
from types import ModuleType

import numpy as np

from kinecue.core.errors import KinecueError, require
from kinecue.core.skeletons.layouts import get_layout

LAYOUT, DIMS, UP = get_layout("mediapipe-pose"), 3, "-y"
"""In metres from the camera: x to its right, y down and z ahead."""

_LAST_SILENT_RELEASE = (0, 10, 33)
# In lengths of the picture's longer side: a view of 60 degrees, as on most webcams. It scales only the distance.
_FOCAL_LENGTH = 0.87
# A body's size in the picture jitters, and distance follows from it, so it is smoothed over this many seconds.
_SETTLING = 0.25


def require_video() -> None:
    if platform.machine() in ("aarch64", "ARM64") and not find_spec("mediapipe"):
        raise KinecueError(
            "video and webcams need MediaPipe 0.10.33, which has no build for Linux or Windows on ARM. "
            "Run `kinecue convert` on the video on another computer, or send poses from your own tracker."
        )
    require("video", "Finding poses in pictures", "mediapipe", "cv2", "platformdirs")
    installed = version("mediapipe")
    if tuple(map(int, re.findall(r"\d+", installed)[:3])) > _LAST_SILENT_RELEASE:
        raise KinecueError(
            f"mediapipe {installed} is installed, and releases after 0.10.33 may report usage to Google. "
            'Install one that does not: pip install "kinecue[video]"'
        )


def opencv() -> ModuleType:
    require_video()
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    try:
        import cv2
    except ImportError as error:
        raise _lacks_library(error) from error
    return cv2


def _lacks_library(error: Exception) -> KinecueError:
    return KinecueError(
        f"video needs a system library: {error}. On Debian or Ubuntu: apt install libgl1 libglib2.0-0 libgles2 libegl1"
    )


class PoseFinder:
    """Follows the most prominent person. With `mirror`, pictures are flipped back, so that left is their left."""

    def __init__(self, model: bytes, mirror: bool = False) -> None:
        self._cv2, self._mirror = opencv(), mirror
        import mediapipe

        self._mediapipe, vision = mediapipe, mediapipe.tasks.vision
        options = vision.PoseLandmarkerOptions(
            mediapipe.tasks.BaseOptions(model_asset_buffer=model), running_mode=vision.RunningMode.VIDEO
        )
        try:
            self._landmarker = vision.PoseLandmarker.create_from_options(options)
        except OSError as error:
            raise _lacks_library(error) from error
        except (RuntimeError, ValueError) as error:
            raise KinecueError(f"--pose-model must be one of MediaPipe's pose landmarkers: {error}") from error
        self._travel, self._millisecond = Travel(), -1

    def find(self, picture: np.ndarray, time: float) -> tuple[np.ndarray, np.ndarray] | None:
        """The joints `(33, 3)` and their visibility `(33,)` in a BGR `picture`, or None if nobody is in it."""
        cv2, mediapipe = self._cv2, self._mediapipe
        rgb = cv2.cvtColor(cv2.flip(picture, 1) if self._mirror else picture, cv2.COLOR_BGR2RGB)
        self._millisecond = max(round(time * 1000), self._millisecond + 1)
        found = self._landmarker.detect_for_video(mediapipe.Image(mediapipe.ImageFormat.SRGB, rgb), self._millisecond)
        if not found.pose_world_landmarks:
            return None
        world = np.array([(joint.x, joint.y, joint.z) for joint in found.pose_world_landmarks[0]])
        seen = np.array([(joint.x, joint.y, joint.visibility) for joint in found.pose_landmarks[0]])
        size = np.array(picture.shape[1::-1])
        world += self._travel.origin(world, (seen[:, :2] - 0.5) * size / size.max(), seen[:, 2], time)
        return world.astype(np.float32), seen[:, 2].astype(np.float32)

    def close(self) -> None:
        self._landmarker.close()


class Travel:
    """MediaPipe centres its metric joints on the hips, which hides jumps and steps. The picture shows those."""

    def __init__(self) -> None:
        self._scale, self._time = 0.0, -math.inf

    def origin(self, world: np.ndarray, image: np.ndarray, visibility: np.ndarray, time: float) -> np.ndarray:
        """Where the origin of `world` `(joints, 3)` lies from the camera, for a weak-perspective view.

        `image` `(joints, 2)` is measured from the picture's centre, in lengths of its longer side.
        """
        weights = (visibility + 1e-3) / (visibility + 1e-3).sum()
        metres, lengths = (weights @ np.square(points - weights @ points).sum(1) for points in (world[:, :2], image))
        scale = math.sqrt(metres / max(lengths, 1e-6))
        self._scale += (scale - self._scale) * -math.expm1((self._time - time) / _SETTLING)
        self._time = time
        return np.append(weights @ image * self._scale, _FOCAL_LENGTH * self._scale) - weights @ world
