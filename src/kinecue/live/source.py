"""The bounded queue between whatever produces frames, on a thread of its own, and whoever consumes them."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack
from typing import Literal, Self

from kinecue.live.frames import PLAIN, Frame, Habits, Hangup, Skeleton

log = logging.getLogger("kinecue.live")

CAPACITY = 4096
"""Poses that may wait."""
STALE = 1.0
"""Seconds by which the consumer may fall behind a sensor's clock before frames are dropped."""
_FIRST_REPORTS = 50
# A replay skips a gap of more seconds than this, so that one wild timestamp does not stop it for ever.
_LONGEST_PAUSE = 60


class Reporter:
    """Logs the first warnings, and then one a minute. Standard error may be a pipe that nobody reads."""

    def __init__(self) -> None:
        self._count, self._latest = 0, -math.inf

    def __call__(self, message: str) -> None:
        self._count += 1
        if self._count <= _FIRST_REPORTS or time.monotonic() - self._latest > 60:
            self._latest = time.monotonic()
            log.warning("%s%s", message, f" ({self._count} such reports so far)" * (self._count >= _FIRST_REPORTS))


class Source(AbstractContextManager["Source"]):
    """Frames in their order of arrival.

    A `sensor` does not wait, so its stale frames are dropped. A `pipe` or a `file` is held up instead, and loses
    nothing. A file cannot fall silent, and is given out at `speed` times its true speed.
    """

    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        kind: Literal["sensor", "pipe", "file"],
        speed: float = math.inf,
        habits: Habits = PLAIN,
    ) -> None:
        self.name, self.skeleton, self.kind = name, skeleton, kind
        self.stale = self.skipped = 0
        """How many frames were dropped for their age, and how many were malformed."""
        self.problem = ""
        """The latest report of a malformed frame."""
        self.resources = ExitStack()
        """What `close` releases."""
        self.closed = False
        self._speed, self._habits = speed, habits
        self._items: deque[Frame | Hangup] = deque()
        self._poses = 0
        self._changed = threading.Condition(threading.Lock())
        self._end: Exception | None = None
        self._clocks: dict[int, tuple[float, float]] = {}
        """By sender: this machine's clock minus theirs when the consumer last kept up, and their latest time."""
        self._report = Reporter()

    def get(self, timeout: float) -> Frame | Hangup | None:
        """The next item, or None within `timeout` seconds. Raises `EOFError` at the end, or the producer's error."""
        with self._changed:
            if not self._items and self.kind == "sensor":
                self._clocks.clear()
            self._changed.wait_for(lambda: self._items or self._end, timeout)
            while self._items:
                item = self._items[0]
                lateness = self._lateness(item)
                if lateness < 0 and self.kind == "file":
                    break
                self._pop()
                if lateness <= STALE or self.kind != "sensor":
                    return item
                self.stale += 1
            else:
                if self._end:
                    raise self._end
                return None
        time.sleep(min(-lateness, timeout))
        return None

    def put(self, item: Frame | Hangup) -> None:
        """Add an item at once. Producers that can wait do so while `full`. Otherwise the oldest frames give way."""
        if self._habits != PLAIN and isinstance(item, Frame):
            item = self._habits.undo(item, self.skeleton.layout)
        with self._changed:
            self._items.append(item)
            self._poses += _weight(item)
            while self._poses > 2 * CAPACITY:
                self.stale += isinstance(self._pop(), Frame)
            self._changed.notify_all()

    @property
    def full(self) -> bool:
        return self._poses >= CAPACITY and not self.closed

    def start(self, frames: Iterable[Frame], *, join: bool = True) -> Self:
        """Add `frames` from a new thread. Without `join`, closing does not wait for it: a read may block for ever."""

        def produce() -> None:
            end: Exception = EOFError()
            try:
                for frame in frames:
                    if self.full and self.kind != "sensor":
                        with self._changed:
                            self._changed.wait_for(lambda: self._poses <= CAPACITY // 2 or self.closed)
                    if self.closed:
                        break
                    self.put(frame)
            except Exception as error:
                end = error
            with self._changed:
                self._end = end
                self._changed.notify_all()

        thread = threading.Thread(target=produce, name=self.name, daemon=True)
        thread.start()
        if join:
            self.resources.callback(thread.join, 5)
        return self

    def skip(self, place: str, reason: object) -> None:
        """Count and report a malformed frame."""
        self.skipped += 1
        self.problem = f"{self.name}, {place}: skipped, as {reason}"
        self._report(self.problem)

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._end = self._end or EOFError()
            self._changed.notify_all()
        self.resources.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _pop(self) -> Frame | Hangup:
        item = self._items.popleft()
        before, self._poses = self._poses, self._poses - _weight(item)
        # Waking the producer for every frame would cost two thread switches each.
        if self._poses <= CAPACITY // 2 < before:
            self._changed.notify_all()
        return item

    def _lateness(self, item: Frame | Hangup) -> float:
        """Seconds since the frame was due. A burst that is consumed faster than it was recorded is never late."""
        if isinstance(item, Hangup):
            self._clocks.pop(item.sender, None)
            return 0.0
        due = item.time if self.kind == "sensor" else item.time / self._speed
        offset, latest = self._clocks.get(item.sender, (0.0, math.inf))
        now = time.perf_counter()
        if not latest - STALE <= item.time <= latest + _LONGEST_PAUSE:
            offset = now - due
        self._clocks[item.sender] = offset, item.time
        return now - due - offset


def _weight(item: Frame | Hangup) -> int:
    return len(item.bodies) or 1 if isinstance(item, Frame) else 1
