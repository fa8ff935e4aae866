import pytest

from kinecue import Detector, KinecueError, Segment
from kinecue.live.replay import frames_of
from kinecue.studio.stream import corrections
from kinecue.studio.stream.scene import Scene
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes


def missed(take, model, events=()):
    scene = Scene(take.recording.skeleton)
    moments = [scene.see(frame) for frame in frames_of(take.recording)]
    return corrections.missed(moments, scene.skeleton, events, model)


@pytest.mark.parametrize(
    "script",
    [[("punch_left", 3)], [("wave", 1), ("punch_left", 0.01), ("squat", 0.01)]],
    ids=["one short movement in a long calm", "no pause on either side"],
)
def test_a_missed_gesture_is_found(model, script):
    take = perform(3, script=script, seconds=11.5)
    (truth,) = (each for each in take.segments if each.label == "punch_left")
    span = missed(take, model).spans["punch_left"]
    assert (span.start, span.end) == pytest.approx((truth.start, truth.end), abs=0.3)


def test_of_two_tries_only_the_one_that_got_no_event_is_saved(project, model):
    take = perform(3, script=[("jump", 3), ("jump", 1)], seconds=11.5)
    first, second = take.segments
    clip = missed(take, model, [Segment(first.start, first.end, "jump", "0")])
    span = clip.spans["jump"]
    assert span.overlap(second) > 0.8 * second.duration
    (saved,) = load_takes(clip.save(project, Segment(span.start, span.end, "jump", "0")))
    assert [each.label for each in Detector(model).detect(saved.recording)] == ["jump"]


def test_with_nobody_in_view_there_is_nothing_to_save(model):
    with pytest.raises(KinecueError, match="nobody was in view"):
        corrections.missed([], perform(1, seconds=1).recording.skeleton, [], model)
