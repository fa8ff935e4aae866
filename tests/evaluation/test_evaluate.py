from dataclasses import replace

import numpy as np
import pytest

from kinecue.evaluation.evaluate import evaluate_takes
from tests.runtime.streams import FORMAT_1, take


def test_a_gap_in_a_recording_is_not_watched_time():
    recording = take().recording
    paused = replace(recording, times=recording.times + 600 * (np.arange(len(recording.times)) > 5))
    figures = evaluate_takes(FORMAT_1, [replace(take(), recording=paused, segments=())]).to_dict()
    assert figures["false_events_per_minute"] == pytest.approx(4 / (recording.duration / 60))
