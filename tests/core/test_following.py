import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue.core.following import Follower, HandNamer

SHAPE = np.array([[0.0, 0.0], [0.6, 0.0], [0.0, 0.8], [0.6, 0.8]])
"""Its diagonal is 1."""
LEFT, RIGHT = -1, 1


def names(frames, **settings):
    """`frames` has a list of `(x, side)` for each thirtieth of a second."""
    namer = HandNamer(**settings)
    return [
        [trail.name for trail in namer.follow(i / 30, [SHAPE + x for x, _ in hands], [side for _, side in hands])]
        for i, hands in enumerate(frames)
    ]


@pytest.mark.parametrize("hidden", [0, 0.3, 0.6])
def test_two_who_cross_keep_their_trails_although_one_is_hidden(hidden):
    follower, random, seen = Follower(), np.random.default_rng(0), {1: set(), -1: set()}
    for time in np.arange(-2, 2, 1 / 30):
        ways = [way for way in random.permutation([1, -1]) if way == 1 or abs(time) >= hidden]
        poses = [SHAPE + np.array([0.6 * way * time, 0.02 * way]) + random.normal(0, 0.005, (4, 2)) for way in ways]
        for way, trail in zip(ways, follower.follow(time, poses), strict=True):
            trail.name = "named"
            seen[way].add(trail)
    assert len(seen[1]) == len(seen[-1]) == 1 and seen[1] != seen[-1]


def test_a_side_that_flickers_changes_no_name():
    sides = [RIGHT, LEFT, LEFT] + [RIGHT] * 6 + [LEFT] * 4 + [RIGHT]
    assert names([[(0, side)] for side in sides]) == [["right"]] * len(sides)


def test_a_wrong_first_guess_is_overruled_or_awaited():
    frames = [[(0, RIGHT)]] + [[(0, LEFT)]] * 5
    assert names(frames) == [["right"]] * 4 + [["left"]] * 2
    assert names(frames, doubt=1) == [[""]] * 3 + [["left"]] * 3


def test_two_hands_that_are_both_called_left_for_a_moment_keep_their_names():
    frames = [[(0, LEFT), (3, RIGHT)], [(3, LEFT), (0, LEFT)], [(0, LEFT), (3, RIGHT)]]
    assert names(frames) == [["left", "right"], ["right", "left"], ["left", "right"]]


def test_a_hand_that_returns_elsewhere_keeps_its_name_and_the_other_hand_does_not_take_it():
    assert names([[(0, RIGHT)], [(5, RIGHT)], *[[]] * 10, [(5, LEFT)]])[::12] == [["right"], ["left"]]
    assert names([[(0, RIGHT)], [(5, RIGHT)]]) == [["right"]] * 2


def test_further_hands_are_numbered_and_keep_their_numbers_while_hidden():
    frames = [[(0, RIGHT), (5, RIGHT)], *[[]] * 15, [(5, RIGHT)]]
    assert names(frames, people=2)[::16] == [["right", "right2"], ["right2"]]


@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([-1, -0.4, 0, 1])), max_size=4), max_size=40))
def test_no_two_hands_of_a_frame_share_a_name(frames):
    for found in names(frames):
        named = list(filter(None, found))
        assert len(named) == len(set(named))
