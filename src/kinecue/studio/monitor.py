"""The latest of everything live. Pages look when they are ready, so a slow one holds nothing up and queues nothing."""

import threading
import time
from base64 import b64encode
from collections import deque
from typing import Any

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.events import Message
from kinecue.core.missing import as_missing
from kinecue.live.frames import Frame, Skeleton
from kinecue.models.vgg16.encoding.orders import row_order
from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.studio.playback import figure

PICTURE_FRAMES = 160
MOST_BODIES = 12
MOST_EVENTS = 30
_FRESH_SECONDS = 0.5
_SILENT_SECONDS = 2.0


class Monitor:
    """Scores and the picture are those of one body, who keeps that place for as long as they are in view."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._events: dict[int, dict[str, Any]] = {}
        self.restart(None)

    def restart(self, skeleton: Skeleton | None) -> None:
        with self._lock:
            self._skeleton = skeleton
            self._figure: dict[str, Any] | None = None
            self._rows = row_order(skeleton.layout, "foot-to-foot") if skeleton else []
            self._poses: dict[str, tuple[float, np.ndarray]] = {}
            self._main = ""
            self._trail: deque[np.ndarray] = deque(maxlen=PICTURE_FRAMES)
            self._timings: deque[tuple[float, float]] = deque(maxlen=60)
            """Each frame's time, and the seconds that detection took."""
            self._arrived = -np.inf
            self._scores: tuple[float, dict[str, float]] = -np.inf, {}

    def see(self, frame: Frame, cost: float) -> None:
        with self._lock:
            self._arrived = now = time.monotonic()
            self._timings.append((frame.time, cost))
            poses = {body: pose for body, pose in self._poses.items() if now - pose[0] < _FRESH_SECONDS}
            for body, joints in frame.bodies.items():
                if self._skeleton and (body in poses or len(poses) < MOST_BODIES):
                    joints = as_missing(joints, self._skeleton.layout)
                    if not np.isnan(joints).all():
                        poses[body] = now, joints
            self._poses = poses
            if self._main not in poses:
                self._main = next(iter(poses), "")
            if self._main in frame.bodies and self._skeleton:
                self._trail.append(poses[self._main][1])
                if self._figure is None:
                    self._figure = figure(self._skeleton.layout, self._trail[-1][None], self._skeleton.up)

    def hear(self, message: Message) -> None:
        with self._lock:
            if message.type != "scores":
                self._events[message.id] = message.to_dict()
                if len(self._events) > MOST_EVENTS:
                    del self._events[next(iter(self._events))]
            elif message.body == self._main:
                self._scores = time.monotonic(), message.scores

    def signal(self) -> str:
        """`silent` with no frames, `empty` with nobody in them, or else `tracking`."""
        now = time.monotonic()
        if now - self._arrived > _SILENT_SECONDS:
            return "silent"
        return "tracking" if self._poses else "empty"

    def bodies(self) -> dict[str, Any]:
        with self._lock:
            poses = self._poses if self.signal() == "tracking" else {}
            drawn = [[body, b64encode(joints.astype("<f4").tobytes()).decode()] for body, (_, joints) in poses.items()]
            return {"figure": self._figure, "poses": drawn, "events": list(self._events.values())[::-1]}

    def workings(self) -> dict[str, Any]:
        """The scores, the paper's picture of the latest frames, and the pace."""
        with self._lock:
            trail, timings, rows = list(self._trail), np.array(self._timings).reshape(-1, 2), self._rows
            scored, scores = self._scores
        steps = np.diff(np.unique(timings[:, 0]))
        pace = None
        if len(steps) and self.signal() != "silent":
            pace = {"fps": float(f"{1 / median(steps):.2g}"), "cost": float(f"{median(timings[:, 1]):.1g}")}
        picture = None
        if trail:
            window = np.array(trail)[:, rows]
            pixels = b64encode(pictures(window, len(window))[0].tobytes()).decode()
            picture = {"rows": len(rows), "columns": len(window), "room": PICTURE_FRAMES, "pixels": pixels}
        fresh = time.monotonic() - scored < _SILENT_SECONDS
        return {"scores": list(scores.items()) if fresh else [], "picture": picture, "pace": pace}
