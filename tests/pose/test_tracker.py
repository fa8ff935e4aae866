"""A stand-in for MediaPipe plays the scenes, so that who is who is known."""

import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.core.skeletons.layouts import get_layout, select_joints
from kinecue.pose import lookout, tracker
from kinecue.pose.joints import Landmarks
from kinecue.pose.kinds import HAND, POSE, kind_for

SHAPE = np.random.default_rng(0).uniform(-1, 1, (33, 3)) * (0.3, 0.9, 0.1)


class Landmarker:
    """A picture is where each person stands, by name. Like MediaPipe, it keeps to those that it has."""

    def __init__(self, kind, model, room):
        self.room, self.held = room, []

    def find(self, picture, time):
        self.held = [name for name in dict.fromkeys([*self.held, *picture]) if name in picture][: self.room]
        return [Landmarks(SHAPE, (SHAPE[:, :2] + (picture[name], 0)) / 8, np.ones(33)) for name in self.held]

    def close(self):
        pass


@pytest.fixture
def places(monkeypatch):
    """Where each id stands in each picture of a scene, in metres."""
    monkeypatch.setattr(lookout, "Landmarker", Landmarker)
    monkeypatch.setattr(tracker, "opencv", lambda: None)

    def play(scene, people=1):
        following = tracker.Tracker(tracker.Settings(POSE, b"", people))
        found = (following.find(picture, i / 30) for i, picture in enumerate(scene))
        return [{s.body: round(float((s.joints - SHAPE)[0, 0]), 1) for s in sightings} for sightings in found]

    return play


def test_one_person_is_found_again_after_a_bystander_took_mediapipe_s_attention(places):
    both = {"performer": -2, "bystander": 2}
    found = places([both] * 10 + [{"bystander": 2}] * 2 + [both] * 30)
    assert found[-20:] == [{"0": -2}] * 20
    assert all(frame in ({}, {"0": -2}) for frame in found)


def test_a_bystander_who_hides_the_performer_does_not_carry_off_the_id(places):
    scene = [{"performer": 0, "bystander": x} for x in np.arange(-3, 3, 0.05)]
    found = places(
        [{"performer": 0}] + [{"bystander": p["bystander"]} if abs(p["bystander"]) < 0.2 else p for p in scene]
    )
    assert found[-40:] == [{"0": 0}] * 40


def test_the_slower_search_runs_once_a_second_and_in_a_crowd(places, monkeypatch):
    searched, find = [], Landmarker.find
    monkeypatch.setattr(Landmarker, "find", lambda self, *a: searched.extend(a[1:] * (self.room > 1)) or find(self, *a))
    places([{"a": 0}] * 60 + [{"a": 0, "b": 2}] * 30 + [{"a": 0}] * 300)
    assert np.histogram(searched, [0, 1.9, 2.9, 3.9, 9.5, 12.5])[0][[0, 2, 4]].tolist() == [2, 30, 3]


def test_another_person_is_a_new_body_even_in_the_same_place(places):
    found = places([{"a": -2}] * 5 + [{"b": 2}] * 30 + [{}] * 60 + [{"c": 2}])
    assert (found[0], found[34], found[-1]) == ({"0": -2}, {"1": 2}, {"2": 2})


def test_neither_a_duplicate_nor_a_stray_pose_is_a_person(places):
    found = places([{"a": 0, "again": 0.1}] * 15 + [{"a": 0, "stray": 2}] * 4 + [{"a": 0, "b": -2}] * 10, people=3)
    assert found[:19] == [{"0": 0}] * 19 and found[-1] == {"0": 0, "1": -2}


def test_a_stated_layout_and_else_the_model_s_chooses_the_tracker():
    fingers = select_joints(HAND.layout, "wrist,thumb_tip")
    assert [kind_for(None, model) for model in (None, get_layout("coco-17"), fingers)] == [POSE, POSE, HAND]
    assert [kind_for("MediaPipe Hands", POSE.layout), kind_for("mediapipe-pose", fingers)] == [HAND, POSE]


@pytest.mark.parametrize("layout", ["kinect-v2", "leap-hand", "numbered"])
def test_a_layout_that_no_tracker_gives_is_refused(layout):
    with pytest.raises(KinecueError, match=f"no tracker gives the layout {layout}.*mediapipe-hand"):
        kind_for(layout, None)


def test_too_many_people_are_refused():
    with pytest.raises(KinecueError, match="from 1 to 20"):
        tracker.Settings(POSE, b"", 21)
