from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinecue import KinecueError, Segment
from kinecue.io import write_elan
from kinecue.studio.folder import labels
from kinecue.takes.discovery import load_takes

WAVE, JUMP, CLAP = Segment(1, 2, "wave"), Segment(3, 4.5, "jump"), Segment(6, 7, "clap")


@pytest.fixture
def take(add_take):
    return add_take(seconds=0.1)


def test_labels_are_saved_in_the_format_that_commands_read(project, take):
    labels.change(project, take, add=[JUMP, WAVE])
    assert project.labels(take).read_text() == "label,start,end\nwave,1.0,2.0\njump,3.0,4.5\n"
    assert labels.counts(project, take) == {"wave": 1, "jump": 1}


def test_a_change_keeps_what_another_program_added(project, take):
    labels.change(project, take, add=[WAVE])
    with project.labels(take).open("a") as file:
        file.write("clap,6,7\n")
    assert labels.change(project, take, add=[JUMP], remove=[WAVE]) == (JUMP, CLAP)


def test_two_edits_of_one_label_both_survive(project, take):
    labels.change(project, take, add=[WAVE])
    labels.change(project, take, add=[Segment(1, 2.5, "wave")], remove=[WAVE])
    assert len(labels.change(project, take, add=[Segment(0.5, 2, "wave")], remove=[WAVE])) == 2


def test_a_change_that_is_sent_twice_counts_once(project, take):
    for _ in range(2):
        saved = labels.change(project, take, add=[WAVE])
    assert saved == (WAVE,)


def test_simultaneous_changes_lose_nothing(project, take):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda i: labels.change(project, take, add=[Segment(i, i + 1, "wave")]), range(24)))
    assert len(labels.load(project, take)) == 24


def test_a_damaged_file_is_left_alone(project, take):
    project.labels(take).write_text(damaged := "label,start,end\nwave,1,2\njump,9,3\n")
    with pytest.raises(KinecueError, match="line 3"):
        labels.change(project, take, add=[CLAP])
    assert project.labels(take).read_text() == damaged


def test_a_file_with_more_than_labels_is_copied_before_it_is_rewritten(project, take):
    project.labels(take).write_text(original := "label,start,end,note\nwave,1,2,left arm hurt\n")
    labels.change(project, take, add=[JUMP])
    labels.change(project, take, add=[CLAP])
    assert [path.read_text() for path in project.folder.glob(".trash/*/*")] == [original]


def test_removing_the_last_label_does_not_make_the_take_background(project, take):
    labels.change(project, take, add=[WAVE])
    assert labels.change(project, take, remove=[WAVE]) is None
    assert labels.change(project, take, background=True) == ()


def test_a_label_keeps_its_body(project, take):
    assert labels.change(project, take, add=[Segment(1, 2, "wave", "0")]) == (Segment(1, 2, "wave", "0"),)


@given(st.text(st.sampled_from("ab=+-@'\",;<>&é手 1"), min_size=1, max_size=8).filter(str.strip), st.floats(0, 1e5))
def test_whatever_is_added_can_be_removed(project, take, name, start):
    label = labels.from_page({"label": " ".join(name.split()), "start": start, "end": start + 1})
    assert labels.change(project, take, add=[label]) == (label,)
    assert labels.change(project, take, remove=[label]) is None


@pytest.mark.parametrize("name", ["", "  ", "Background", "x" * 101, "a\0", "\ud800"])
def test_names_that_would_not_come_back_are_refused(project, take, name):
    with pytest.raises(KinecueError):
        labels.change(project, take, add=[Segment(1, 2, name)])


def test_removing_the_last_label_does_not_bring_another_program_s_back(project, add_take):
    write_elan([WAVE], (take := add_take()).with_suffix(".eaf"))
    project.takes()
    labels.change(project, take, add=[JUMP], remove=labels.load(project, take))
    assert labels.change(project, take, remove=[JUMP]) == ()


@pytest.mark.parametrize(
    "stated", ['label-unit = "ms"', '[files."take1.csv"]\nlabel-unit = "ms"', 'label-unit = "ms"\nlabels = "all.csv"']
)
def test_what_was_stated_of_the_earlier_labels_does_not_misread_the_saved_ones(project, add_take, stated):
    take = add_take()
    (project.folder / ("all.csv" if "all" in stated else "take1.labels.csv")).write_text(
        "label,start,end\nwave,1000,2000\n"
    )
    (project.folder / "kinecue.toml").write_text(stated)
    project.takes()
    labels.change(project, take, add=[JUMP])
    assert [(each.start, each.end) for each in load_takes(take)[0].segments] == [(1, 2), (3, 4.5)]
