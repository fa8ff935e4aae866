"""A template matcher in the manner of Jackknife (Taranta et al., CHI 2017), on dtaidistance's DTW.

The last moments are compared with each example by their bones' directions, at three lengths of window. As in
Jackknife, each example's threshold lies between its distances to varied copies of itself and to spliced negatives.
"""

from collections.abc import Sequence

import numpy as np
from dtaidistance import dtw_ndim

from kinecue import Recording, Segment
from kinecue.core.recording import Take

POINTS, BAND, STEP, SAMPLES = 10, 3, 0.2, 40
SCALES = (0.7, 1.0, 1.4)
# The share of the way from the positives' median distance to the negatives'. It was only roughly tuned.
TOLERANCE = 0.3


def directions(recording: Recording, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`(windows, POINTS, values)`."""
    frames = recording.times.searchsorted(np.linspace(starts, ends, POINTS, axis=1)).clip(max=len(recording.times) - 1)
    parents, children = np.array([recording.layout.indices(bone) for bone in recording.layout.bones]).T
    bones = (recording.joints[:, 0, children] - recording.joints[:, 0, parents]).astype(float)
    return np.nan_to_num(bones / np.linalg.norm(bones, axis=2, keepdims=True)).reshape(len(bones), -1)[frames]


def distances(templates: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """`(templates, windows)`."""
    series = np.concatenate([templates, windows])
    block = (0, len(templates)), (len(templates), len(series))
    found = dtw_ndim.distance_matrix_fast(series, window=BAND, block=block, compact=True, parallel=False)
    return np.array(found).reshape(len(templates), -1)


class TemplateMatcher:
    def __init__(self, takes: Sequence[Take]) -> None:
        rng, self.examples = np.random.default_rng(0), [segment for take in takes for segment in take.segments]
        spans = ((take.recording, *np.array([(s.start, s.end) for s in take.segments]).T) for take in takes)
        self.templates = np.concatenate([directions(*span) for span in spans])
        self.labels = labels = np.array([example.label for example in self.examples])
        self.thresholds = []
        for example, template in zip(self.examples, self.templates, strict=True):
            others = self.templates[labels != example.label]
            points = np.sort(rng.integers(POINTS, size=(SAMPLES, POINTS)), axis=1)
            positives = template[points]
            negatives = others[rng.integers(len(others), size=(SAMPLES, 2)).repeat(POINTS // 2, axis=1), points]
            near, far = (np.median(distances(template[None], group)) for group in (positives, negatives))
            self.thresholds.append(near + TOLERANCE * (far - near))

    def detect(self, recording: Recording) -> list[Segment]:
        """A match fires once its distance stops falling, and the next one may begin only where it ended."""
        ends = np.arange(recording.times[0], recording.times[-1], STEP)
        options, rows, durations = [], [], np.array([example.duration for example in self.examples])
        for label in np.unique(self.labels).tolist():
            own = self.labels == label
            for length in np.median(durations[own]) * np.array(SCALES):
                apart = distances(self.templates[own], directions(recording, ends - length, ends))
                rows.append((apart / np.array(self.thresholds)[own, None]).min(axis=0))
                options.append((label, length))
        costs = np.array(rows)
        found, least = [], costs.min(axis=0)
        for now in np.flatnonzero((least[:-1] < 1) & (least[:-1] <= least[1:])):
            label, length = options[costs[:, now].argmin()]
            if not found or ends[now] - length > found[-1].end - STEP:
                body = recording.bodies[0]
                found.append(Segment(ends[now] - length, ends[now], label, body, detected_at=ends[now + 1]))
        return found
