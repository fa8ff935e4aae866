"""The pictures of a video file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.pose.libraries import opencv

# Pictures. A seek decodes from the key frame before its target, so a short way is quicker to step through.
_WORTH_SEEKING = 30


class Footage:
    def __init__(self, path: Path, fps: float | None = None) -> None:
        """`fps` serves a file that has neither timestamps nor a rate."""
        self._path, self._cv2 = path, (cv2 := opencv())
        self._video = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self._video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # Its default differs between OpenCV's releases.
        rate = self._video.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (rate if rate > 0 else fps or 30)
        self.count = max(round(self._video.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        """How many pictures the file says that it has."""

    def pictures(self, first: int = 0) -> Iterator[tuple[float, np.ndarray]]:
        """Each BGR picture from number `first` on, upright, with its own timestamp: phones vary their rate."""
        video, step, time, number = self._video, self._step, -self._step, 0
        while video.grab():
            stamp = round(video.get(self._cv2.CAP_PROP_POS_MSEC) / 1000, 6)
            time, number = stamp if stamp > time else time + step, number + 1
            if number > first and (picture := video.retrieve()[1]) is not None:
                yield time, picture
        if time < 0:
            raise KinecueError(f"{self._path}: it holds no picture that can be decoded. Export it as H.264 in MP4.")
        if time < (stated := self.count * step) - 1:
            warn(f"{self._path}: only {time:.1f} s of its {stated:.1f} s can be decoded. It may be cut short.")

    def at(self, time: float) -> np.ndarray | None:
        """The picture nearest to `time` if the rate is steady, or None past the end. Do not mix it with `pictures`."""
        ahead = round(time / self._step) - round(self._video.get(self._cv2.CAP_PROP_POS_FRAMES))
        if not 0 <= ahead <= _WORTH_SEEKING:
            self._video.set(self._cv2.CAP_PROP_POS_FRAMES, round(time / self._step))
            ahead = 0
        for _ in range(ahead):
            self._video.grab()
        return self._video.read()[1]

    def close(self) -> None:
        self._video.release()
