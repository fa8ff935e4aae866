"""Whether what a live sender gives as time is a clock in seconds."""

import math

import numpy as np

from kinecue.core.errors import KinecueError

# So many short steps forward in a row prove a clock, and so many long ones show that it counts something else.
SOUND_STEPS, LONG_STEPS = 10, 5
# A clock that has not proved itself after this many different poses is none.
POSES = 60


class ClockError(KinecueError):
    """A stream's times cannot be seconds."""


class ClockCheck:
    """Watches a stream's first frames. Once its clock has run properly, gaps and repeats are ordinary faults."""

    def __init__(self, rate: float) -> None:
        self.sound = False
        self._long = max(1.0, 1.5 / rate)
        self._time, self._name, self._pose = math.nan, "", b""
        self._poses = self._short_steps = self._long_steps = 0

    def add(self, time: float, name: str, pose: np.ndarray) -> None:
        step = time - self._time
        if step or (name == self._name and pose.tobytes() != self._pose):
            self._time, self._name, self._pose = time, name, pose.tobytes()
            self._poses += 1
            if step:
                self._short_steps = self._short_steps + 1 if 0 < step < self._long else 0
                self._long_steps = self._long_steps + 1 if step >= self._long else 0
        self.sound = self._short_steps >= SOUND_STEPS
        if self._long_steps >= LONG_STEPS and step:
            raise ClockError(
                f"the frames' times are {step:g} apart, so they are not seconds. Send seconds, or give `kinecue live` "
                "their unit: --time-unit ms, or for frame numbers --time-unit frames --fps 30."
            )
        if self._poses > POSES * (1 + self._short_steps):
            raise ClockError(
                f"the frames' time stays near {time:.9g} while the body moves. It must be a running clock in seconds: "
                "not a frame's duration, and not a date in a 32-bit float, whose steps are minutes."
            )
