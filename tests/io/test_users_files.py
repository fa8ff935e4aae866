"""Real files from public repositories, against the outcomes and values that their index lists."""

import csv
import re
import warnings

import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import examine
from kinecue.results.inspection import inspect

# A file whose index allows a refusal, and the cause that ours must name.
REFUSED = {
    "semicolon_names_glued_to_numbers.csv": "line 3, column 8 .*'SpineBase-0.06685667' is not a number",
    "decimal_comma_in_comma_csv.csv": "line 2: .*both decimal marks and separators",
    "homemade_hands_26_joints.skeleton": "line 4: expected 25 joints",
    "azure_converter_truncated.bvh": "line 700: it ends after 512 of 2347 frames",
    "optotrak.c3d": "ends after 29 of 1149 frames",
    "tab_column_per_tier.txt": "a column for each tier. Give --tier .*ID_1_Gesture_R1",
}
# The joint that the index's check is about, as Kinecue names it. Its values are taken from the index.
JOINTS = {
    "headerless_state_wavehand.csv": "3",
    "semicolon_two_header_rows.csv": "head",
    "space_separated_indexed.txt": "3",
    "semicolon_confidence_first.csv": "head",
    "unity_gesture_sequence.json": "head",
    "wide_33_visibility.csv": "nose",
    "header_shorter_than_rows_world.csv": "nose",
    "long_no_frame_column_pixels.csv": "nose",
    "frames_landmark_subset.json": "shoulder_left",
    "single_frame_list.json": "nose",
    "long_left_right.csv": "wrist",
    "long_repr_in_index_column.csv": "wrist",
    "long_stills_with_depth.csv": "wrist",
    "pose2sim_single": "0",
    "pose2sim_multi": "0",
    "000000000000_keypoints.json": "0",
    "alphapose_video.json": "nose",
    "alphapose_stills.json": "nose",
    "mmpose_pct_frames_people.json": "0",
    "yolo_xy_with_class.csv": "5",
    "mmpose_17_joints_but_h36m.json": "head",
    "S001C001P001R001A001.skeleton": "head",
    "S001C003P008R002A058.skeleton": "head",
    "freebvh.bvh": "head",
    "kinect_openni.bvh": "head",
    "pose2sim_balancing.trc": "nose",
    "odd_whitespace.trc": "gu",
    "qualisys.c3d": "l_ias",
    "trcreader_01.c3d": "rasis",
}
# How many segments, and one of them.
SEGMENTS = {
    "ape_gestures.eaf": (71, "Head_butt", 7.169, 8.225),
    "interaction.eaf": (94 + 53, "0.", 1.12, 1.75),
    "short_5s.eaf": (8 + 8, "0.", 0.45, 1.08),
    "tab_ms_no_header.txt": (110, "0.", 1.12, 1.75),
    "tabular_start_stop.tsv": (4, "s", 3.3, 7.75),
    "aggregated.tsv": (18, "s", 1.8, 8.125),
    "regions.txt": (19, "SIL", 0.0, 0.919),
    "spectral_rows.txt": (18, "SP", 0.101385, 0.36752),
    "points.txt": (61, "B", 1.529, 1.529),
    "project_export.json": (291, "Parado sin movimiento", 1, 50),
    "single_task_short.json": (5, "Parado sin movimiento", 1, 9),
    "via3_project.json": (3, "4CV", 260.05269, 263.33394),
}
VIDEO = "balancing_cam01.mp4"  # Read in video/test_read.py.


@pytest.fixture(scope="module")
def index(real_data):
    root = real_data("users-files")
    with (root / "INDEX.tsv").open(encoding="utf-8") as file, warnings.catch_warnings(action="ignore"):
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        yield {row["file"].rpartition("/")[2]: row | {"path": root / row["file"]} for row in rows}


def test_every_row_of_the_index_is_covered(index):
    assert set(index) == {*REFUSED, *JOINTS, *SEGMENTS, VIDEO}


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
@pytest.mark.parametrize("name", JOINTS)
def test_a_recording_has_its_listed_size_and_first_pose(index, name):
    if name.endswith(".c3d"):
        pytest.importorskip("c3d")
    row = index[name]
    facts = inspect(row["path"])
    assert (facts["frames"], facts["dims"]) == (int(row["frames"]), int(row["dims"]))
    assert len(facts["joints"]) == int(re.findall(r"\d+", row["joints"].partition("(")[0])[-1])
    expected = [float(value) for value in row["check"].rpartition("= ")[2].split()[: facts["dims"]]]
    assert facts["first_pose"][JOINTS[name]] == pytest.approx(
        expected, rel=1e-6, abs=1e-4 * name.endswith(("bvh", "c3d"))
    )
    # The index counts people whose list of joints is empty. They are nobody here.
    least, most = map(
        int, re.findall(r"\d+", row["bodies"].partition(" ")[0] + "-" + row["bodies"].partition(" ")[0])[:2]
    )
    assert max(least, most - 1) <= facts["most_bodies_at_once"] <= most


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
@pytest.mark.parametrize("name", SEGMENTS)
def test_labels_have_their_listed_segments(index, name):
    count, *one = SEGMENTS[name]
    segments = [[each["label"], each["start"], each["end"]] for each in inspect(index[name]["path"])["segments"]]
    assert len(segments) == count
    assert one in segments


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_is_allowed_and_names_its_cause(index, name):
    if name.endswith(".c3d"):
        pytest.importorskip("c3d")
    assert "refuse" in index[name]["outcome"]
    with pytest.raises(KinecueError, match=REFUSED[name]):
        inspect(index[name]["path"])


def test_a_chosen_column_of_an_elan_export_is_read(index):
    segments = inspect(index["tab_column_per_tier.txt"]["path"], ReadOptions.of(tier="ID_1_Gesture_R1"))["segments"]
    assert len(segments) == 6
    assert (segments[0]["label"], segments[0]["start"], segments[0]["end"]) == ("Out_arm", 0.267, 1.21)


@pytest.mark.parametrize(
    ("name", "layout", "fps"),
    [
        ("headerless_state_wavehand.csv", None, 1e7 / 329998),
        ("semicolon_confidence_first.csv", "azure-kinect", 1e6 / 33333),
        ("header_shorter_than_rows_world.csv", "part of mediapipe-pose", 60),
        ("mmpose_17_joints_but_h36m.json", "h36m", None),
        ("mmpose_pct_frames_people.json", None, None),
        ("pose2sim_single", None, None),
    ],
)
def test_layout_and_rate_are_inferred_only_where_the_file_tells(index, name, layout, fps):
    facts = inspect(index[name]["path"])
    assert (facts["layout"], facts["fps"]) == (layout, fps and pytest.approx(fps, rel=1e-4))


def test_ids_that_a_float_would_merge_stay_two_bodies(index):
    assert inspect(index["S001C003P008R002A058.skeleton"]["path"])["body_ids"] == [
        "72057594037944738",
        "72057594037944734",
    ]


@pytest.mark.parametrize("name", ["freebvh.bvh", "kinect_openni.bvh"])
def test_bvh_positions_agree_with_pybvh(index, name):
    theirs = pytest.importorskip("pybvh").read_bvh_file(index[name]["path"], world_up="+y").joint_positions()
    np.testing.assert_allclose(examine(index[name]["path"], ReadOptions()).recording.joints[:, 0], theirs, atol=1e-3)
