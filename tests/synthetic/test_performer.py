from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue import KinecueError
from kinecue.core.skeletons.axes import infer_up
from kinecue.synthetic import GESTURES, perform


def joint(take, name):
    """`(frames, 3)`"""
    return take.recording.joints[:, 0, take.recording.layout.joints.index(name)]


def alone(gesture, seed=0):
    return perform(seed, script=[(gesture, 1.0)], tempo=1)


def test_a_seed_fixes_the_take_and_another_seed_changes_it():
    first, again, other = (perform(seed, seconds=20) for seed in (1, 1, 2))
    assert np.array_equal(first.recording.joints, again.recording.joints)
    assert first.segments == again.segments != other.segments


@given(st.integers(0, 10_000), st.floats(0.1, 20), st.sampled_from([8, 29.97, 60]))
def test_labels_lie_inside_the_take_in_order_and_never_overlap(seed, seconds, fps):
    take = perform(seed, seconds=seconds, fps=fps)
    assert take.recording.joints.shape == (len(take.recording.times), 1, 25, 3)
    assert take.recording.joints.dtype == np.float32
    assert np.isfinite(take.recording.joints).all()
    assert len(take.recording.times) == pytest.approx(seconds * fps, abs=1)
    assert all(0 <= segment.start < segment.end <= seconds for segment in take.segments)
    assert all(a.end <= b.start for a, b in pairwise(take.segments))


def test_the_frame_rate_changes_the_sampling_and_not_the_performance():
    slow, fast = perform(3, seconds=30, fps=10), perform(3, seconds=30, fps=60)
    assert slow.segments == fast.segments
    assert np.abs(slow.recording.joints - fast.recording.joints[::6]).max() < 0.1


@pytest.mark.parametrize(("tempo", "each"), [(0.5, 4.0), (1, 2.0), (2, 1.0)])
def test_a_script_gives_touching_repetitions_at_the_tempo_asked_for(tempo, each):
    take = perform(0, script=[("squat", 3.0)] + [("squat", 0.0)] * 9, tempo=tempo)
    assert [(s.label, s.start, s.end) for s in take.segments] == [
        ("squat", 3 + i * each, 3 + (i + 1) * each) for i in range(10)
    ]
    height = joint(take, "spine_base")[:, 1]
    low = height < height[0] - 0.2
    assert np.count_nonzero(low[1:] & ~low[:-1]) == 10


def test_an_improvised_take_has_every_gesture_touching_repetitions_and_many_tempos():
    segments = perform(0, seconds=300).segments
    assert {segment.label for segment in segments} == set(GESTURES)
    assert sum(a.end == b.start and a.label == b.label for a, b in pairwise(segments)) >= 10
    waves = [segment.duration for segment in segments if segment.label == "wave"]
    assert max(waves) > 2 * min(waves)


def test_the_body_also_moves_where_there_is_no_label():
    take = perform(0, seconds=300)
    times = take.recording.times
    unlabelled = ~np.any([(times >= s.start) & (times < s.end) for s in take.segments], axis=0)
    assert np.ptp(joint(take, "hand_left")[unlabelled, 1]) > 0.5


def test_the_body_is_upright_faces_the_sensor_and_has_rigid_bones():
    take = perform(4, seconds=60)
    layout = take.recording.layout
    assert infer_up(take.recording.joints[:, 0], layout) == take.recording.up == "+y"
    # As in real Kinect data, someone facing the sensor has their left towards -x and their toes towards -z.
    assert np.median(joint(take, "shoulder_left")[:, 0] - joint(take, "shoulder_right")[:, 0]) < -0.2
    assert np.median(joint(take, "foot_left")[:, 2] - joint(take, "ankle_left")[:, 2]) < -0.05
    for parent, child in layout.bones:
        assert np.linalg.norm(joint(take, parent) - joint(take, child), axis=1).std() < 0.02


@pytest.mark.parametrize(("side", "other"), [("left", "right"), ("right", "left")])
def test_a_punch_moves_only_the_hand_that_it_names(side, other):
    take = alone(f"punch_{side}")
    assert np.ptp(joint(take, f"hand_{side}")[:, 1]) > 0.4
    assert np.ptp(joint(take, f"hand_{other}")[:, 1]) < 0.15


def test_feet_leave_the_floor_in_a_jump_and_not_in_a_squat():
    assert np.ptp(joint(alone("jump"), "foot_left")[:, 1]) > 0.18
    assert np.ptp(joint(alone("squat"), "foot_left")[:, 1]) < 0.1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"script": [("moonwalk", 1)]}, "no gesture 'moonwalk'"),
        ({"script": [("wave", -1)]}, "negative"),
        ({"script": [("wave", 5)], "seconds": 3}, "more than the 3 s"),
    ],
)
def test_a_script_that_cannot_be_performed_is_refused(arguments, message):
    with pytest.raises(KinecueError, match=message):
        perform(0, **arguments)
