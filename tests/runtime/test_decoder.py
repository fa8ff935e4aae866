from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinecue import KinecueError
from kinecue.runtime.decoder import Decoder, DecoderSettings, Rules, new_decoder, sensitivity_shifts

# Two classes of 2 s at 10 ticks a second: 3 certain ticks fire a start, and 4 certainly absent ones an end.
SETTINGS = DecoderSettings((2.0, 2.0), membership=0.5, min_duration=0.15, max_gap=0.2)
SCORES = {".": [1, 0, 0], "a": [0, 1, 0], "b": [0, 0, 1], "?": [0.45, 0.55, 0]}


def decoded(rows, delay=0, shifts=()):
    decoder = Decoder(Rules(SETTINGS, 10, delay, shifts))
    marks = decoder.feed(rows) + decoder.close()
    return [(end.column, end.start, end.end, start.fired) for start, end in zip(marks[::2], marks[1::2], strict=True)]


def spelled(text):
    return [(SCORES[char], None, None) for char in text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("...aaaaaa.......", [(1, 3, 9, 5)]),
        ("...aa...........", []),
        ("...aaaa..aaaa...", [(1, 3, 13, 5)]),
        ("aaaa......aaaa", [(1, 0, 4, 2), (1, 10, 14, 12)]),
        (".aaaaabbbbbbbbb.", [(1, 1, 6, 3), (2, 6, 15, 11)]),
    ],
    ids=["one action", "a flicker", "a short dip", "a long pause", "another class at once"],
)
def test_scores_become_segments(text, expected):
    assert decoded(spelled(text)) == expected


def test_progress_that_starts_again_is_a_new_repetition():
    progress = [*np.linspace(0.05, 0.95, 10).tolist()] * 2
    assert [event[1:3] for event in decoded([([0, 1, 0], None, [value]) for value in progress])] == [(0, 10), (10, 20)]


def test_the_early_scores_fire_the_start_and_the_late_ones_place_it():
    late, early = spelled("....." + "....aaaaaaaa......"), spelled("......aaaaaa......" + ".....")
    assert decoded([(a[0], b[0], [0.5]) for a, b in zip(late, early, strict=True)], delay=5) == [(1, 4, 12, 8)]


def test_sensitivity_finds_a_doubtful_action_of_its_class_only():
    rows = spelled("..." + "?" * 20 + "......")
    assert decoded(rows) == decoded(rows, shifts=sensitivity_shifts({"b": 1}, "ab")) == []
    assert [event[:3] for event in decoded(rows, shifts=sensitivity_shifts({"a": 1}, "ab"))] == [(1, 3, 23)]
    with pytest.raises(KinecueError, match="no class 'c'"):
        sensitivity_shifts({"c": 1}, ["a", "b"])


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.integers(0, 6), st.integers(1, 9), st.floats(-2.5, 2.5))
def test_any_scores_give_paired_ordered_events(seed, delay, hold, shift):
    rng, ticks = np.random.default_rng(seed), 60
    late, early = (rng.dirichlet([0.2] * 3, ticks + delay).repeat(hold, axis=0)[: ticks + delay] for _ in range(2))
    rows = list(zip(late.tolist(), early.tolist(), rng.random((ticks + delay, 2)).tolist(), strict=True))
    # The rows after a stream's end have no early scores.
    events = decoded(rows[:ticks] + [(row, None, progress) for row, _, progress in rows[ticks:]], delay, [shift, 0])
    assert all(0 <= start < end <= ticks for _, start, end, _ in events)
    assert all(before[2] <= after[1] for before, after in pairwise(events))


def test_classes_of_different_groups_are_decoded_independently():
    a, b = np.zeros((2, 30))
    a[2:26], b[8:14], b[20:] = 1, 1, 1
    rows = [([(1 - x) * (1 - y), x, y], None, None) for x, y in zip(a, b, strict=True)]
    decoder = new_decoder(Rules(SETTINGS, 10, 0), [[1], [2]])
    ends = [mark[1:4] for mark in decoder.feed(rows) + decoder.close() if mark.type == "end"]
    assert ends == [(2, 8, 14), (1, 2, 26), (2, 20, 30)]


def test_a_pause_after_a_repetition_is_not_the_next_one():
    progress = [*np.linspace(0.05, 0.95, 10), *[0.05] * 10]
    decoder = Decoder(Rules(replace(SETTINGS, begun=0.2), 10, 0))
    paused = decoder.feed([([0, 1, 0], None, [value, value]) for value in progress])
    assert [mark.type for mark in paused] == ["start", "end"]
    assert [mark.type for mark in decoder.feed([([0, 1, 0], None, [0.1, 0.3])])] == ["start"]


def test_progress_is_that_of_the_present_tick_and_is_kept_once_the_action_is_over():
    rows = [(SCORES["a"], SCORES[now], [0.5, value]) for now, value in zip("aaaaaa..", np.arange(8) / 10, strict=True)]
    marks = Decoder(Rules(SETTINGS, 10, 2), marks_progress=True).feed(rows)
    assert [(mark.fired, mark.value) for mark in marks[1:]] == [(3, 0.3), (4, 0.4), (5, 0.5), (6, 0.5), (7, 0.5)]


def test_progress_stands_still_in_a_wobble_and_is_silent_as_it_falls_back():
    rows = [(SCORES["a"], SCORES["a"], [0.5, value]) for value in (0, 0, 0, 0.5, 0.4, 0.45, 0.9, 0.5, 0.1, 0.05, 0.2)]
    marks = Decoder(Rules(SETTINGS, 10, 0), marks_progress=True).feed(rows)
    assert [mark.value for mark in marks[1:]] == [0.5, 0.5, 0.5, 0.9, 0.05, 0.2]
