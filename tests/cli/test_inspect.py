import json

import pytest
from click.testing import CliRunner
from PIL import Image

from kinecue.cli.main import main
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *map(str, arguments)])


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path, take = tmp_path_factory.mktemp("takes") / "a.csv", perform(0, script=[("wave", 1.0)], seconds=5)
    write_recording(take.recording, path)
    write_labels(take.segments, path.with_suffix(".labels.csv"))
    return path


def test_json_has_what_was_read_and_inferred(take):
    facts = json.loads(inspect(take, "--json").stdout)
    expected = {
        "format": "kinecue",
        "layout": "kinect-v2",
        "frames": 150,
        "dims": 3,
        "bodies": 1,
        "units": "m",
        "up": "+y",
    }
    assert {key: facts[key] for key in expected} == expected
    assert (facts["fps"], facts["classes"]) == (pytest.approx(30, rel=0.02), {"wave": 1})
    assert facts["first_pose"]["spine_base"] == [
        float(cell) for cell in take.read_text().splitlines()[1].split(",")[1:4]
    ]


def test_text_describes_a_recording_its_labels_and_its_folder(take):
    for path in (take, take.with_suffix(".labels.csv"), take.parent):
        assert "wave (1)" in inspect(path).stdout


def test_what_is_unknown_is_said_with_its_option(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([[[i, j] for j in range(1, 18)] for i in range(3)]))
    result = inspect(tmp_path / "a.json")
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("unknown", "--fps", "--layout coco-17, h36m"))


def test_a_terminal_is_not_given_a_labels_control_characters(tmp_path):
    (tmp_path / "a.labels.csv").write_text("label,start,end\n\x1b[2Jwave,1,2\n")
    assert r"\x1b[2Jwave" in inspect(tmp_path / "a.labels.csv").stdout


def test_the_picture_has_both_sides(take, tmp_path):
    assert inspect(take, "--picture", tmp_path / "pose.png").exit_code == 0
    with Image.open(tmp_path / "pose.png") as image:
        assert {(0, 0x72, 0xB2), (0xD5, 0x5E, 0)} <= {colour for _, colour in image.getcolors(2**16)}


def test_a_missing_file_is_one_message(tmp_path):
    result = inspect(tmp_path / "no.csv")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


def test_the_picture_does_not_replace_a_recording(take):
    before = take.read_bytes()
    assert (inspect(take, "--picture", take).exit_code, take.read_bytes()) == (2, before)


def test_a_model_is_described(model):
    facts = json.loads(inspect(model, "--json").stdout)
    assert (facts["format"], facts["layout"], len(facts["joints"])) == ("model", "kinect-v2", 25)
    assert "wave" in facts["classes"]
    assert "wave" in inspect(model).stdout
