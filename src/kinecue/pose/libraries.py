"""The optional libraries that video needs, and what to do where they are missing."""

import os
import platform
import re
import sys
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from types import ModuleType

from kinecue.core.errors import KinecueError, require

_LAST_SILENT_RELEASE = (0, 10, 33)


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
        raise lacks_library(error) from error
    return cv2


def mediapipe() -> ModuleType:
    """Its import also starts PortAudio, which probes the sound devices and servers, unless `sounddevice` is absent."""
    sys.modules.setdefault("sounddevice", None)  # type: ignore[arg-type]
    try:
        return import_module("mediapipe")
    finally:
        if sys.modules.get("sounddevice") is None:
            sys.modules.pop("sounddevice", None)


def lacks_library(error: Exception) -> KinecueError:
    return KinecueError(
        f"video needs a system library: {error}. On Debian or Ubuntu: apt install libgl1 libglib2.0-0 libgles2 libegl1"
    )
