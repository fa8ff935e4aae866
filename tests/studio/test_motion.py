import numpy as np
import pytest

from kinecue.studio.motion import curve, fitted
from kinecue.synthetic import GESTURES, perform

TIMES = np.arange(0.6, 4, 1 / 30)


def hand_at(heights):
    """A still body of five joints with jitter, one of which goes through `(time, height)` points."""
    joints = np.random.default_rng(0).normal(0, 0.003, (len(TIMES), 5, 3))
    joints[:, 0, 1] += np.interp(TIMES, *zip(*heights, strict=True))
    return joints


@pytest.mark.parametrize("gesture", GESTURES)
def test_a_prompt_is_fitted_to_a_late_gesture(gesture):
    take = perform(3, script=[(gesture, 1.5)], tempo=1.1)
    frames = slice(18, 120)
    start, end = fitted(take.recording.times[frames], take.recording.joints[frames, 0], 1.0, 3.0)
    assert (start, end) == pytest.approx((take.segments[0].start, take.segments[0].end), abs=0.25)


def test_a_held_pose_lasts_until_it_is_let_go():
    held = hand_at([(1.3, 0), (1.7, 0.8), (3.3, 0.8), (3.7, 0)])
    assert fitted(TIMES, held, 1, 3) == pytest.approx((1.3, 3.7), abs=0.15)


def test_movement_after_the_gesture_is_left_out():
    joints = hand_at([(1.3, 0), (1.7, 0.8), (2.1, 0), (3.3, 0), (3.8, 0.7)])
    assert fitted(TIMES, joints, 1, 3) == pytest.approx((1.3, 2.1), abs=0.15)


@pytest.mark.parametrize("joints", [hand_at([(0, 0)]), np.full((len(TIMES), 5, 3), np.nan)])
def test_a_prompt_without_movement_is_kept(joints):
    assert fitted(TIMES, joints, 1, 3) == (1, 3)


def test_the_curve_peaks_during_the_gesture():
    take = perform(1, script=[("jump", 6)], seconds=10)
    values = curve(take.recording, "0")
    assert take.segments[0].start < values.argmax() / len(values) * 10 < take.segments[0].end
    assert values[: len(values) // 2].max() < 30


def test_a_restless_performer_s_label_stays_inside_the_prompt():
    assert fitted(TIMES, hand_at([(0, 0), (1.5, 1), (2.5, 1), (5, 3)]), 1, 3) == (1, 3)
