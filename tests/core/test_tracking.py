import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kinecue.core.tracking import Tracker


def poses(places):
    return np.array([[[x, 0], [x, 2]] for x in places], dtype=np.float32)


def test_a_body_keeps_its_id_whatever_the_order_and_a_visitor_takes_a_free_one():
    times, places = [0, 0, 0.1, 0.1, 1, 2, 2], [0, 5, 5.2, 0.2, 0.3, 9, 0.3]
    assert Tracker().assign(np.array(times), poses(places)).tolist() == list("0110010")


@given(st.lists(st.lists(st.integers(0, 8), min_size=1, max_size=3), min_size=2, max_size=12), st.data())
def test_any_chunking_gives_the_same_ids(frames, data):
    times = np.array([0.4 * i for i, frame in enumerate(frames) for _ in frame])
    joints = poses([x for frame in frames for x in frame])
    cut = sum(map(len, frames[: data.draw(st.integers(1, len(frames) - 1))]))
    tracker = Tracker()
    parts = [*tracker.assign(times[:cut], joints[:cut]), *tracker.assign(times[cut:], joints[cut:])]
    assert parts == Tracker().assign(times, joints).tolist()
