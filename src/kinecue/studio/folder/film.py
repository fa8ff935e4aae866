"""A video take's pictures, and where in them the tracker saw the joints."""

import threading
from dataclasses import replace
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Recording
from kinecue.io.formats.video import sightings, tracker_settings
from kinecue.io.options import ReadOptions
from kinecue.pose.footage import Footage
from kinecue.pose.joints import without_unseen
from kinecue.pose.libraries import opencv

_LONGEST_SIDE = 960


class Film:
    def __init__(self, path: Path, options: ReadOptions, recording: Recording) -> None:
        settings = tracker_settings(options)
        rows = np.concatenate(list(sightings(path, settings, options.fps)))
        self._path, self._origin = path, float(rows["time"][0])
        self._footage, self._lock = Footage(path, options.fps), threading.Lock()
        size = np.array(self._picture(0).shape[1::-1])
        self.aspect = float(size[0] / size[1])
        points = without_unseen(rows["points"], rows["visibility"], options.min_confidence)
        points = points * size.max() / size * (-1 if settings.mirror else 1, 1) + 0.5
        frames = np.searchsorted(recording.times, rows["time"] - self._origin - 1e-4).clip(max=len(recording.times) - 1)
        found, slots = np.nonzero(recording.body_ids[frames] == rows["body"][:, None])
        joints = np.full((*recording.joints.shape[:3], 2), np.nan, np.float32)
        joints[frames[found], slots] = points[found]
        self.in_picture = replace(recording, joints=joints)
        """The recording with its joints as shares of the picture's width and height."""

    def jpeg(self, time: float) -> bytes:
        cv2, picture = opencv(), self._picture(time)
        if (scale := _LONGEST_SIDE / max(picture.shape)) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()

    def _picture(self, time: float) -> np.ndarray:
        with self._lock:
            picture = self._footage.at(self._origin + time)
        if picture is None:
            raise KinecueError(f"{self._path}: it has no picture at {time:.2f} s.")
        return picture
