from dataclasses import replace

import numpy as np
import pytest

from kinecue import Detector, KinecueError
from kinecue.runtime.sets import set_gaps
from kinecue.synthetic import perform
from tests.runtime.streams import FORMAT_1, changed, found

SCRIPT = [("squat", 2), ("squat", 1), ("wave", 0.5), ("squat", 8), ("squat", 1)]
RECORDING = perform(3, script=SCRIPT, tempo=1).recording


def counts(segments):
    return [(segment.set, segment.count) for segment in segments]


def test_each_class_is_counted_in_sets_live_as_in_a_file():
    assert [event[-2:] for event in found(RECORDING)] == [(1, 1), (1, 2), (1, 1), (2, 1), (2, 2)]


def test_the_user_states_the_pause_that_ends_a_set():
    detector = Detector(FORMAT_1, set_gap=30)
    assert counts(detector.detect(RECORDING)) == [(1, 1), (1, 2), (1, 1), (1, 3), (1, 4)]
    detector.set_gap(0.2)
    assert counts(detector.detect(RECORDING)) == [(1, 1), (2, 1), (1, 1), (3, 1), (4, 1)]
    with pytest.raises(KinecueError, match="set gap"):
        detector.set_gap(float("nan"))


def test_the_default_pause_is_twice_the_duration_and_at_least_three_seconds():
    assert set_gaps(None, [0.5, 2.5]) == [3, 5]


def test_sets_go_on_after_a_rest_out_of_view_and_under_a_new_id():
    rest, times = found(RECORDING)[2][1] + 2, RECORDING.times[:, None]
    away = changed(lambda joints: np.where((abs(times - rest - 1) < 1)[..., None, None], np.nan, joints), RECORDING)
    renamed = replace(RECORDING, body_ids=np.where(times < rest, "a", "b"))
    for recording in (away, renamed):
        assert [event[-2:] for event in found(recording)][3:] == [(2, 1), (2, 2)]
