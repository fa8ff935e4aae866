from dataclasses import replace

import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.io.labels.label import Label
from kinecue.takes.actors import with_partners
from tests.runtime.streams import take


def two(start, end, body="", partner=""):
    """a and b are always in view, and c from 5 s on."""
    old = take().recording
    ids = np.where(old.times[:, None] < 5, ["b", "a", ""], ["b", "a", "c"])
    recording = replace(old, joints=old.joints.repeat(3, axis=1), body_ids=ids)
    (label,) = with_partners([Label(start, end, "hug", "line 2", body=body, partner=partner)], recording)
    return label.body, label.partner


def test_a_label_names_its_two_bodies_or_has_the_only_two_in_view():
    assert two(1, 2) == two(1, 2, "b") == ("a", "b")
    assert two(6, 7, "c", "a") == ("a", "c")


@pytest.mark.parametrize(
    ("names", "message"), [((), "has 3 bodies then"), (("a", "a"), "its own partner"), (("a", "d"), "no body 'd'")]
)
def test_a_label_whose_two_bodies_are_unclear_is_refused(names, message):
    with pytest.raises(KinecueError, match=f"line 2: .*{message}"):
        two(6, 7, *names)
