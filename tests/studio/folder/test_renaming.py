import pytest

from kinecue import KinecueError
from kinecue.studio.folder.renaming import discard_take, rename_gesture, rename_take
from kinecue.takes.discovery import find_recordings, load_takes


def test_renaming_takes_the_labels_along(project, add_take):
    take = add_take(labelled=True)
    labels = project.labels(take).read_bytes()
    rename_take(project, take, "Zoë waves (2)")
    assert sorted(path.name for path in project.folder.iterdir()) == ["Zoë waves (2).csv", "Zoë waves (2).labels.csv"]
    assert (project.folder / "Zoë waves (2).labels.csv").read_bytes() == labels


@pytest.mark.parametrize("stem", ["../x", "a/b", "a\\b", "", ".hidden", "x.labels", "NUL", "subjects", "OTHER", "a\n"])
def test_a_take_is_not_renamed_onto_another_or_out_of_sight(project, add_take, stem):
    take = add_take(seconds=1)
    add_take("other.csv", seconds=1)
    with pytest.raises(KinecueError):
        rename_take(project, take, stem)
    assert project.takes() == ["other.csv", "take1.csv"]


def test_deleted_takes_are_kept_where_commands_do_not_look(project, add_take):
    kept = add_take("kept.csv", seconds=1)
    for _ in range(2):
        discard_take(project, add_take(labelled=True))
    assert find_recordings(project.folder) == [kept]
    assert len(list(project.folder.glob(".trash/*/take1.*"))) == 4


def test_a_take_keeps_its_labels_from_a_file_that_many_share(project, add_take):
    take, _ = add_take("a.csv"), add_take("b.csv", seed=2)
    (project.folder / "all.csv").write_text("recording,label,start,end\na,wave,1,2\nb,jump,3,4\n")
    rename_take(project, take, "c")
    assert [each.segments[0].label for each in load_takes(project.folder)] == ["jump", "wave"]


def test_a_take_is_not_renamed_out_of_its_subject(project, add_take):
    take = add_take(labelled=True)
    (project.folder / "subjects.csv").write_text("recording,subject\ntake1,p1\nlisted,p1\n")
    with pytest.raises(KinecueError, match=r"subjects\.csv"):
        rename_take(project, take, "unlisted")
    rename_take(project, take, "listed")
    assert load_takes(project.folder)[0].subject == "p1"


def test_a_damaged_labels_file_leaves_no_gesture_half_renamed(project, add_take):
    good = project.labels(add_take("a.csv", labelled=True, script=[("wave", 1)], seconds=5))
    project.labels(add_take("b.csv")).write_text("label,start,end\nwave,9,8\n")
    with pytest.raises(KinecueError, match="line 2"):
        rename_gesture(project, "wave", "hello")
    assert "wave" in good.read_text()
