import pickle

import numpy as np
import pytest

import kinecue
from kinecue import KinecueError, KinecueWarning
from kinecue.takes.discovery import find_recordings
from tests.io import tool_samples

h5py = pytest.importorskip("h5py")
NODES, HERE, THERE = ["snout", "tail"], [[10, 20], [30, 40]], [[510, 520], [530, 540]]


@pytest.mark.parametrize("write", [tool_samples.sleap_analysis, tool_samples.sleap_project])
def test_sleap_gives_the_poses_that_were_written(write, recording, tmp_path):
    read = kinecue.read(write(recording, tmp_path), fps=30)
    assert read.layout.joints == recording.layout.joints
    np.testing.assert_array_equal(read.joints, recording.joints[..., :2])


def test_deeplabcuts_individuals_are_bodies_and_the_arena_is_left_out(tmp_path):
    parts = [(animal, node) for animal in ("left", "right") for node in NODES] + [("single", "corner")]
    names = [("DLC", *part, axis) for part in parts for axis in ("x", "y", "likelihood")]
    values = np.hstack([[*HERE, *THERE, [5, 6]], [[0.9], [0.1], [0.9], [0.9], [1]]]).reshape(1, -1)
    read = kinecue.read(tool_samples.pandas_table(tmp_path / "take.h5", names, values), min_confidence=0.5)
    assert (read.bodies, read.layout.joints) == (["left", "right"], tuple(NODES))
    np.testing.assert_array_equal(read.joints[0], [[HERE[0], [np.nan] * 2], THERE])


def test_deeplabcuts_csv_keeps_names_that_look_like_units_or_angles(save):
    header = "scorer,DLC\nindividuals,m1,,,,m2,,,\nbodyparts,angle,,x_tail,,angle,,x_tail,\ncoords" + ",x,y" * 4
    read = kinecue.read(save(f"{header}\n0,10,20,30,40,510,520,530,540\n"))
    assert (read.bodies, read.layout.joints) == (["m1", "m2"], ("angle", "x_tail"))
    np.testing.assert_array_equal(read.joints[0], [HERE, THERE])


def test_deeplabcuts_fixed_form_is_read(tmp_path):
    with h5py.File(tmp_path / "take.h5", "w") as file:
        group = file.create_group("tracks")
        group.attrs.update(pandas_type=np.bytes_("frame"), nblocks=1, block0_items_nlevels=3)
        levels = ((["DLC"], [0] * 4), (["snout", "tail"], [1, 1, 0, 0]), (["x", "y"], [0, 1, 0, 1]))
        for i, (words, codes) in enumerate(levels):
            group[f"block0_items_level{i}"], group[f"block0_items_label{i}"] = np.bytes_(words), codes
        group["axis1"], group["block0_values"] = [0, 1], [np.ravel(HERE), np.ravel(THERE)]
    read = kinecue.read(tmp_path / "take.h5", fps=30)
    assert read.layout.joints == ("tail", "snout")
    np.testing.assert_array_equal(read.joints[:, 0], [HERE, THERE])


def test_nothing_in_a_pickled_name_is_run(tmp_path):
    class Call:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    path = tool_samples.pandas_table(tmp_path / "take.h5", "xy", [[1, 2]], pickle.dumps([Call()], 0))
    with pytest.raises(KinecueError, match="nothing in a file is run"):
        kinecue.read(path)
    assert not (tmp_path / "ran").exists()


def test_a_correction_replaces_its_prediction_and_an_empty_frame_stays(tmp_path):
    frames = [[(0, True, THERE), (0, False, HERE), (1, True, THERE)], [], [(1, True, [[np.nan] * 2, THERE[1]])]]
    read = kinecue.read(tool_samples.slp(tmp_path / "take.slp", NODES, frames, ["ann", "bo"]), fps=30)
    assert read.body_ids.tolist() == [["ann", "bo"], ["", ""], ["", "bo"]]
    np.testing.assert_array_equal(read.joints[0], [HERE, THERE])
    assert np.isnan(read.joints[2, 1, 0]).all()


def test_untracked_animals_are_followed_by_position(tmp_path):
    frames = [[(-1, True, HERE), (-1, True, THERE)], [(-1, True, THERE), (-1, True, HERE)]]
    read = kinecue.read(tool_samples.slp(tmp_path / "take.slp", NODES, frames), fps=30)
    np.testing.assert_array_equal(read.joints, [[HERE, THERE]] * 2)


def test_the_axes_of_an_analysis_file_are_those_that_it_states(tmp_path):
    with h5py.File(tmp_path / "take.h5", "w") as file:
        file["tracks"], file["node_names"], file["track_names"] = [[HERE, THERE]] * 2, NODES, ["ann", "bo"]
        file["tracks"].attrs["dims"] = '["frame", "track", "node", "xy"]'
        file.attrs["video_backend_metadata"] = '{"fps": 25}'
    read = kinecue.read(tmp_path / "take.h5")
    assert read.fps == pytest.approx(25)
    np.testing.assert_array_equal(read.joints, [[HERE, THERE]] * 2)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda file: file.create_dataset("tracks", (1, 2, 2, 10**9), "f8", chunks=True), "past the limit"),
        (lambda file: file.update(tracks=h5py.ExternalLink("other.h5", "/tracks")), "it has no tracks"),
        (lambda file: file.create_dataset("tracks", (1, 2, 2, 1), "f8", external="other"), "lies in another file"),
    ],
)
def test_an_array_that_is_huge_or_elsewhere_is_refused(make, cause, tmp_path):
    with h5py.File(tmp_path / "take.h5", "w") as file:
        file["node_names"] = NODES
        make(file)
    with pytest.raises(KinecueError, match=cause):
        kinecue.read(tmp_path / "take.h5")


def test_another_tools_hdf5_is_called_so_and_is_no_take_of_its_folder(recording, tmp_path):
    take = tool_samples.deeplabcut(recording, tmp_path)
    with h5py.File(tmp_path / "action.h5", "w") as file:
        file.create_group("model_weights")
    with pytest.raises(KinecueError, match=r"neither DeepLabCut's nor SLEAP's. It has model_weights"):
        kinecue.read(tmp_path / "action.h5")
    with pytest.warns(KinecueWarning, match="action.h5: passed over"):
        assert find_recordings(tmp_path) == [take]
