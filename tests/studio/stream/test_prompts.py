import pytest

from kinecue import KinecueError
from kinecue.studio.stream.prompts import Plan

FIELDS = {"countdown": 3, "gestures": ["wave", "jump"], "repeats": 2, "seconds": 2, "rest": 2, "free": 10}


def test_a_prompted_take_goes_through_its_phases():
    plan = Plan.from_page(FIELDS)
    shown = (plan.at(tenths / 10) for tenths in range(-30, int(plan.duration * 10)))
    steps = list(dict.fromkeys((each["phase"], each["gesture"], each["done"]) for each in shown))
    prompted = [(phase, name, i) for i, name in enumerate(["wave", "jump"] * 2) for phase in ("rest", "gesture")]
    assert steps == [("countdown", "wave", 0), *prompted, ("rest", None, 4), ("free", None, 4)]


def test_a_take_without_prompts_has_no_end():
    plan = Plan.from_page({"countdown": 0, "gestures": []})
    assert plan.at(1e6) == {"phase": "open"}
    assert plan.duration > 1e6


@pytest.mark.parametrize(
    "change",
    [
        {"countdown": None},
        {"seconds": "2"},
        {"rest": float("nan")},
        {"gestures": "wave"},
        {"gestures": list(map(str, range(999)))},
    ],
)
def test_a_bad_plan_is_refused(change):
    with pytest.raises(KinecueError):
        Plan.from_page(FIELDS | change)


def test_the_demo_performer_says_what_it_cannot_do():
    with pytest.raises(KinecueError, match=r"cannot do 'moonwalk'.*webcam"):
        Plan.from_page(FIELDS | {"gestures": ["moonwalk"]}).acted(1)


def test_a_prompt_is_spelled_as_the_project_spells_it():
    plan = Plan.from_page(FIELDS | {"gestures": ["Wave ", "WAVE", "Bow"], "repeats": 1}, known=["wave"])
    assert [prompt.label for prompt in plan.prompts] == ["wave", "Bow"]
