"""Every expected value here is worked out in the comments, or by a slow and plain method."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue import Segment
from kinecue.evaluation.matching import match
from kinecue.evaluation.outcome import Outcome
from kinecue.evaluation.result import Evaluation

LABELS = ("background", "a", "b")


def outcome(truths, detections, seconds=60.0, name="take"):
    none = np.zeros((3, 3), dtype=int)
    return Outcome(name, seconds, LABELS, none, none, tuple(sorted(truths)), tuple(detections))


def figures(*outcomes):
    return Evaluation("model", outcomes).to_dict()


def test_a_worked_example_gives_every_event_metric():
    truths = [Segment(0, 10, "a"), Segment(20, 30, "a"), Segment(40, 44, "b"), Segment(50, 54, "b")]
    detections = [
        Segment(1, 10, "a", "", 0.9, 2, 10.5),  # IoU 9/10
        Segment(24.5, 30, "a", "", 0.6, 25, 31.5),  # IoU 5.5/10
        Segment(32, 34, "a", "", 0.7, 33, 35),  # on nothing
        Segment(40, 41, "b", "", 0.8, 41, 42),  # IoU 1/4
        Segment(50, 54, "a", "", 0.5, 51, 55),  # the wrong class
    ]
    got = figures(outcome(truths, detections, seconds=120))
    # F1 is twice the matches over 4 truths and 5 detections.
    assert got["event_f1"] == pytest.approx({"0.1": 6 / 9, "0.3": 4 / 9, "0.5": 4 / 9, "0.6": 2 / 9, "0.7": 2 / 9})
    # One match at 0.6, three misses and four false events.
    assert got["start_score"] == pytest.approx(math.exp(-1 / 10) / 8)
    assert got["end_score"] == pytest.approx(1 / 8)
    # Class a by confidence: hit, false, hit, false, so (1 + 2/3) / 2. Class b has one of two at 0.1, none at 0.5.
    assert got["map"]["0.5"] == pytest.approx((5 / 6 + 0) / 2)
    assert got["map"]["0.1"] == pytest.approx((5 / 6 + 1 / 2) / 2)
    assert (got["detection_rate"], got["false_rate"]) == (2 / 4, 3 / 4)
    assert got["false_events_per_minute"] == 2 / 2
    assert got["delay"] == pytest.approx({"median": 3.5, "p90": 2 + 0.9 * 3})
    assert got["end_delay"] == pytest.approx({"median": 1.0, "p90": 0.5 + 0.9})
    a, b = got["per_class"]["a"], got["per_class"]["b"]
    assert (a["found"], a["missed"], a["false"], a["precision"], a["recall"]) == (2, 0, 2, 0.5, 1)
    assert (a["event_f1"]["0.5"], b["event_f1"]["0.5"], b["event_f1"]["0.1"]) == pytest.approx((2 / 3, 0, 2 / 3))
    assert [(m["kind"], m["start"], m["cause"]) for m in got["mistakes"]] == [
        ("false event", 32, "nothing labelled"),
        ("miss", 40, "detected as 40.00 to 41.00 s (IoU 0.25)"),
        ("false event", 40, "labelled as 40.00 to 44.00 s (IoU 0.25)"),
        ("miss", 50, "taken for a"),
        ("false event", 50, "during b"),
    ]


def test_an_action_that_is_detected_twice_has_one_false_event():
    got = figures(outcome([Segment(0, 10, "a")], [Segment(0, 6, "a"), Segment(6, 10, "a")]))
    assert got["false_events_per_minute"] == 1
    assert got["event_f1"]["0.3"] == pytest.approx(2 / 3)


def test_one_detection_over_two_actions_finds_only_one():
    got = figures(outcome([Segment(0, 2, "a"), Segment(2, 4, "a")], [Segment(0, 4, "a")]))
    assert (got["detection_rate"], got["false_rate"], got["map"]["0.5"]) == (0.5, 0, 0.5)


def test_an_iou_of_exactly_the_threshold_matches_but_covering_exactly_half_is_no_hit():
    got = figures(outcome([Segment(0.1, 0.7, "a")], [Segment(0.4, 0.7, "a")]))
    assert (got["event_f1"]["0.5"], got["map"]["0.5"], got["detection_rate"]) == (1, 1, 0)


@pytest.mark.parametrize("detection", [Segment(0.3, 1, "a", "x"), Segment(0, 0.3, "a", "y")])
def test_a_detection_that_only_touches_or_is_of_another_body_is_false(detection):
    assert figures(outcome([Segment(0, 0.1 + 0.2, "a", "x")], [detection]))["false_events_per_minute"] == 1


def test_counts_are_pooled_before_dividing_and_takes_never_match_each_other():
    three = [Segment(i, i + 1, "a") for i in range(3)]
    got = figures(outcome(three, three, 30), outcome(three[:1], [], 30), outcome([], three[:1], 60))
    assert got["event_f1"]["0.5"] == 6 / 8
    assert got["false_events_per_minute"] == 0.5


def test_average_precision_is_interpolated():
    # False, hit, hit: the precisions 1/2 and 2/3 both count as 2/3.
    truths = [Segment(0, 1, "a"), Segment(2, 3, "a")]
    detections = [Segment(5, 6, "a", "", 0.9), Segment(0, 1, "a", "", 0.8), Segment(2, 3, "a", "", 0.7)]
    assert figures(outcome(truths, detections))["map"]["0.5"] == pytest.approx(2 / 3)


def test_figures_that_nothing_defines_are_null_and_never_nan():
    got = json.loads(json.dumps(figures(outcome([], [])), allow_nan=False))
    assert got["event_f1"]["0.5"] is got["map"]["0.5"] is got["delay"]["median"] is got["action_accuracy"] is None
    assert got["false_events_per_minute"] == 0


def test_frames_are_pooled_by_class_name_where_takes_have_different_classes():
    first = replace(outcome([], []), confusion=np.diag([6, 2, 0]))
    second = replace(first, labels=("background", "c", "a"), confusion=np.array([[0, 0, 0], [0, 0, 1], [0, 0, 1]]))
    got = figures(first, second)
    assert got["confusion"]["labels"] == (*LABELS, "c")
    assert got["confusion"]["frames"] == [[6, 0, 0, 0], [0, 3, 0, 0], [0, 0, 0, 0], [0, 1, 0, 0]]
    assert got["frame_accuracy"] == 0.9


@st.composite
def timelines(draw):
    segments = []
    for body in "xy":
        clock = 0
        for gap, length, label in draw(
            st.lists(st.tuples(st.integers(0, 3), st.integers(1, 6), st.sampled_from("ab")))
        ):
            segments.append(Segment(clock + gap, clock := clock + gap + length, label, body))
    return sorted(segments)


@given(timelines(), timelines())
def test_matches_equal_those_of_comparing_every_pair_as_sets_of_seconds(truths, detections):
    def cells(segment):
        return {(segment.body, segment.label, second) for second in range(segment.start, segment.end)}

    # Above an IoU of one half, no segment can have two partners.
    expected = {
        j: i
        for i, true in enumerate(map(cells, truths))
        for j, found in enumerate(map(cells, detections))
        if 5 * len(true & found) >= 3 * len(true | found)
    }
    assert match(truths, detections, 0.6) == expected
