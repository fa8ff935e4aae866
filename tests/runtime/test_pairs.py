"""Pairs, scored by a stand-in whose one class is two bodies within a metre."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue import Recording
from kinecue.runtime.compass import Stance
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.engine import Engine
from kinecue.runtime.pair_scorer import PairScorer, centres, facing
from kinecue.runtime.pairs import NEAREST, Pairing, members
from kinecue.runtime.scorer import Scorer, Scores
from tests.runtime.streams import detector, pushed, summary, take

POSE = take().recording.joints[0, 0]
INFO = replace(detector().info, classes=("meet",), decoder=DecoderSettings((2.0,)), delay=0, pairs=1.0, stance=Stance())
TIMES = np.arange(300) / 30


class Near(Scorer):
    def new_state(self):
        return np.zeros(1, np.float32)

    def score(self, frames, state):
        first, second = (centres(half, INFO.skeleton) for half in np.split(frames, 2, axis=2))
        near = (second - first)[..., 2] < 1  # Right only if the pair has been turned to lie along z.
        return Scores(np.stack([~near, near], axis=2).astype(np.float32)), state


def engine():
    return Engine(INFO, PairScorer(Near(), INFO.skeleton))


def scene():
    """b walks up to a and back, within a metre from 4 to 6 s. c stands far away."""
    places = np.zeros((len(TIMES), 3, 1, 3), np.float32)
    places[:, 1, 0, 0], places[:, 2, 0, 2] = 0.5 + np.abs(TIMES - 5) / 2, 9
    return Recording(TIMES, POSE + places, np.tile(["a", "b", "c"], (len(TIMES), 1)), INFO.layout, up="+y")


def test_an_interaction_is_one_event_that_names_both():
    (found,) = engine().detect(scene())
    assert (found.body, found.partner, found.count) == ("a", "b", 1)
    assert (found.start, found.end) == pytest.approx((4, 6), abs=0.15)


@given(st.integers(0, 2**32), st.integers(1, 200))
def test_files_chunks_frames_and_single_bodies_give_the_same_events(seed, size):
    rng, whole = np.random.default_rng(seed), scene().slice(90, 210)
    ids = np.where(rng.random(whole.body_ids.shape) < 0.1, "", whole.body_ids)
    joints = np.where(rng.random((*whole.joints.shape[:3], 1)) < 0.02, np.float32("nan"), whole.joints)
    recording = replace(whole, body_ids=ids, joints=joints)
    expected = summary(engine().detect(recording))
    assert len(expected) == 1
    assert summary(engine().detect(recording.slice(i, i + size) for i in range(0, 120, size))) == expected
    assert summary(pushed(engine(), recording)) == expected
    stream, events = engine(), []
    for time, names, poses in zip(recording.times, ids, joints, strict=True):
        events += stream.advance(time)
        events += [e for name, pose in zip(names, poses, strict=True) if name for e in stream.push(pose, time, name)]
    assert summary(events + stream.flush()) == expected


@pytest.mark.parametrize("later", [["b", "a", "c"], ["a", "0", "c"]], ids=["swapped", "a new id"])
def test_ids_that_change_midway_leave_one_event(later):
    recording = scene()
    changed = replace(recording, body_ids=np.where(TIMES[:, None] < 5, recording.body_ids, later))
    assert summary(engine().detect(changed)) == summary(engine().detect(recording))


def test_bodies_with_their_own_timestamps_are_paired():
    recording = scene()
    ids = np.where(np.arange(len(TIMES))[:, None] % 2 == np.arange(3), recording.body_ids, "")
    assert [(s.body, s.partner) for s in engine().detect(replace(recording, body_ids=ids))] == [("a", "b")]


@given(st.floats(0, 7))
def test_the_network_sees_the_same_wherever_the_camera_stands(angle):
    pair = scene().joints[150, :2].reshape(-1, 3)
    turn = np.float32([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]])
    np.testing.assert_allclose(facing(pair @ turn + 3, INFO.skeleton), facing(pair, INFO.skeleton), atol=1e-4)


def test_in_a_crowd_each_body_has_few_pairs():
    places = np.random.default_rng(0).uniform(0, 5, (100, 3)) * [1, 0, 1]
    pairs = Pairing(1.0).frame({str(i): POSE + place for i, place in enumerate(places)}, 0)
    _, counts = np.unique([members(key) for key in pairs], return_counts=True)
    assert counts.max() == NEAREST and len(pairs) > 50
