import os

import pytest

from kinecue import KinecueError
from kinecue.takes.discovery import find_recordings


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this account cannot make links")


def test_takes_are_the_recordings_in_natural_order(project, add_take):
    assert project.takes() == []
    for name in ("take10.csv", "take2.csv", "day2/a.csv"):
        add_take(name, labelled=True, seconds=5)
    (project.folder / "subjects.csv").write_text("recording,subject\n")
    assert project.takes() == ["day2/a.csv", "take2.csv", "take10.csv"]


@pytest.mark.parametrize("name", ["../secret.csv", "a/../../secret.csv", "{outside}", "", ".", "a\0.csv", "x" * 9000])
def test_no_name_leads_out_of_the_folder(project, add_take, name):
    outside = add_take("../secret.csv", seconds=1).resolve()
    with pytest.raises(KinecueError, match="no such take"):
        project.take(name.format(outside=outside))


def test_no_link_leads_out_of_the_folder(project, add_take, model):
    outside, take = add_take("../elsewhere/secret.csv", labelled=True, seconds=5), add_take(seconds=1)
    link(project.folder / "linked.csv", outside)
    link(project.folder / "folder", outside.parent)
    link(project.folder / "model.onnx", model)
    link(project.folder / ".trash", outside.parent)
    assert project.takes() == ["take1.csv"]
    assert project.model() is None
    with pytest.raises(KinecueError, match="outside"):
        project.discard(take)
    link(project.folder / "take1.labels.csv", outside.with_suffix(".labels.csv"))
    with pytest.raises(KinecueError, match="outside"):
        project.labels(take)


def test_a_new_take_inherits_no_labels(project):
    (project.folder / "Take7.labels.csv").touch()
    assert project.new_take("take").name == "take8.csv"
    assert project.new_take("demo").name == "demo1.csv"


def test_renaming_takes_the_labels_along(project, add_take):
    take = add_take(labelled=True)
    labels = project.labels(take).read_bytes()
    project.rename(take, "Zoë waves (2)")
    assert sorted(path.name for path in project.folder.iterdir()) == ["Zoë waves (2).csv", "Zoë waves (2).labels.csv"]
    assert (project.folder / "Zoë waves (2).labels.csv").read_bytes() == labels


@pytest.mark.parametrize("stem", ["../x", "a/b", "a\\b", "", ".hidden", "x.labels", "NUL", "subjects", "OTHER", "a\n"])
def test_a_take_is_not_renamed_onto_another_or_out_of_sight(project, add_take, stem):
    take = add_take(seconds=1)
    add_take("other.csv", seconds=1)
    with pytest.raises(KinecueError):
        project.rename(take, stem)
    assert project.takes() == ["other.csv", "take1.csv"]


def test_deleted_takes_are_kept_where_commands_do_not_look(project, add_take):
    kept = add_take("kept.csv", seconds=1)
    for _ in range(2):
        project.discard(add_take(labelled=True))
    assert find_recordings(project.folder) == [kept]
    assert len(list(project.folder.glob(".trash/*/take1.*"))) == 4


def test_the_model_is_the_newest(project):
    for age, name in enumerate(["mine.onnx", "model.onnx"]):
        (project.folder / name).touch()
        os.utime(project.folder / name, (0, 1000 - age))
    assert project.model().name == "mine.onnx"
