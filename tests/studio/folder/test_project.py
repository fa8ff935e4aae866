import os

import pytest

from kinecue import KinecueError
from kinecue.studio.folder import models
from kinecue.studio.folder.renaming import discard_take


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
    assert models.current(project) is None
    with pytest.raises(KinecueError, match="outside"):
        discard_take(project, take)
    link(project.folder / "take1.labels.csv", outside.with_suffix(".labels.csv"))
    with pytest.raises(KinecueError, match="outside"):
        project.labels(take)


def test_a_new_take_inherits_no_labels(project):
    (project.folder / "Take7.labels.csv").touch()
    assert project.new_take("take").name == "take8.csv"
    assert project.new_take("demo").name == "demo1.csv"


def test_the_model_is_the_newest(project):
    for age, name in enumerate(["mine.onnx", "model.onnx"]):
        (project.folder / name).touch()
        os.utime(project.folder / name, (0, 1000 - age))
    assert models.current(project).path.name == "mine.onnx"


def test_a_take_is_not_mistaken_for_another_that_has_got_its_name(project, add_take):
    known = project.reference(add_take())
    add_take(seed=2)
    with pytest.raises(KinecueError, match="no such take"):
        project.take(known["name"], known["id"])
    assert add_take("copy.csv") == project.take("copy.csv", known["id"])
