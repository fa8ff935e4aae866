"""The latest of everything live. Pages look when they are ready, so a slow one holds nothing up and queues nothing."""

import threading
import time
from base64 import b64encode
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.events import Event, Segment
from kinecue.core.recording import Skeleton
from kinecue.live.pipeline import SILENCE
from kinecue.models.vgg16.encoding.orders import row_order
from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.runtime.resampler import TIMEOUT
from kinecue.studio.drawing import encoded, figure
from kinecue.studio.stream.scene import KEPT_SECONDS, Moment

PICTURE_FRAMES = 160
MOST_BODIES = 12
MOST_EVENTS = 30


class _Heard(NamedTuple):
    event: Event
    body: str
    offset: float
    """The scene's name for its body, and what turns its times into the scene's."""


class Monitor:
    """Scores and the picture are those of one body: the one who last did a gesture, for as long as they are in view."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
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
            self._arrived, self._time = -np.inf, 0.0
        self.forget_model()

    def forget_model(self) -> None:
        with self._lock:
            self._events: dict[int, _Heard] = {}
            self._progress: dict[int, float] = {}
            self._scores: tuple[float, dict[str, float]] = -np.inf, {}

    def see(self, moment: Moment, cost: float) -> None:
        with self._lock:
            self._arrived, self._time = time.monotonic(), moment.time
            self._timings.append((moment.time, cost))
            poses = {body: pose for body, pose in self._poses.items() if moment.time - pose[0] <= TIMEOUT}
            for body, joints in moment.bodies.items():
                if body in poses or len(poses) < MOST_BODIES:
                    poses[body] = moment.time, joints
            self._poses = poses
            if self._main not in poses:
                self._main = next(iter(poses), "")
            if self._main in moment.bodies and self._skeleton:
                self._trail.append(poses[self._main][1])
                self._figure = self._figure or figure(self._skeleton, self._trail[-1][None])

    def hear(self, event: Event, body: str, offset: float) -> None:
        with self._lock:
            if event.type == "start":
                self._events[event.id], self._main = _Heard(event, body, offset), body
            elif event.id in self._events:
                self._events[event.id] = self._events[event.id]._replace(event=event)
            self._progress.pop(event.id, None)
            if len(self._events) > MOST_EVENTS:
                del self._events[next(iter(self._events))]

    def advance(self, event: int, progress: float) -> None:
        with self._lock:
            self._progress[event] = round(progress, 2)

    def score(self, body: str, scores: dict[str, float]) -> None:
        if body == self._main:
            self._scores = time.monotonic(), scores

    def detections(self) -> dict[int, Segment]:
        """The latest events by id, in the scene's time. One that is open lasts until now."""
        with self._lock:
            return {
                number: Segment(
                    each.start + offset, self._time if each.end is None else each.end + offset, each.label, body
                )
                for number, (each, body, offset) in self._events.items()
            }

    def signal(self) -> str:
        """`silent` with no frames, `empty` with nobody in them, or else `tracking`."""
        if time.monotonic() - self._arrived > SILENCE:
            return "silent"
        return "tracking" if self._poses else "empty"

    def bodies(self) -> dict[str, Any]:
        with self._lock:
            poses = self._poses if self.signal() == "tracking" else {}
            events = [
                event.to_dict() | {"body": body, "kept": event.start + offset > self._time - KEPT_SECONDS}
                for event, body, offset in reversed(self._events.values())
            ]
            drawn = [[body, encoded(joints)] for body, (_, joints) in poses.items()]
            return {"figure": self._figure, "poses": drawn, "events": events}

    def workings(self) -> dict[str, Any]:
        """The scores, each open event's progress, the paper's picture of the latest frames, and the pace."""
        with self._lock:
            trail, timings, rows = list(self._trail), np.array(self._timings).reshape(-1, 2), self._rows
            (scored, scores), progress = self._scores, dict(self._progress)
        steps = np.diff(np.unique(timings[:, 0]))
        pace = None
        if len(steps) and self.signal() != "silent":
            pace = {"fps": float(f"{1 / median(steps):.2g}"), "cost": float(f"{median(timings[:, 1]):.1g}")}
        picture = None
        if trail:
            window = np.array(trail)[:, rows]
            pixels = b64encode(pictures(window, len(window))[0].tobytes()).decode()
            picture = {"rows": len(rows), "columns": len(window), "room": PICTURE_FRAMES, "pixels": pixels}
        fresh = time.monotonic() - scored < SILENCE
        return {"scores": list(scores.items()) if fresh else [], "progress": progress, "picture": picture, "pace": pace}
