"""How much a body moves: the curve under the timeline, and where a prompted gesture really starts and ends."""

import numpy as np

from kinecue.core.recording import Recording, median

# Over this many seconds a tracker's jitter stays as small as between two frames, while a gesture gets somewhere.
_SPAN = 0.2
_CURVE_RATE = 15
_MOST_BINS = 500_000
_FRAMES_AT_ONCE = 8192


def movement(times: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """`(frames,)`: how far the busiest fifth of `(frames, joints, dims)` travels around each frame."""
    before = np.searchsorted(times, times - _SPAN / 2, side="right").clip(1) - 1
    after = np.searchsorted(times, times + _SPAN / 2).clip(max=len(times) - 1)
    busiest = max(1, joints.shape[1] // 5)
    moved = np.zeros(len(times))
    for first in range(0, len(times), _FRAMES_AT_ONCE):
        part = slice(first, first + _FRAMES_AT_ONCE)
        steps = joints[after[part]] - joints[before[part]]
        squares = np.fmax(np.einsum("fjd,fjd->fj", steps, steps), 0)  # A missing joint did not move.
        moved[part] = np.sqrt(np.sort(squares, axis=1)[:, -busiest:]).mean(axis=1)
    return moved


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


def fitted(times: np.ndarray, joints: np.ndarray, start: float, end: float) -> tuple[float, float]:
    """Where the movement that was prompted from `start` to `end` lies. People react late, and take their own time.

    The frames reach from a little before the prompt to a little after it. A prompt with no clear movement is kept.
    """
    if len(times) < 5:
        return start, end
    moved = movement(times, joints)
    calm, peak = median(np.sort(moved)[: max(1, len(moved) // 4)]), moved.max()
    if peak <= 3 * calm:
        return start, end
    moving = np.concatenate([[False], moved > calm + 0.15 * (peak - calm), [False]])
    bursts = times[np.flatnonzero(np.diff(moving)).reshape(-1, 2) - [0, 1]]
    # A burst that is over before the prompt, or starts after it, is something else, unless it follows straight on.
    bursts = bursts[bursts[:, 1] > start]
    kept = [i for i, (first, _) in enumerate(bursts) if first < end or (i and first - bursts[i - 1, 1] < 2 * _SPAN)]
    if not kept or bursts[kept[-1], 1] - bursts[0, 0] < _SPAN:
        return start, end
    return float(bursts[0, 0]), float(bursts[kept[-1], 1])
