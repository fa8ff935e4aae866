import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import kinecue
from kinecue.cli.main import main
from kinecue.io import write_recording
from kinecue.synthetic import perform


@pytest.fixture
def encode(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_recording(perform(0, seconds=6, fps=10).recording, "take.csv")
    return lambda options: CliRunner().invoke(main, f"encode take.csv -o window.png {options}")


def written():
    with Image.open("window.png") as picture:
        return np.array(picture)


def test_the_file_has_a_pixel_for_each_joint_and_frame(encode):
    assert encode("--start 1.5 --window 30 --order none").exit_code == 0
    joints = kinecue.read("take.csv").joints[15:45, 0]
    expected = 255 * (joints - joints.min(axis=(0, 1))) / np.ptp(joints, axis=(0, 1))
    assert np.abs(written() + 0.5 - expected.transpose(1, 0, 2)).max() < 0.501


def test_size_224_is_what_the_network_sees(encode):
    assert encode("--size 224 --resize area").exit_code == 0
    assert written().shape == (224, 224, 3)


def test_the_labelled_picture_keeps_every_colour_and_has_text_beside_it(encode):
    encode("")
    colours = set(map(tuple, written().reshape(-1, 3).tolist()))
    assert encode("--labelled").exit_code == 0
    assert colours < set(map(tuple, written().reshape(-1, 3).tolist()))
    assert written()[:, :60].min() < 60 and written()[-30:].min() < 60


def test_a_recording_shorter_than_the_window_exits_with_status_2(encode, tmp_path):
    result = encode("--window 100")
    assert result.exit_code == 2
    assert "take.csv: it has 60 frames, so it is shorter than the window of 100" in result.stderr
    assert not (tmp_path / "window.png").exists()
