"""Writing a take while it is performed. Every frame is handed to the system at once, and so outlives the process."""

import os
import time
from collections import Counter, deque
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Any

import numpy as np

from kinecue.core.events import Segment
from kinecue.core.recording import DEFAULT_BODY
from kinecue.io.recordings.writing import drop_unfinished_row, recording_header, recording_row
from kinecue.live.frames import Frame, Skeleton
from kinecue.runtime.engine import RESTART
from kinecue.studio import labels
from kinecue.studio.motion import fitted
from kinecue.studio.project import Project, file_errors
from kinecue.studio.prompts import Plan

_MARK = ".unfinished"
# Seconds around a prompt in which its movement is looked for. People start early, and overrun.
_EARLY, _LATE = 0.4, 1.0


class Recorder:
    """Follows one sender. The countdown starts once somebody is in view, and the file is made when it is over."""

    def __init__(self, project: Project, stem: str, skeleton: Skeleton, plan: Plan) -> None:
        self.path = project.new_take(stem)
        self.plan = plan
        self.time: float | None = None
        """Seconds into the take."""
        self.labelled = 0
        self._project, self._skeleton = project, skeleton
        self._file: FileIO | None = None
        self._sender, self._origin, self._arrived = 0, 0.0, 0.0
        self._written: set[str] = set()
        """The bodies that have a row at `time`."""
        self._waiting = deque(plan.prompts)
        self._recent: list[tuple[float, str, np.ndarray]] = []
        """The poses around the first waiting prompt."""
        self._nobody = {DEFAULT_BODY: np.full((len(skeleton.layout.joints), skeleton.dims), np.nan)}

    @property
    def finished(self) -> bool:
        return self.time is not None and self.time >= self.plan.duration

    def add(self, frame: Frame) -> None:
        now = self._clock(frame)
        if now is None:
            return
        if now != self.time:
            self._written.clear()
        self.time = now
        if now < 0:
            return
        bodies = frame.bodies or ({} if self._written else self._nobody)
        bodies = {body: joints for body, joints in bodies.items() if body not in self._written}
        self._written.update(frame.bodies or [""])
        self._write("".join(recording_row(now, joints, body) for body, joints in bodies.items()))
        if self._waiting and now >= self._waiting[0].start - _EARLY:
            self._recent += [(now, body, joints) for body, joints in bodies.items() if frame.bodies]
            if now >= self._waiting[0].end + min(_LATE, self.plan.rest / 2):
                self._label(self._waiting.popleft())

    def close(self) -> bool:
        """False if nothing was recorded."""
        if self._file is None:
            return False
        with file_errors(self.path):
            with self._file:
                os.fsync(self._file.fileno())
            _mend(self._project, self.path)
        if self._waiting and (self.time or 0) >= self._waiting[0].end:
            self._label(self._waiting.popleft())
        return True

    def status(self) -> dict[str, Any]:
        now = self.time
        phase = {"phase": "waiting"} if now is None else self.plan.at(now)
        return {"take": self._project.name(self.path), "seconds": int(max(now or 0, 0)), **phase}

    def _clock(self, frame: Frame) -> float | None:
        """The frame's time in the take, which never runs backwards. None for a frame that is not recorded."""
        silence = time.monotonic() - self._arrived
        if self.time is None:
            if not frame.bodies:
                return None
            self._origin = frame.time + self.plan.countdown
        elif frame.sender != self._sender and silence < RESTART:
            return None
        elif frame.sender != self._sender or frame.time - self._origin < self.time - RESTART:
            self._origin = frame.time - self.time - max(silence, 0.001)  # A new clock carries on from the old.
        self._sender, self._arrived = frame.sender, time.monotonic()
        now = round(frame.time - self._origin, 6)
        if now >= 0 and self._file is None:
            self._origin, now = frame.time, 0.0
        return now if self.time is None else max(now, self.time)

    def _write(self, rows: str) -> None:
        with file_errors(self.path):
            if self._file is None:
                _mark(self._project, self.path).touch()
                self._file = self.path.open("xb", buffering=0)
                rows = recording_header(self._skeleton.layout, self._skeleton.dims) + rows
            data = rows.encode()
            while data:
                data = data[self._file.write(data) :]

    def _label(self, prompt: Segment) -> None:
        recent, self._recent = self._recent, []
        seen = Counter(body for now, body, _ in recent if prompt.start <= now < prompt.end)
        if not seen:
            return
        main = seen.most_common(1)[0][0]
        times, joints = zip(*((now, joints) for now, body, joints in recent if body == main), strict=True)
        start, end = fitted(np.array(times), np.array(joints), prompt.start, prompt.end)
        labels.change(self._project, self.path, add=[Segment(round(start, 3), round(end, 3), prompt.label)])
        self.labelled += 1


def mend_interrupted(project: Project) -> None:
    """Cut the half-written last row, if any, from takes that were being recorded when the process was killed."""
    for mark in project.folder.glob(f".*{_MARK}"):
        with suppress(OSError):
            if project.holds(take := mark.with_name(mark.stem[1:])) and project.holds(mark):
                _mend(project, take)


def _mend(project: Project, take: Path) -> None:
    if take.exists():
        drop_unfinished_row(take)
    _mark(project, take).unlink(missing_ok=True)


def _mark(project: Project, take: Path) -> Path:
    return project.file(f".{take.name}{_MARK}")
