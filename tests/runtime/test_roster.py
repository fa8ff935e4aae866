from dataclasses import replace

import numpy as np
import pytest

from tests.runtime.streams import LABELS, changed, detector, found, labels, pushed, take

RECORDING = take().recording
WAVE = take().segments[2]
MIDDLE = int(RECORDING.times.searchsorted((WAVE.start + WAVE.end) / 2))
FRAMES = np.arange(len(RECORDING.times))[:, None]


def without_ids(events):
    return [(start, end, label) for start, end, label, *_ in events]


def test_an_action_counts_once_when_the_id_changes_in_it():
    events = found(replace(RECORDING, body_ids=np.where(FRAMES < MIDDLE, "a", "b")))
    assert without_ids(events) == without_ids(found(RECORDING))
    assert [event[3] for event in events] == ["a", "a", "a", "b"]


def test_a_new_id_after_a_short_loss_is_the_same_body():
    ids = np.where(FRAMES < MIDDLE, "a", np.where(FRAMES < MIDDLE + 6, "", "b"))
    assert labels(replace(RECORDING, body_ids=ids)) == LABELS


@pytest.mark.parametrize("ids", [FRAMES, FRAMES // 3 % 2], ids=["new in every frame", "flickering"])
def test_ids_that_mean_nothing_change_nothing(ids):
    assert without_ids(found(replace(RECORDING, body_ids=ids.astype(str)))) == without_ids(found(RECORDING))


@pytest.mark.parametrize("ids", ["aa", "ab"])
def test_a_body_metres_away_is_another_whatever_its_id(ids):
    def elsewhere(joints):
        joints[MIDDLE:] += (2, 0, 0)
        return joints

    events = found(changed(elsewhere, body_ids=np.where(FRAMES < MIDDLE, *ids)))
    assert not [event for event in events if event[0] < RECORDING.times[MIDDLE] - 0.05 < event[1] - 0.1]
    assert [event[2] for event in events].count("wave") == 2


def test_one_wild_frame_does_not_split_an_action():
    def glitch(joints):
        joints[MIDDLE] += (3, 0, 0)
        return joints

    assert labels(changed(glitch)) == LABELS


def test_two_people_whose_ids_are_swapped_keep_their_actions():
    def with_bystander(joints):
        return np.concatenate([joints, joints[:1].repeat(len(joints), axis=0) + np.float32([1.5, 0, 0])], axis=1)

    events = found(changed(with_bystander, body_ids=np.where(FRAMES < MIDDLE, ["a", "b"], ["b", "a"])))
    assert without_ids(events) == without_ids(found(RECORDING))


def test_an_end_names_the_body_of_its_start():
    events = pushed(detector(), replace(RECORDING, body_ids=FRAMES.astype(str)))
    assert len({(event.id, event.body) for event in events}) == len(LABELS)
