import numpy as np

from kinecue import Layout
from kinecue.models.job import Track
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.scorer import Scorer, Scores
from kinecue.training.tuning import tune

INFO = ModelInfo("", Layout("one", ("a",)), 1, ("wave",), 10, 0, DecoderSettings((2.0,)))


class Echo(Scorer):
    """A frame's one coordinate is its probability."""

    def new_state(self):
        return np.zeros(0)

    def score(self, frames, state):
        return Scores(np.concatenate([1 - frames[..., 0], frames[..., 0]], axis=2)), state


def track(actions, others=()):
    """Two seconds at each probability, with pauses between them. Only `actions` are labelled."""
    levels = np.array([(0, level) for level in (*actions, *others, 0)], np.float32).ravel().repeat(20)
    return Track("", levels[:, None, None], tuple((20 + 40 * i, 40 + 40 * i, 1) for i in range(len(actions))))


def test_the_defaults_stay_where_they_are_right_or_one_event_is_at_stake():
    assert tune(INFO, [track([0.99] * 10)], [], Echo()) == INFO.decoder
    assert tune(INFO, [track([0.99] * 10 + [0.55])], [], Echo()) == INFO.decoder


def test_the_threshold_falls_for_doubtful_actions():
    assert tune(INFO, [track([0.99] * 5 + [0.58] * 5)], [], Echo()).threshold < 0.58


def test_the_threshold_rises_for_invented_movements_that_would_fire():
    assert tune(INFO, [track([0.99] * 3)], [track([0.99] * 20, [0.72] * 20)], Echo()).threshold >= 0.7
