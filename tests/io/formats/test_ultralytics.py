import numpy as np
import pytest

import kinecue
from kinecue import KinecueError
from kinecue.takes.discovery import find_recordings
from tests.io.samples import join, save

POSE = np.random.default_rng(0).uniform(0.2, 0.4, (17, 2)).round(4) + np.array([0, 0.5])


def line(shift, scored, end=""):
    points = POSE + np.array([shift, 0])
    return f"0 {0.3 + shift} 0.8 0.2 0.2 {join(np.pad(points, ((0, 0), (0, scored)), constant_values=0.1))}{end}"


@pytest.mark.parametrize("scored", [1, 0])
@pytest.mark.parametrize("end", ["", " 0.87", " {}", " 0.87 {}"])
def test_a_folder_is_one_recording_from_the_videos_first_frame(scored, end, tmp_path):
    for frame, order in ((2, (7, 9)), (10, (9, 7))):
        save(tmp_path / f"clip_{frame}.txt", [line(0.5 * (body == 9), scored, end.format(body)) for body in order])
    read = kinecue.read(tmp_path, fps=30)
    assert (len(read.times), read.layout.name) == (10, "coco-17")
    assert read.bodies == (["7", "9"] if "{}" in end else ["0", "1"])
    np.testing.assert_allclose(read.joints[[1, 9], 0], [POSE, POSE], atol=1e-6)
    assert np.isnan(read.joints[[0, 5]]).all()


def test_a_damaged_line_is_named(tmp_path):
    save(tmp_path / "clip_1.txt", [line(0, 1), line(0.5, 1)])
    save(tmp_path / "clip_2.txt", [line(0, 1)[:60]])
    with pytest.raises(KinecueError, match=r"clip_2\.txt, line 1"):
        kinecue.read(tmp_path, fps=30)


def test_numbered_tables_stay_recordings_of_their_own(tmp_path):
    takes = [save(tmp_path / f"take{n}.txt", [f"{i * n} {join(POSE)}" for i in range(40)]) for n in (0, 1)]
    assert find_recordings(tmp_path) == takes
