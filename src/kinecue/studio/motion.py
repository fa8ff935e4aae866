"""How much a body moves: the curve under the timeline, and where a prompted gesture really starts and ends."""

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.recording import Recording

# Over this many seconds a tracker's jitter stays as small as between two frames, while a gesture gets somewhere.
_SPAN = 0.2
_CURVE_RATE = 15
_MOST_BINS = 500_000
_FRAMES_AT_ONCE = 8192


def movement(times: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """`(frames,)`: how far the busiest fifth of `(frames, joints, dims)` travels around each frame."""
    before = np.searchsorted(times, times - _SPAN / 2, side="right").clip(1) - 1
    after = np.searchsorted(times, times + _SPAN / 2).clip(max=len(times) - 1)
    moved = np.zeros(len(times))
    for first in range(0, len(times), _FRAMES_AT_ONCE):
        part = slice(first, first + _FRAMES_AT_ONCE)
        moved[part] = _distance(joints[after[part]] - joints[before[part]])
    return moved


def _distance(steps: np.ndarray) -> np.ndarray:
    squares = np.fmax(np.einsum("fjd,fjd->fj", steps, steps), 0)  # A missing joint did not move.
    return np.sqrt(np.sort(squares, axis=1)[:, -max(1, steps.shape[1] // 5) :]).mean(axis=1)


def curve(recording: Recording, body: str) -> np.ndarray:
    """`(bins,)` uint8: the body's movement in even steps over the whole recording."""
    duration = recording.duration or 1.0
    bins = np.zeros(int(min(duration * _CURVE_RATE + 1, len(recording.times), _MOST_BINS)))
    frames, joints = recording.track(body)
    if len(frames):
        times = recording.times[frames]
        moved = np.interp((np.arange(len(bins)) + 0.5) * duration / len(bins), times, movement(times, joints), 0, 0)
        bins = moved / (np.quantile(moved, 0.99) or 1)
    return (bins.clip(0, 1) * 255).astype(np.uint8)


def movements(times: np.ndarray, joints: np.ndarray, share: float = 0.1) -> list[tuple[int, int]]:
    """The first and last frame of each burst of movement that stands out from the calm around it.

    `share` is the least part of the time that is expected to be movement.
    """
    if len(times) < 5:
        return []
    moved = movement(times, joints)
    calm, peak = median(np.sort(moved)[: max(1, len(moved) // 4)]), np.quantile(moved, 1 - share)
    if peak <= 3 * calm:
        return []
    moving = np.concatenate([[False], moved > calm + 0.15 * (peak - calm), [False]])
    return [(i, j - 1) for i, j in np.flatnonzero(np.diff(moving)).reshape(-1, 2).tolist()]


def fitted(times: np.ndarray, joints: np.ndarray, start: float, end: float) -> tuple[float, float]:
    """Where the movement that was prompted from `start` to `end` lies. People react late, and take their own time.

    The frames reach from a little before the prompt to a little after it. A prompt with no clear movement is kept.
    The thresholds were chosen on made-up prompts around the training labels of OAD, UTKinect and SHREC'21.
    """
    bursts = [(i, j) for i, j in movements(times, joints) if times[j] > start]
    if not bursts or times[bursts[0][0]] >= end:
        return start, end
    first, last = bursts[0]
    away = _distance(joints - joints[first])
    for i, j in bursts[1:]:
        # After the prompt, movement belongs to the gesture if it follows straight on, or lets go of a held pose.
        if times[i] < end or times[i] - times[last] < 2 * _SPAN or away[i] > max(away.max() / 2, 1.5 * away[j]):
            last = j
    # Movement that was under way before the prompt, or never stops, tells nothing about that edge.
    edges = max(float(times[first]), start), float(times[last]) if last < len(times) - 2 else end
    return edges if edges[1] - edges[0] >= _SPAN else (start, end)
