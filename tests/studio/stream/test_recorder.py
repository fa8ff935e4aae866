import os

import numpy as np
import pytest

import kinecue
from kinecue.live.frames import Frame, Skeleton
from kinecue.live.replay import frames_of
from kinecue.studio.stream.prompts import Plan
from kinecue.studio.stream.recorder import Recorder
from kinecue.studio.stream.scene import Scene
from kinecue.studio.stream.take_file import mend_interrupted
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes

RECORDING = perform(1, seconds=3).recording
SKELETON = Skeleton(RECORDING.layout, 3)
POSE = RECORDING.joints[0, 0]
PROMPTED = Plan.from_page(
    {"countdown": 1, "gestures": ["wave", "jump"], "repeats": 1, "seconds": 2, "rest": 2, "free": 0}
)


def record(project, frames, plan=None):
    recorder, scene = Recorder(project, "take", SKELETON, plan or Plan()), Scene(SKELETON)
    for frame in frames:
        if not recorder.finished:
            recorder.add(scene.see(frame))
    recorder.close()
    return recorder


def test_a_take_holds_the_frames_after_the_countdown_from_time_zero(project):
    frames = (frame._replace(time=frame.time + 5000) for frame in frames_of(RECORDING))
    saved = kinecue.read(record(project, frames, Plan(countdown=1)).path)
    np.testing.assert_array_equal(saved.joints, RECORDING.joints[30:])
    np.testing.assert_allclose(saved.times, RECORDING.times[:60], atol=1e-6)
    assert [path.name for path in project.folder.iterdir()] == ["take1.csv"]


def test_the_countdown_waits_for_a_body_and_leaves_no_file(project):
    recorder = record(project, [Frame(0, {}), Frame(9, {}), Frame(10, {"a": POSE})], Plan(countdown=3))
    assert recorder.status()["left"] == 3
    assert [path.name for path in project.folder.iterdir()] == []


def test_each_frame_is_in_the_file_at_once(project):
    recorder, scene = Recorder(project, "take", SKELETON, Plan()), Scene(SKELETON)
    for count, frame in enumerate(frames_of(RECORDING.slice(0, 5)), 1):
        recorder.add(scene.see(frame))
        assert recorder.path.read_text().count("\n") == 1 + count
    recorder.close()


def test_prompts_become_labels_that_fit_the_performance(project):
    record(project, frames_of(PROMPTED.acted(5)), PROMPTED)
    (take,) = load_takes(project.folder)
    assert [segment.label for segment in take.segments] == ["wave", "jump"]
    # The performer starts 0.25 s after the prompts at 2 and 6.5 s. A wave takes 2 s, and a jump 1.3 s.
    edges = [edge for segment in take.segments for edge in (segment.start, segment.end)]
    assert edges == pytest.approx([2.25, 4.25, 6.75, 8.05], abs=0.25)


@pytest.mark.parametrize(("seconds", "expected"), [(4.1, ["wave"]), (7.5, ["wave"]), (8.7, ["wave", "jump"])])
def test_stopping_early_keeps_the_finished_prompts(project, seconds, expected):
    record(project, frames_of(PROMPTED.acted(5).slice(0, int((1 + seconds) * 30))), PROMPTED)
    assert [segment.label for segment in load_takes(project.folder)[0].segments] == expected


def test_a_prompt_with_nobody_in_view_gets_no_label(project):
    frames = (frame._replace(bodies={}) if 2 < frame.time < 6 else frame for frame in frames_of(PROMPTED.acted(5)))
    record(project, frames, PROMPTED)
    assert [segment.label for segment in load_takes(project.folder)[0].segments] == ["jump"]


def test_repeats_late_frames_and_a_restarted_clock_leave_a_readable_take(project):
    times = [10.0, 10.1, 10.1, 10.05, 10.2, 0.0, 0.1]
    saved = kinecue.read(record(project, [Frame(time, {"a": POSE}) for time in times]).path)
    assert len(saved.times) == 5
    assert saved.times[-1] - saved.times[-2] == pytest.approx(0.1)


def test_bodies_that_arrive_apart_share_their_frame(project):
    name = '=b,"2"'
    frames = [Frame(0, {"a": POSE}), Frame(0, {name: POSE + 2}), Frame(0.1, {}), Frame(0.2, {"a": POSE})]
    saved = kinecue.read(record(project, frames).path)
    assert [set(ids) - {""} for ids in saved.body_ids.tolist()] == [{"a", name}, set(), {"a"}]


def test_only_an_interrupted_take_loses_its_unfinished_row(project, add_take):
    other = add_take("other.csv", seconds=1)
    other.write_bytes(unended := other.read_bytes().rstrip())
    recorder, scene = Recorder(project, "take", SKELETON, Plan()), Scene(SKELETON)
    for frame in frames_of(RECORDING):
        recorder.add(scene.see(frame))
    os.truncate(recorder.path, recorder.path.stat().st_size - 100)
    mend_interrupted(project)
    assert len(kinecue.read(recorder.path).times) == len(RECORDING.times) - 1
    assert other.read_bytes() == unended
    recorder.close()


def test_senders_whose_frames_fall_between_each_other_share_frames(project):
    frames = [Frame(start + i / 30, {"0": POSE}, sender) for i in range(30) for sender, start in ((1, 7), (2, 500))]
    saved = kinecue.read(record(project, frames).path)
    assert saved.body_ids.tolist() == [["0", "0 (2)"]] * 30
    assert saved.fps == pytest.approx(30, 1e-3)


def test_a_bystander_who_is_left_alone_in_view_gets_no_label(project):
    def with_bystander(frame):
        return frame._replace(bodies={"other": POSE + 1} | (frame.bodies if frame.time < 6.5 else {}))

    recorder = record(project, map(with_bystander, frames_of(PROMPTED.acted(5))), PROMPTED)
    assert [(each.label, each.body) for each in load_takes(project.folder)[0].segments] == [("wave", "0")]
    assert "not in view for 1 of the prompts" in recorder.notes()[-1]


def test_each_prompt_goes_to_the_hand_or_person_that_does_it(project):
    one, other = (perform(2, script=[step], tempo=1, seconds=12).recording for step in (("wave", 3.25), ("jump", 7.75)))
    frames = (
        Frame(time, {"a": a[0], "b": b[0]}) for time, a, b in zip(one.times, one.joints, other.joints, strict=True)
    )
    record(project, frames, PROMPTED)
    assert [(each.label, each.body) for each in load_takes(project.folder)[0].segments] == [
        ("wave", "a"),
        ("jump", "b"),
    ]


def test_a_take_keeps_its_up_axis_whatever_the_folder_states(project):
    (project.folder / "kinecue.toml").write_text('up = "+z"\ntime-unit = "ms"')
    recorder, scene = Recorder(project, "take", SKELETON._replace(up="+y"), Plan()), Scene(SKELETON)
    for frame in frames_of(RECORDING):
        recorder.add(scene.see(frame))
    recorder.close()
    saved = kinecue.read(recorder.path)
    assert (saved.up, saved.duration) == ("+y", pytest.approx(3, 1e-3))
