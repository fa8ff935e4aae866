"""From labelled takes to evenly sampled tracks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kinecue.core.recording import Take
from kinecue.models.job import Track
from kinecue.runtime.resampler import TIMEOUT, Resampler, visible
from kinecue.runtime.roster import jumps
from kinecue.takes.overlaps import trimmed

# The model's rate gives the shortest actions at least this many ticks. More costs time and context, and bought nothing.
TICKS_PER_ACTION = 7
SLOWEST_RATE = 8.0


def recorded_rate(takes: Sequence[Take]) -> float:
    """The frames a second that the takes usually have. Rounded timestamps average out; dropped frames do not count."""
    steps = np.concatenate([np.diff(take.recording.times) for take in takes])
    median = np.quantile(steps, 0.5, method="lower")
    rate = 1 / steps[np.abs(steps - median) < 0.5 * median].mean()
    return float(round(rate) if abs(rate - round(rate)) < 0.005 * rate else rate)


def model_rate(takes: Sequence[Take]) -> float:
    """Every n-th frame of the takes, for the largest n that still resolves the short actions."""
    recorded = recorded_rate(takes)
    short = np.quantile([segment.duration for take in takes for segment in take.segments], 0.1)
    return recorded / max(1, math.floor(recorded / max(SLOWEST_RATE, TICKS_PER_ACTION / short)))


def tracks_of(take: Take, classes: Sequence[str], rate: float, groups: Sequence[Sequence[str]] = ()) -> list[Track]:
    """The ticks that a detector would see of an aligned take, for each body between its losses and jumps.

    Spans overlap only where their classes are in different `groups`. By default, all are in one.
    """
    groups = groups or [classes]
    recording, tracks, segments = take.recording, [], defaultdict(list)
    columns = {name: i + 1 for i, name in enumerate(classes)}
    group_of = {name: i for i, group in enumerate(groups) for name in group}
    for segment in trimmed(take, groups).segments:
        segments[segment.body].append(segment)
    for body, frames, joints in recording.tracks():
        times, joints = visible(recording.times[frames], joints)
        steps = np.diff(times)
        breaks = np.flatnonzero((steps > TIMEOUT) | jumps(joints[:-1], joints[1:], steps, recording.layout)) + 1
        for first, stop in pairwise([0, *breaks, len(times)] if len(times) else []):
            ticks, _ = Resampler(rate, times[first]).feed(times[first:stop], joints[first:stop])
            spans, free = [], [0] * len(groups)
            for segment in segments[body]:
                start, end = (round((time - times[first]) * rate) for time in (segment.start, segment.end))
                # A label shorter than a tick gets a whole one, which the next label must not have as well.
                start, end = max(start, free[group := group_of[segment.label]]), min(max(end, start + 1), len(ticks))
                if end > start:
                    free[group] = end
                    spans.append((start, end, columns[segment.label]))
            tracks.append(Track(recording.name, ticks, tuple(spans)))
    return tracks
