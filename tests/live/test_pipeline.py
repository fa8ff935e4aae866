import gc
import sys

import numpy as np
import pytest

from kinecue import Detector, KinecueError
from kinecue.core.recording import MAX_BODIES
from kinecue.live import pipeline as module
from kinecue.live.frames import Frame, Hangup
from kinecue.live.pipeline import Pipeline
from kinecue.live.source import Source
from tests.live.wire import detected, fake_clock, finished, frames, skeleton, squat_and_wave, until_mid_wave

POSE = squat_and_wave().recording.joints[0, 0]


def through(model, items, **settings):
    sent = []
    pipeline = Pipeline(model, Source("test", skeleton(), "pipe"), sent.append, **settings)
    for item in items:
        pipeline.step(item)
    return [message.to_dict() for message in sent]


def test_senders_keep_their_own_clocks_and_a_hangup_closes_only_its_events(model):
    items = [
        Frame(time + 5000 * sender, {name: bodies["0"]}, sender)
        for time, bodies in frames(until_mid_wave())
        for sender, name in enumerate(["0", "far"])
    ]
    sent = through(model, [*items, Hangup(0)])
    assert finished([e for e in sent if e["body"] == "0"]) == detected(model, until_mid_wave())
    assert [e["type"] for e in sent if e["body"] == "far"] == ["start", "end", "start"]
    assert len({e["id"] for e in sent}) == 4


@pytest.mark.parametrize(("stall", "closed"), [(1.5, False), (2.5, True)])
def test_silence_closes_the_open_event_and_a_brief_stall_does_not(model, monkeypatch, stall, closed):
    clock, sent = fake_clock(monkeypatch, module), []
    pipeline = Pipeline(model, Source("test", skeleton(), "pipe"), sent.append)
    for frame in frames(until_mid_wave()):
        pipeline.step(Frame(*frame))
    while clock.now < stall:
        clock.sleep(module.POLL)
        pipeline.step(None)
    assert [event.type for event in sent] == ["start", "end", "start"] + ["end"] * closed


def test_a_body_that_vanishes_closes_its_event(model):
    items = [Frame(*frame) for frame in frames(until_mid_wave())]
    sent = through(model, [*items, Frame(items[-1].time + 1.1, {})])
    assert finished(sent) == detected(model, until_mid_wave())


@pytest.mark.parametrize(
    ("settings", "expected"), [({}, "ab ab b b"), ({"body": "b"}, "b b b b"), ({"lock": True}, "a a b b")]
)
def test_who_is_followed(model, settings, expected):
    take = list(frames(squat_and_wave().recording))
    items = [Frame(time, {"unused": POSE * 0, "a": bodies["0"], "b": bodies["0"]}) for time, bodies in take]
    items += [Frame(time + items[-1].time + 0.03, {"b": bodies["0"]}) for time, bodies in take]
    starts = {}
    for event in through(model, items, **settings):
        if event["type"] == "start":
            starts[event["detected_at"]] = starts.get(event["detected_at"], "") + event["body"]
    assert " ".join(starts.values()) == expected


def test_scores_describe_their_own_frame(model):
    take = squat_and_wave()
    sent = through(model, [*(Frame(*frame) for frame in frames(take.recording)), Hangup(0)], scores=True)
    rows = [message for message in sent if message["type"] == "scores"]
    rate = Detector(model).info.rate
    np.testing.assert_allclose(
        [row["time"] for row in rows], np.arange(0, take.recording.times[-1] + 1e-3, 1 / rate), atol=1e-5
    )
    for segment in take.segments:
        scores = rows[int((segment.start + segment.end) / 2 * rate)]["scores"]
        assert max(scores, key=scores.get) == segment.label
        assert sum(scores.values()) == pytest.approx(1, abs=1e-4)


def test_bodies_past_the_limit_wait_for_a_place(model, caplog):
    crowd = Frame(0, dict.fromkeys(map(str, range(MAX_BODIES)), POSE))
    late = [Frame(i / 30, {"late": POSE + 5}) for i in range(1, 90)]
    sent = through(model, [crowd, *late], scores=True)
    assert 1 < next(row["time"] for row in sent if row["body"] == "late") < 1.1
    assert f"{MAX_BODIES} are followed already" in caplog.text


def test_time_in_milliseconds_stops_a_pipe_but_not_a_server(model):
    items = [Frame(33.0 * i, {"a": POSE}) for i in range(30)]
    with pytest.raises(KinecueError, match=r"test: .* --time-unit ms"):
        through(model, items)
    pipeline = Pipeline(model, source := Source("test", skeleton(), "sensor"), id)
    for item in items:
        pipeline.step(item)
    assert "--time-unit ms" in source.problem


def test_a_sender_that_repeats_its_last_frame_is_silent(model, monkeypatch):
    clock, sent = fake_clock(monkeypatch, module), []
    pipeline = Pipeline(model, Source("test", skeleton(), "pipe"), sent.append)
    items = [Frame(*frame) for frame in frames(until_mid_wave())]
    for item in items + items[-1:] * 90:
        clock.sleep(1 / 30)
        pipeline.step(item)
    assert [event.type for event in sent] == ["start", "end"] * 2


def test_the_lock_stays_with_a_body_whose_id_changes(model):
    items = [Frame(time, {str(time): bodies["0"]}) for time, bodies in frames(squat_and_wave().recording)]
    assert [event["label"] for event in through(model, items, lock=True)] == ["squat", "squat", "wave", "wave"]


def test_sensitivity_changes_without_firing_the_open_event_again(model):
    sent = []
    pipeline = Pipeline(model, Source("test", skeleton(), "pipe"), sent.append)
    for time, bodies in frames(squat_and_wave().recording):
        pipeline.step(Frame(time, bodies))
        pipeline.set_sensitivity(-1 if len(sent) > 1 else time % 0.01)
    assert [event.label for event in sent] == ["squat", "squat", "wave", "wave"]
    usual = Detector(model).detect(squat_and_wave().recording)
    assert sent[0].detected_at == usual[0].detected_at and sent[2].detected_at > usual[1].detected_at


def test_bodies_and_senders_that_leave_hold_no_memory(model):
    pipeline, blocks = Pipeline(model, Source("test", skeleton(), "sensor"), id), []
    for sender in range(3):
        for i in range(sender * 300, (sender + 1) * 300):
            pipeline.step(Frame(i / 10, {str(i): POSE}))
            pipeline.step(Frame(0, {}, i + 1))
            pipeline.step(Hangup(i + 1))
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[2] - blocks[1] < 150


def test_progress_lies_between_its_start_and_end_and_equals_that_of_a_file(model):
    recording, told = squat_and_wave().recording, []
    sent = through(model, [*(Frame(*frame) for frame in frames(recording)), Hangup(0)], progress=True)
    for event in (1, 2):
        types = [message["type"] for message in sent if message["id"] == event]
        assert (types[0], set(types[1:-1]), types[-1]) == ("start", {"progress"}, "end")
    Detector(model).detect(recording, on_progress=told.append)
    live = [message for message in sent if message["type"] == "progress"]
    assert live == [pytest.approx(message.to_dict(), abs=0.002) for message in told]
    assert list(live[0]) == ["type", "id", "label", "body", "time", "value"]


def test_a_sender_that_falls_silent_keeps_its_sets(model, monkeypatch):
    clock, sent = fake_clock(monkeypatch, module), []
    pipeline = Pipeline(model, Source("test", skeleton(), "pipe"), sent.append)
    for offset in (0, 100):
        for time, bodies in frames(squat_and_wave().recording):
            pipeline.step(Frame(time + offset, bodies))
        for _ in range(30):
            clock.sleep(module.POLL)
            pipeline.step(None)
    assert [event.set for event in sent if event.type == "end"] == [1, 1, 2, 2]
