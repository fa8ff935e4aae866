import struct

import numpy as np
import pytest

import kinecue
from kinecue import KinecueError, KinecueWarning
from kinecue.io import read_chunks
from kinecue.io.tables import parser
from tests.io import tool_samples
from tests.io.samples import save

QUALISYS = ["NO_OF_FRAMES\t2", "FREQUENCY\t150", "DATA_INCLUDED\t3D", "MARKER_NAMES\tx_HeadL\tChest\t"]
VICON = [
    "Trajectories,,,",
    "200,,,",
    ",,Ada:Head,,,Ada:Head',,,*7,,,Ada:Chest",
    "Frame,Sub Frame,X,Y,Z,X',Y',Z',X,Y,Z,X,Y,Z",
]
POSES = [[[1.5, 2, 3], [4, 5, 6]], [[2.5, 2, 3], [np.nan] * 3]]


@pytest.mark.parametrize("name", tool_samples.RECORDINGS)
def test_a_tools_file_gives_the_poses_that_were_written(name, recording, tmp_path):
    if "H5" in name:
        pytest.importorskip("h5py")
    read = kinecue.read(tool_samples.RECORDINGS[name](recording, tmp_path), fps=30, layout="kinect-v2")
    np.testing.assert_allclose(read.joints, recording.joints, atol=1e-5)
    np.testing.assert_allclose(read.times, recording.times, atol=1e-6)


@pytest.mark.parametrize("write", [tool_samples.vicon, tool_samples.qualisys, tool_samples.motive, tool_samples.mvnx])
def test_the_stated_rate_and_names_are_used(write, recording, tmp_path):
    read = kinecue.read(write(recording, tmp_path))
    assert (read.fps, read.layout) == (pytest.approx(30, rel=1e-12), recording.layout)


def test_a_vicon_block_is_cut_out_of_a_file_that_is_read_in_pieces(recording, tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "BLOCK_BYTES", 300)
    chunks = list(read_chunks(tool_samples.vicon(recording, tmp_path)))
    assert len(chunks) > 3
    np.testing.assert_allclose(np.concatenate([each.joints for each in chunks]), recording.joints, atol=1e-5)


def test_vicons_speeds_and_unlabelled_markers_are_left_out_and_a_row_may_end_early(tmp_path):
    rows = ["1,0,1.5,2,3,9,9,9,8,8,8,4,5,6", "2,0,2.5,2,3"]
    read = kinecue.read(save(tmp_path / "take.csv", [*VICON, *rows]))
    assert (read.layout.joints, read.fps) == (("head", "spine_chest"), pytest.approx(200))
    np.testing.assert_array_equal(read.joints[:, 0], POSES)


def test_vicon_trackers_objects_are_joints(tmp_path):
    header = [
        "Objects",
        "100",
        ",,Global Angle bat:bat,,,,,,Global Angle cap:cap",
        "Frame,Sub Frame" + ",RX,RY,RZ,TX,TY,TZ" * 2,
    ]
    read = kinecue.read(save(tmp_path / "take.csv", [*header, "1,0,9,9,9,1.5,2,3,9,9,9,4,5,6", "2,0,9,9,9,2.5,2,3"]))
    assert read.layout.joints == ("bat", "cap")
    np.testing.assert_array_equal(read.joints[:, 0], POSES)


@pytest.mark.parametrize(
    "rows",
    [
        ["1.5\t2\t3\t4\t5\t6", "2.5\t2\t3\t0.000\t0.000\t0.000"],
        ["7\t0.04\t1.5\t2\t3\t4\t5\t6", "8\t0.04667\t2.5\t2\t3\tNULL\tNULL\tNULL"],
        ["1.5\t2\t3\tMeasured\t4\t5\t6\tGap-filled", "2.5\t2\t3\tMeasured\t0\t0\t0\t-"],
        ["Frame\tTime\ta X\ta Y\ta Z\tb X\tb Y\tb Z\t", "1\t0\t1.5\t2\t3\t4\t5\t6", "2\t0.007\t2.5\t2\t3\t\t\t"],
    ],
)
def test_qualisys_is_read_with_any_of_its_export_settings(rows, tmp_path):
    read = kinecue.read(save(tmp_path / "take.tsv", [*QUALISYS, *rows]))
    assert (read.layout.joints[0], read.fps) == ("x_head_l", pytest.approx(150))
    np.testing.assert_array_equal(read.joints[:, 0], POSES)


def test_fewer_frames_than_qualisys_states_are_mentioned(tmp_path):
    with pytest.warns(KinecueWarning, match="1 of the 2 frames"):
        kinecue.read(save(tmp_path / "take.tsv", [*QUALISYS, "1.5\t2\t3\t4\t5\t6"]))


def motive(columns, space="Global"):
    rows = (",," + ",".join(column[i] for column in columns for _ in range(3)) for i in (0, 1, 1))
    values = ",".join(str(i + 0.5) for i in range(3 * len(columns)))
    header = [",," + "Position," * 3 * len(columns), "Frame,Time" + ",X,Y,Z" * len(columns)]
    return [f"Format Version,1.21,Export Frame Rate,120,Coordinate Space,{space}", *rows, *header, f"0,0,{values}"]


@pytest.mark.parametrize(
    ("columns", "joints"),
    [
        ([("Bone", "Ada_LUArm"), ("Bone", "Ada_LFArm"), ("Marker", "Ada_LELB")], ("shoulder_left", "elbow_left")),
        ([("Rigid Body", "bat"), ("Marker", "Unlabeled 2001")], ("bat",)),
        ([("Rigid Body", "bat"), ("Rigid Body Marker", "bat:M1"), ("Marker", "bat:M1")], ("bat", "m1")),
    ],
)
def test_motive_gives_its_bones_or_else_its_rigid_bodies_and_labelled_markers(columns, joints, tmp_path):
    assert kinecue.read(save(tmp_path / "take.csv", motive(columns))).layout.joints == joints


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("take.csv", ["Devices", "1000", "Frame,Sub Frame,Fx", "1,0,2.5"], "has Devices, but no Trajectories"),
        ("take.csv", [*VICON, "1,0,1.5,oops,3"], r"line 5, column 4 \(Ada:Head Y\): 'oops' is not a number"),
        ("take.tsv", [*QUALISYS, "1.5\t2\t3\t4\t5\t6\t7"], "7 cells do not fit its 2 MARKER_NAMES"),
        ("take.tsv", ["NO_OF_FRAMES\t2", "FREQUENCY\t100", "DATA_INCLUDED\t2D", "1\t2"], "holds 2D data"),
        ("take.csv", motive([("Bone", "Ada:Hip")], "Local"), "Global coordinates"),
        ("take.mvnx", ['<mvnx><segments><segment/></segments><frame index="4"/></mvnx>'], "frame 4: .*with Position"),
    ],
)
def test_an_export_that_cannot_be_used_is_refused_with_the_cause(name, lines, cause, tmp_path):
    with pytest.raises(KinecueError, match=cause):
        kinecue.read(save(tmp_path / name, lines))


@pytest.mark.parametrize("count", ["stops", "starts again"])
def test_a_c3d_file_has_all_its_frames_though_its_count_has_16_bits(count, tmp_path, monkeypatch):
    pytest.importorskip("c3d")
    from kinecue.io.formats.mocap import c3d

    monkeypatch.setattr(c3d, "_WRAP", 256)  # 65,536 frames would take seconds.
    short = long_c3d(tmp_path / "take.c3d", 300, 255 if count == "stops" else 300 - 256)
    np.testing.assert_array_equal(kinecue.read(short).joints[:, 0, 0, 0], np.arange(300) + 1)


def long_c3d(path, frames, stated):
    """One marker, in floats. Only the header counts its frames."""

    def parameter(name, kind, value, *size):
        body = struct.pack(f"<bB{len(size)}B", kind, len(size), *size) + value + b"\0"
        return struct.pack("<bb", len(name), 1) + name + struct.pack("<h", len(body) + 2) + body

    header = struct.pack("<BBHHHHHfHHf", 2, 0x50, 1, 0, 1, stated, 0, -1, 3, 0, 100)
    parameters = bytes([1, 0x50, 1, 84, 5, 255]) + b"POINT" + struct.pack("<hB", 3, 0)
    parameters += parameter(b"USED", 2, struct.pack("<H", 1)) + parameter(b"SCALE", 4, struct.pack("<f", -1))
    parameters += parameter(b"RATE", 4, struct.pack("<f", 100)) + parameter(b"LABELS", -1, b"head", 4, 1)
    points = np.ones((frames, 4), "<f4") * (1, 2, 3, 1)
    points[:, 0] = np.arange(frames) + 1
    data = points.astype("<f4").tobytes()
    path.write_bytes(header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + data + bytes(-len(data) % 512))
    return path
