import pytest

from kinecue import KinecueWarning, Segment
from kinecue.core.recording import Take
from kinecue.takes.overlaps import class_groups, trimmed
from tests.runtime.streams import take


def labelled(*rows):
    return Take(take().recording, tuple(sorted(Segment(start, end, *names) for start, end, *names in rows)))


def every(count, start, end, label, body="0"):
    return [(10 * i + start, 10 * i + end, label, body) for i in range(count)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (every(4, 0, 8, "walk") + every(4, 2, 4, "wave") + every(4, 8, 9, "bow"), [["bow", "walk"], ["wave"]]),
        ([(0, 50, "walk", "0"), *every(4, 2, 4, "wave")], [["walk"], ["wave"]]),
        (every(9, 0, 2.3, "walk") + every(9, 2, 4, "wave"), [["walk", "wave"]]),
        ([(0, 90, "walk", "0"), *every(9, 0, 1, "walk")[1:], *every(9, 2, 4, "wave")], [["walk", "wave"]]),
        (every(2, 0, 8, "walk") + every(9, 2, 4, "wave"), [["walk", "wave"]]),
        (every(4, 0, 8, "walk") + every(4, 2, 4, "wave", "1"), [["walk", "wave"]]),
    ],
    ids=["again and again", "one long action", "sloppy boundaries", "a mistyped end", "twice", "another body"],
)
def test_only_classes_that_really_overlap_are_independent(rows, expected):
    assert class_groups([labelled(*rows)]) == expected


def test_within_a_group_shared_time_goes_to_the_later_label():
    with pytest.warns(KinecueWarning, match="'b' overlaps 'a' from 2.00 s; 'c' overlaps 'a' from 5.00 s\\."):
        found = trimmed(labelled((1, 6, "a"), (2, 3, "b"), (5, 8, "c"), (0, 9, "d")), ["abc", "d"])
    assert [(s.label, s.start, s.end) for s in found.segments] == [
        ("d", 0, 9),
        ("a", 1, 2),
        ("b", 2, 3),
        ("a", 3, 5),
        ("c", 5, 8),
    ]
