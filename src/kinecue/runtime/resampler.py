"""From frames at any times to evenly spaced ticks."""

import math

import numpy as np

from kinecue.core.missing import is_whole

# A frame this close to a tick, in ticks, is taken as it is. Timestamps are rounded and clocks jitter.
SNAP = 0.05
# A joint that drops out keeps its last position for this many seconds, and is missing after that.
HOLD = 0.5
# A body that is not seen for longer than this many seconds is lost.
TIMEOUT = 1.0


def visible(times: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One body's `times` and `(frames, joints, dims)`, without the frames in which every joint is missing."""
    if is_whole(joints):
        return times, joints
    seen = ~np.isnan(joints[..., 0]).all(axis=1)
    return times[seen], joints[seen]


class Resampler:
    """One body's ticks, `1 / rate` apart from its first frame, by linear interpolation. Any chunking gives the same."""

    def __init__(self, rate: float, origin: float) -> None:
        self.rate, self.origin = rate, origin
        self.ticks = 0
        """How many have been given out."""
        self.time = origin
        self.frame = np.empty(0)
        """The last one that it was given, with short drop-outs bridged."""
        self._seen: np.ndarray | None = None
        """When each joint was last seen; None if all were in the last frame."""

    def step(self, time: float, frame: np.ndarray) -> np.ndarray | None:
        """The common cases of `feed` for one whole frame, which it keeps: its one tick, or None if none is due yet."""
        position = (time - self.origin) * self.rate - self.ticks
        tick = None
        if position >= -SNAP:
            tick = frame
            if position > SNAP:
                tick = _blend(self.frame, frame, np.float32(1 - position / ((time - self.time) * self.rate)))
            self.ticks += 1
        self.time, self.frame = time, frame
        return tick

    def can_step(self, time: float) -> bool:
        return self._seen is None and self.ticks > 0 and (time - self.origin) * self.rate - self.ticks < 1 - SNAP

    def feed(self, times: np.ndarray, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ticks `(n, joints, dims)` that `frames` complete, and the index of the frame that did each."""
        if known := self.ticks > 0:
            times, frames = np.concatenate([[self.time], times]), np.concatenate([self.frame[None], frames])
        frames = self._bridge(times, frames)
        positions = (times - self.origin) * self.rate
        due = np.arange(self.ticks, math.floor(positions[-1] + SNAP) + 1)
        after = np.minimum(np.searchsorted(positions, due - SNAP), len(times) - 1)
        ticks = frames[after]
        late = positions[after] - due
        between = np.flatnonzero(late > SNAP)
        if len(between):
            newer = after[between]
            weights = (1 - late[between] / ((times[newer] - times[newer - 1]) * self.rate)).astype(np.float32)
            before = frames[newer - 1]
            ticks[between] = _blend(
                np.where(np.isnan(before), frames[newer], before), frames[newer], weights[:, None, None]
            )
        self.ticks += len(due)
        self.time, self.frame = float(times[-1]), frames[-1].copy()
        return ticks, after - known

    def _bridge(self, times: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """Fill short drop-outs of single joints, which would otherwise jolt every feature."""
        if self._seen is None and is_whole(frames):
            return frames
        present = ~np.isnan(frames[..., 0])
        seen = np.where(present, times[:, None], -np.inf)
        if self._seen is not None:
            seen[0] = self._seen
        seen = np.maximum.accumulate(seen)
        source = np.maximum.accumulate(present * np.arange(len(times))[:, None])
        held = frames[source, np.arange(frames.shape[1])]
        held[times[:, None] - seen > HOLD] = np.nan
        self._seen = None if (seen[-1] == times[-1]).all() else seen[-1]
        return held


def _blend(before: np.ndarray, after: np.ndarray, weight: np.ndarray | np.float32) -> np.ndarray:
    return before + (after - before) * weight
