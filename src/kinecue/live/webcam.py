"""A webcam as a source."""

import platform
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.io.formats.video import tracker_settings
from kinecue.io.options import ReadOptions
from kinecue.live.frames import Frame, Skeleton
from kinecue.live.source import Source
from kinecue.pose.joints import without_unseen
from kinecue.pose.kinds import DIMS, UP, kind_for
from kinecue.pose.libraries import opencv
from kinecue.pose.tracker import Tracker


def open_webcam(index: int, options: ReadOptions) -> Source:
    kind, cv2 = kind_for(options.layout, options.model_layout), opencv()
    if platform.system() == "Darwin":
        _ask_for_access()
    camera = cv2.VideoCapture(index)
    source = Source(f"webcam:{index}", Skeleton(kind.layout, DIMS, UP), "sensor")
    try:
        if not camera.isOpened():
            raise KinecueError(
                f"{source.name}: this camera cannot be opened. Close other programs that use it, allow camera access "
                f"in the system's settings, or try webcam:{index + 1}."
            )
        tracker = Tracker(tracker_settings(options))
    except BaseException:
        camera.release()
        raise
    return source.start(_frames(camera, tracker, source, options.min_confidence))


def _ask_for_access() -> None:
    """OpenCV shows macOS's question only from a main thread, and does not wait for the answer. So a child asks."""
    ask = [sys.executable, "-Pc", "import cv2; cv2.VideoCapture(99, cv2.CAP_AVFOUNDATION)"]  # No camera lights up.
    for _ in range(30):
        if b"requesting" not in subprocess.run(ask, stdin=subprocess.DEVNULL, capture_output=True).stderr:
            return
        time.sleep(1)


def _frames(camera: Any, tracker: Tracker, source: Source, least: float | None) -> Iterator[Frame]:
    """Pictures are fetched all the time and only the newest is used, or the driver would queue old ones."""
    newest: list[tuple[float, np.ndarray | None]] = []
    arrived, done = threading.Condition(), threading.Event()
    origin = time.perf_counter()

    def fetch() -> None:
        working = True
        while working and not done.is_set():
            working, picture = camera.read()
            with arrived:
                source.stale += len(newest)
                newest[:] = [(time.perf_counter() - origin, picture if working else None)]
                arrived.notify()
        camera.release()

    fetcher = threading.Thread(target=fetch, daemon=True)
    fetcher.start()
    try:
        while not source.closed:
            with arrived:
                if not arrived.wait_for(lambda: newest, 0.1):
                    continue
                moment, picture = newest.pop()
            if picture is None:
                raise KinecueError(f"{source.name}: the camera stopped giving pictures. Is it still plugged in?")
            found = tracker.find(picture, moment)
            bodies = {each.body: without_unseen(each.joints, each.visibility, least) for each in found}
            yield Frame(round(moment, 6), bodies)
    finally:
        done.set()
        fetcher.join(2)
        tracker.close()
