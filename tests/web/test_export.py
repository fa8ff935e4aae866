import json

import pytest

from kinecue.runtime.model_file import read_info
from kinecue.web.export import LIBRARIES
from tests.cli.commands import refusal, run
from tests.runtime.streams import FORMAT_1
from tests.web.node import MODULES


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_exported_model_is_still_a_model_and_exports_to_the_same(model, tmp_path):
    assert "cannot use the camera" in run("export", model, "-o", tmp_path / "a").stderr
    assert read_info(tmp_path / "a" / "model.onnx") == read_info(model)
    run("export", tmp_path / "a" / "model.onnx", "-o", tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize("name", ["index.html", "package.json", "model.onnx"])
def test_a_folder_with_the_user_s_file_of_the_same_name_is_untouched(name, model, save, tmp_path):
    save("mine", name)
    assert name in refusal("export", model, "-o", tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_second_export_replaces_the_model_and_keeps_an_edited_page(model, save, tmp_path):
    run("export", model, "-o", tmp_path)
    save("mine", "page.js")
    assert "kept page.js" in run("export", FORMAT_1, "-o", tmp_path).stderr
    assert read_info(tmp_path / "model.onnx") == read_info(FORMAT_1)
    assert (tmp_path / "page.js").read_text() == "mine"
    save("mine", "kinecue.js")
    assert "kinecue.js" in refusal("export", model, "-o", tmp_path)


def test_what_cannot_be_exported_is_refused(model, save, tmp_path):
    toy = pytest.importorskip("tests.models.vgg16.toy")
    toy.save_model(tmp_path / "vgg.onnx", ("up", "down"))
    assert "does not run in a web page" in refusal("export", tmp_path / "vgg.onnx", "-o", tmp_path / "out")
    assert "not a model" in refusal("export", save("text"), "-o", tmp_path / "out")
    assert "Give -o a folder" in refusal("export", model, "-o", save("text"))
    assert not (tmp_path / "out").exists()


def test_the_tests_use_the_libraries_that_an_export_names():
    assert LIBRARIES.items() <= json.loads((MODULES.parent / "package.json").read_bytes())["devDependencies"].items()
