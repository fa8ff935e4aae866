import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue import KinecueError, Layout
from kinecue.live.frames import MAX_BODIES, FrameParser, Skeleton

parse = FrameParser(Skeleton(Layout("two", ("head", "hand_left")), 3)).parse
POSE = [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    "joints",
    [
        [None, [4, 5, 6.5]],
        [[float("nan")] * 3, [4, 5, 6.5]],
        [[None] * 3, {"x": 4, "y": 5, "z": 6.5, "visibility": 1}],
        [None, None, None, 4, 5, 6.5],
        {"hand_left": [4, 5, 6.5], "head": None},
        {"HandLeft": [4, 5, 6.5], "tail": [7, 8, 9]},
        {"LEFT_HAND": [4, 5, 6.5]},
    ],
)
def test_every_spelling_of_a_pose_gives_the_same_joints(joints):
    frame = parse(json.dumps({"time": 1, "joints": joints, "extra": True}))
    assert frame.time == 1.0
    np.testing.assert_array_equal(frame.bodies["0"], [[np.nan] * 3, [4, 5, 6.5]])


def test_ids_are_text_and_a_null_body_is_out_of_view():
    assert list(parse(json.dumps({"time": 0, "body": 72057594037928806, "joints": POSE})).bodies) == [
        "72057594037928806"
    ]
    assert list(parse(json.dumps({"time": 0, "bodies": {"Zoë": POSE, "b": None, "c": []}})).bodies) == ["Zoë"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"time": None}, '"time"'),
        ({"time": "1"}, '"time"'),
        ({"time": True}, '"time"'),
        ({"time": float("nan")}, '"time"'),
        ({"time": 10**400}, '"time"'),
        ({"joints": POSE[:1]}, "has 2 joints"),
        ({"joints": [[1, 2], [3, 4, 5, 6]]}, "one shape"),
        ({"joints": [[1, 2], [3, 4]]}, r"\[x, y, z\]"),
        ({"joints": [{"x": 1, "y": 2, "score": 1}] * 2}, r"\[x, y, z\]"),
        ({"joints": [["a", "2", "3"]] * 2}, "number"),
        ({"joints": [[10**400, 2, 3]] * 2}, "numbers"),
        ({"joints": [[[1], [2], [3]]] * 2}, "shape"),
        ({"joints": {"tail": [1, 2, 3]}}, "joint names"),
        ({"joints": "ab"}, "must be a list"),
        ({"body": ["a"]}, "id"),
        ({"body": "a\0"}, "id"),
        ({"body": "\ud800"}, "id"),
        ({"body": "a" * 129}, "id"),
        ({"bodies": {}}, "either"),
    ],
)
def test_a_fault_is_named(fields, message):
    with pytest.raises(KinecueError, match=message):
        parse(json.dumps({"time": 1, "joints": POSE} | fields))


def test_too_many_bodies_are_refused():
    with pytest.raises(KinecueError, match="limit"):
        parse(json.dumps({"time": 1, "bodies": dict.fromkeys(range(MAX_BODIES + 1), POSE)}))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, min_size=2, max_size=3) | st.dictionaries(st.sampled_from(["head", *"xyz"]), inner),
    max_leaves=10,
)


@given(st.sampled_from(["joints", "bodies"]), VALUES)
def test_any_json_is_a_frame_of_the_right_shape_or_refused(key, value):
    with suppress(KinecueError):
        assert all(pose.shape == (2, 3) for pose in parse(json.dumps({"time": 0, key: value})).bodies.values())


def test_names_of_another_layout_are_reported_once(caplog):
    parser = FrameParser(Skeleton(Layout("two", ("head", "hand_left")), 3))
    for names in (["head"], ["head", "hand_left", "tail"], ["head", "nose"], ["head", "ear"]):
        parser.parse(json.dumps({"time": 1, "joints": dict.fromkeys(names, POSE[0])}))
    assert ["'nose'" in message and "lacks 1 " in message for message in caplog.messages] == [True]
