"""aeon's MiniRocket with a ridge classifier on a sliding window, behind Kinecue's own resampler and decoder.

It gets the same held-out takes, rate and look-ahead as the `stream` model, and centred and scaled joints.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import log_softmax, softmax
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from kinecue.core.recording import Take
from kinecue.models.job import Job, Track
from kinecue.models.options import TrainOptions
from kinecue.models.stream.fit.data.skeleton import measure
from kinecue.models.stream.fit.trainer import delay_of
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.engine import Engine
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.scorer import Scorer, Scores
from kinecue.training.pipeline import plan
from kinecue.training.tuning import tune

KERNELS, MOST_WINDOWS, SHORTEST_WINDOW = 2000, 8000, 9
ALPHAS, SHARPNESSES = (10, 100, 1000, 10_000), np.geomspace(2, 30, 16)


class RocketScorer(Scorer):
    """A body's state is its last window."""

    def __init__(self, job: Job, delay: int) -> None:
        self.delay, self.rng = delay, np.random.default_rng(job.options.seed)
        mean = np.mean([end - start for track in job.train for start, end, _ in track.spans])
        self.window = max(SHORTEST_WINDOW, round(mean), 2 * delay)
        frames = np.concatenate([track.joints for track in job.train])
        self.skeleton, self.shape = measure(job.layout, self.rng.choice(frames, 500)), frames.shape[1:]

        (windows, labels), (held_out, held_labels) = self._sample(job.train), self._sample(job.validation, 3000)
        self.rocket = MiniRocket(KERNELS, random_state=job.options.seed).fit(windows)
        self.scaler = StandardScaler()
        features = self.scaler.fit_transform(self.rocket.transform(windows))
        held_features = self.scaler.transform(self.rocket.transform(held_out))
        targets = np.eye(len(job.classes) + 1, dtype=np.float32)
        ridges = {alpha: Ridge(alpha).fit(features, targets[labels]) for alpha in ALPHAS}
        margins = {alpha: ridge.predict(held_features) for alpha, ridge in ridges.items()}
        _, alpha, self.sharpness = max(
            ((log_softmax(sharpness * margins[alpha], axis=1) * targets[held_labels]).sum(), alpha, sharpness)
            for alpha in ALPHAS
            for sharpness in SHARPNESSES
        )
        self.ridge = ridges[alpha]
        self._everything = np.concatenate([features, held_features]), targets[np.concatenate([labels, held_labels])]

    def learn_from_all(self) -> None:
        self.ridge.fit(*self._everything)

    def new_state(self) -> np.ndarray:
        return np.full((self.window - 1) * np.prod(self.shape), np.nan, dtype=np.float32)

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[Scores, np.ndarray]:
        frames, past = self.skeleton.filler(frames[:, 0]), state.reshape(-1, *self.shape)
        joints = np.concatenate([np.where(np.isnan(past), frames[0], past), frames])
        features = self.scaler.transform(self.rocket.transform(self._windows(joints, slice(None))))
        scores = softmax(self.sharpness * self.ridge.predict(features), axis=1).astype(np.float32)
        return Scores(scores[:, None]), joints[len(frames) :].reshape(1, -1)

    def _windows(self, joints: np.ndarray, chosen: np.ndarray | slice) -> np.ndarray:
        """`(windows, joints * dims, ticks)`, each about the body's last centre and in units of its last size."""
        windows = sliding_window_view(joints, self.window, axis=0)[chosen]
        last = windows[..., -1]
        size = np.linalg.norm(self.skeleton.differences(self.skeleton.bones).T @ last, axis=2).sum(axis=1)
        centred = (windows - (self.skeleton.anchor @ last)[:, None, :, None]) / size[:, None, None, None]
        return centred.reshape(len(windows), -1, self.window).astype(np.float32)

    def _sample(self, tracks: Sequence[Track], most: int = MOST_WINDOWS) -> tuple[np.ndarray, np.ndarray]:
        margins = ((self.window - 1 - self.delay, self.delay), (0, 0), (0, 0))
        share, windows, labels = most / sum(len(track.joints) for track in tracks), [], []
        for track in tracks:
            chosen = self.rng.random(len(track.joints)) < share
            if chosen.any():
                windows.append(self._windows(np.pad(self.skeleton.filler(track.joints), margins, "edge"), chosen))
                labels.append(track.labels[chosen])
        return np.concatenate(windows), np.concatenate(labels)


class RocketDetector(Engine):
    """Trains as it is made."""

    def __init__(self, takes: Sequence[Take], options: TrainOptions) -> None:
        job, _ = plan(takes, options)
        scorer = RocketScorer(job, delay_of(job))
        decoder = DecoderSettings(job.durations)
        info = ModelInfo("minirocket", job.layout, job.dims, job.classes, job.rate, scorer.delay, decoder, job.up)
        info = replace(info, decoder=tune(info, job.validation, (), scorer))
        scorer.learn_from_all()
        super().__init__(info, scorer)
