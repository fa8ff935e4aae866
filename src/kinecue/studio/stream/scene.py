"""All senders' frames on one clock, with one name for each body in view. Whatever shows or saves bodies reads this."""

import math
import time
from collections import deque
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from kinecue.core.missing import as_missing
from kinecue.core.recording import MAX_BODIES, Skeleton
from kinecue.live.frames import Frame
from kinecue.live.pipeline import SILENCE
from kinecue.runtime.clock import ClockCheck, ClockError
from kinecue.runtime.engine import RESTART
from kinecue.runtime.resampler import TIMEOUT

KEPT_SECONDS = 120
_KEPT_POSES = 50_000


class Moment(NamedTuple):
    time: float
    """It never runs backwards. Moments of the same time have different bodies."""
    bodies: dict[str, np.ndarray]
    """Those in view, as `(joints, dims)` with NaN for a missing joint."""
    gap: float = 0.0
    """The seconds since the last moment, if every body was lost in them."""


@dataclass
class _Sender:
    offset: float
    """What turns its time into ours."""
    time: float = -math.inf
    arrived: float = 0.0
    """When its last frame came, by this machine's clock."""
    names: dict[str, str] = field(default_factory=dict)
    """Ours for its bodies, by its own."""
    taken: set[str] = field(default_factory=set)
    check: ClockCheck = field(default_factory=lambda: ClockCheck(rate=30))
    problem: str = ""

    def watch_clock(self, time: float, body: str, joints: np.ndarray) -> None:
        try:
            if not self.check.sound:
                self.check.add(time, body, joints)
            self.problem = "" if self.check.sound else self.problem
        except ClockError as error:
            self.problem = f"{error} Have the sender give seconds."


class Scene:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton = skeleton
        self.time = 0.0
        self._arrived = time.monotonic()
        self.recent: deque[Moment] = deque()
        self._poses = 0
        self._senders: dict[int, _Sender] = {}
        self._heard: dict[int, set[str]] = {}
        """The senders that have a frame at `time`, with their bodies in it."""

    @property
    def problem(self) -> str:
        """Why a sender's times cannot be seconds."""
        return next((sender.problem for sender in list(self._senders.values()) if sender.problem), "")

    def see(self, frame: Frame) -> Moment:
        sender = self._sender(frame)
        now = self._clock(frame, sender)
        step = now - self.time
        if step:
            self._heard.clear()
        self.time = now
        self._arrived = sender.arrived = time.monotonic()
        shown, bodies = self._heard.setdefault(frame.sender, set()), {}
        for body, joints in frame.bodies.items():
            joints = as_missing(joints, self.skeleton.layout)
            if np.isnan(joints).all():
                continue
            sender.watch_clock(frame.time, body, joints)
            if (name := self.name(frame.sender, body)) not in shown:
                shown.add(name)
                bodies[name] = joints
        moment = Moment(now, bodies, step if step > TIMEOUT else 0.0)
        self._remember(moment)
        return moment

    def hang_up(self, sender: int) -> None:
        """Its bodies' names are free for the next connection, which is most often the same program."""
        self._senders.pop(sender, None)

    def name(self, sender: int, body: str) -> str:
        """A body keeps its sender's name for it, unless another sender has a body of that name."""
        if not (own := self._senders.get(sender)):
            return body
        if body not in own.names:
            if len(own.names) > 10 * MAX_BODIES:  # A tracker that gives out new ids for days.
                own.names, own.taken = {}, set()
            names = (f"{body} ({n})" if n > 1 else body for n in count(1))
            own.names[body] = next(
                name for name in names if all(name not in each.taken for each in self._senders.values())
            )
            own.taken.add(own.names[body])
        return own.names[body]

    def offset(self, sender: int) -> float:
        return self._senders[sender].offset if sender in self._senders else 0.0

    def _sender(self, frame: Frame) -> _Sender:
        """A new or restarted clock joins the others, or else carries on from the last."""
        for number, other in list(self._senders.items()):
            if number != frame.sender and time.monotonic() - other.arrived > SILENCE:
                self.hang_up(number)  # Over OSC, a program that has ended is only silent.
        sender = self._senders.get(frame.sender)
        if sender is None or frame.time < sender.time - RESTART:
            waited = time.monotonic() - self._arrived
            is_alone = waited > TIMEOUT or not self._senders.keys() - {frame.sender}
            offset = self.time + is_alone * max(waited, 0.001) - frame.time
            sender = self._senders.setdefault(frame.sender, _Sender(offset))
            sender.offset, sender.time = offset, -math.inf
        return sender

    def _clock(self, frame: Frame, sender: _Sender) -> float:
        step, now = frame.time - sender.time, frame.time + sender.offset
        if step <= 0:  # A repeat, a late frame, or another body of the same frame.
            return self.time
        sender.time = frame.time
        # Senders share frames where they can. Otherwise each body would be missing from every other one.
        if frame.sender not in self._heard and self._heard.keys() & self._senders.keys():
            return self.time if now - self.time < min(step, TIMEOUT) / 2 else now
        if now <= self.time:  # Another sender's clock has run ahead.
            now = self.time + min(step, TIMEOUT / 2)
            sender.offset = now - frame.time
        return now

    def _remember(self, moment: Moment) -> None:
        self.recent.append(moment)
        self._poses += len(moment.bodies) or 1
        while self._poses > _KEPT_POSES or self.recent[0].time < moment.time - KEPT_SECONDS:
            self._poses -= len(self.recent.popleft().bodies) or 1
