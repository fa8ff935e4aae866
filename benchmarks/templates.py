"""A template matcher in the manner of Jackknife (Taranta et al., CHI 2017), on dtaidistance's DTW.

The last moments are compared with each example by their bones' directions, at three lengths of window. As in
Jackknife, each example's threshold lies between its distances to varied copies of itself and to spliced negatives.
"""

from collections.abc import Sequence

import numpy as np
from dtaidistance import dtw_ndim

from kinecue import Recording, Segment
from kinecue.core.recording import Take

POINTS, BAND, STEP, SAMPLES = 16, 3, 0.2, 40
SCALES = (0.7, 1.0, 1.4)
# The share of the way from the positives' median distance to the negatives'. Chosen on the development projects.
TOLERANCE = 0.6


def directions(recording: Recording, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`(windows, POINTS, values)`."""
    frames = recording.times.searchsorted(np.linspace(starts, ends, POINTS, axis=1)).clip(max=len(recording.times) - 1)
    parents, children = np.array([recording.layout.indices(bone) for bone in recording.layout.bones]).T
    bones = (recording.joints[:, 0, children] - recording.joints[:, 0, parents]).astype(float)
    return np.nan_to_num(bones / np.linalg.norm(bones, axis=2, keepdims=True)).reshape(len(bones), -1)[frames]


def distances(template: np.ndarray, windows: np.ndarray) -> np.ndarray:
    series = np.concatenate([template[None], windows])
    block = (0, 1), (1, len(series))
    return np.array(dtw_ndim.distance_matrix_fast(series, window=BAND, block=block, compact=True, parallel=False))


class TemplateMatcher:
    def __init__(self, takes: Sequence[Take]) -> None:
        rng, self.examples = np.random.default_rng(0), [segment for take in takes for segment in take.segments]
        spans = ((take.recording, *np.array([(s.start, s.end) for s in take.segments]).T) for take in takes)
        self.templates = np.concatenate([directions(*span) for span in spans])
        self.thresholds = []
        for example, template in zip(self.examples, self.templates, strict=True):
            labels = np.array([other.label for other in self.examples])
            same, others = self.templates[labels == example.label], self.templates[labels != example.label]
            points = np.sort(rng.integers(POINTS, size=(SAMPLES, POINTS)), axis=1)
            positives = same[rng.integers(len(same), size=(SAMPLES, 1)), points]
            negatives = others[rng.integers(len(others), size=(SAMPLES, 2)).repeat(POINTS // 2, axis=1), points]
            near, far = (np.median(distances(template, group)) for group in (positives, negatives))
            self.thresholds.append(near + TOLERANCE * (far - near))

    def detect(self, recording: Recording) -> list[Segment]:
        """A match fires once its distance stops falling, and the next one may begin only where it ended."""
        ends = np.arange(recording.times[0], recording.times[-1], STEP)
        options = [(i, scale * each.duration) for i, each in enumerate(self.examples) for scale in SCALES]
        costs = np.array(
            [
                distances(self.templates[i], directions(recording, ends - length, ends)) / self.thresholds[i]
                for i, length in options
            ]
        )
        found, least = [], costs.min(axis=0)
        for now in np.flatnonzero((least[:-1] < 1) & (least[:-1] <= least[1:])):
            i, length = options[costs[:, now].argmin()]
            if not found or ends[now] - length > found[-1].end - STEP:
                label, body = self.examples[i].label, recording.bodies[0]
                found.append(Segment(ends[now] - length, ends[now], label, body, detected_at=ends[now + 1]))
        return found
