from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinecue import Detector, KinecueError, Recording
from kinecue.core.skeletons.layouts import get_layout
from kinecue.evaluation.metrics import tally
from kinecue.runtime.score_log import ScoreLog
from kinecue.synthetic import perform
from tests.runtime.streams import pushed, summary

SCRIPT = [("squat", 1.0), ("punch_left", 0.6), ("punch_left", 0.0), ("jump", 0.8)]


@pytest.fixture(scope="module")
def detector(model):
    return Detector(model)


@pytest.fixture(scope="module")
def take():
    return perform(3, script=SCRIPT)


@st.composite
def rough_recordings(draw):
    """Two bodies, with uneven time, dropped frames, lost joints and absences."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    fps = draw(st.sampled_from([7, 15, 30, 50]))
    one, other = (perform(int(seed), seconds=8, fps=fps).recording for seed in rng.integers(100, size=2))
    joints = np.concatenate([one.joints, other.joints], axis=1)
    joints[rng.random(joints.shape[:3]) < draw(st.sampled_from([0, 0.02, 0.5]))] = draw(st.sampled_from([np.nan, 0]))
    ids = np.tile(["a", "b"], (len(joints), 1))
    for slot, start, seconds in draw(
        st.lists(st.tuples(st.integers(0, 1), st.floats(0, 7), st.floats(0, 2)), max_size=3)
    ):
        away = (one.times > start) & (one.times < start + seconds)
        joints[away, slot], ids[away, slot] = np.nan, draw(st.sampled_from(["", "ab"[slot]]))
    times = one.times + rng.uniform(0, draw(st.sampled_from([0, 0.8])) / fps, len(joints))
    kept = rng.random(len(joints)) >= draw(st.sampled_from([0, 0.3]))
    return Recording(times[kept], joints[kept], ids[kept], one.layout, up=one.up)


@settings(max_examples=25)
@given(rough_recordings(), st.sets(st.integers(1, 400), max_size=12))
def test_any_chunking_gives_the_same_events(detector, recording, cuts):
    edges = [0, *sorted(cuts), 401]
    chunks = [recording.slice(edges[i], edges[i + 1]) for i in range(len(edges) - 1)]
    whole = summary(detector.detect(recording))
    assert summary(detector.detect(chunks)) == whole
    assert summary(pushed(detector.fork(), recording)) == whole


@settings(max_examples=25)
@given(rough_recordings(), st.sampled_from([-1, 0, 1]))
def test_every_start_gets_one_end_and_a_body_does_one_thing_at_a_time(model, recording, sensitivity):
    opened, free_from, ids = {}, {}, set()
    for event in pushed(Detector(model, sensitivity=sensitivity), recording):
        if event.type == "start":
            assert event.body not in opened and event.id not in ids and event.end is None
            opened[event.body] = event
            ids.add(event.id)
        else:
            start = opened.pop(event.body)
            assert (event.id, event.label, event.detected_at) == (start.id, start.label, start.detected_at)
            assert free_from.get(event.body, 0) <= event.start < event.end <= event.ended_at + 1e-6
            free_from[event.body] = event.end
    assert not opened


@settings(max_examples=15)
@given(st.integers(30, 200), st.sampled_from([11, 30]))
def test_no_score_depends_on_frames_beyond_the_lookahead(detector, frame, fps):
    recording = perform(1, seconds=20, fps=fps).recording
    altered = replace(recording, joints=np.concatenate([recording.joints[:frame], recording.joints[: frame - 1 : -1]]))
    logs = ScoreLog(detector.info), ScoreLog(detector.info)
    detector.detect(recording, logs[0])
    detector.detect(altered, logs[1])
    before, after = (log.at("0", recording.times) for log in logs)
    # A tick between two frames needs the later one.
    safe = recording.times + detector.info.lookahead <= recording.times[frame - 1]
    assert np.array_equal(before[safe], after[safe])
    assert not np.array_equal(before, after)


@pytest.mark.parametrize("tempo", [0.75, 1.0, 1.35])
@pytest.mark.parametrize("gesture", ["squat", "punch_left", "jump"])
def test_ten_touching_repetitions_are_ten_events(detector, gesture, tempo):
    take = perform(7, script=[(gesture, 2.0), *[(gesture, 0.0)] * 9], tempo=tempo)
    found = detector.detect(take.recording)
    assert [segment.label for segment in found] == [gesture] * 10
    assert tally([(take.segments, found)], 0.5).f1 == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda joints: joints * 1000,
        lambda joints: joints + np.float32([3, -1, 20]),
        lambda joints: np.where(np.arange(25)[:, None] % 6 == 3, np.float32("nan"), joints),
    ],
    ids=["millimetres", "another place", "joints never seen"],
)
def test_the_same_actions_are_found_with(detector, take, change):
    found = detector.detect(replace(take.recording, joints=change(take.recording.joints)))
    assert tally([(take.segments, found)], 0.5).f1 == 1


def test_another_up_axis_is_turned_onto_the_models(detector, take):
    z_up = replace(take.recording, joints=take.recording.joints[..., [0, 2, 1]] * np.float32([1, -1, 1]), up="+z")
    assert summary(detector.detect(z_up)) == summary(detector.detect(take.recording))


def until_start(detector, take, clock=0.0):
    for time, frame in zip(take.recording.times + clock, take.recording.joints[:, 0], strict=True):
        if events := detector.push(frame, time):
            return events[0], time, frame
    raise AssertionError("nothing was detected")


def test_push_answers_in_the_senders_clock(detector, take):
    start, time, _ = until_start(detector.fork(), take, clock=1.7e9)
    assert start.detected_at == time
    assert start.start - 1.7e9 == pytest.approx(take.segments[0].start, abs=0.4)


def test_a_lost_body_closes_its_event(detector, take):
    detector = detector.fork()
    start, time, _ = until_start(detector, take)
    assert detector.advance(time + 0.9) == []
    (end,) = detector.advance(time + 1.1)
    assert (end.type, end.id, end.ended_at) == ("end", start.id, time + 1.1)
    assert detector.flush() == []


def test_late_frames_are_dropped_and_a_jump_back_starts_a_new_stream(detector, take):
    detector = detector.fork()
    start, time, frame = until_start(detector, take, clock=100)
    assert detector.push(frame, time) == detector.push(frame, time - 0.5) == []
    assert detector.dropped == 2
    assert [(event.type, event.id) for event in detector.push(frame, 0.0)] == [("end", start.id)]
    assert until_start(detector, take, clock=0.1)[0].start < 5


def test_a_body_with_no_size_does_not_blind_the_detector(detector, take):
    joints = take.recording.joints.copy()
    joints[:3], joints[3, 0, 1:] = 1, np.nan
    assert [s.label for s in detector.detect(replace(take.recording, joints=joints))] == [name for name, _ in SCRIPT]


@pytest.mark.parametrize(
    ("joints", "time", "message"),
    [
        (np.ones((20, 3)), 0, r"has shape \(25, 3\)"),
        ("frame", 0, "must be"),
        (np.ones((25, 3)), float("nan"), "finite"),
        (np.ones((25, 3)), "noon", "finite"),
    ],
)
def test_a_bad_frame_is_named(detector, joints, time, message):
    with pytest.raises(KinecueError, match=message):
        detector.fork().push(joints, time)


def test_a_recording_that_does_not_fit_is_named(detector, take):
    recording = take.recording
    with pytest.raises(KinecueError, match="it lacks spine_base"):
        detector.detect(replace(recording, joints=recording.joints[:, :, :17], layout=get_layout("coco-17")))
    with pytest.raises(KinecueError, match="2D"):
        detector.detect(replace(recording, joints=recording.joints[..., :2]))
    with pytest.raises(KinecueError, match="does not run forwards"):
        detector.detect(replace(recording, times=recording.times[::-1]))


def test_threads_do_not_change_the_scores_of_a_long_recording(model):
    recording, logs = perform(2, seconds=400, fps=10).recording, []
    for threads in (1, 3):
        detector = Detector(model, threads=threads)
        logs.append(ScoreLog(detector.info))
        detector.detect([recording.slice(0, 3500), recording.slice(3500, 4000)], logs[-1])
    np.testing.assert_allclose(*(log.at("0", recording.times) for log in logs), atol=1e-5)
