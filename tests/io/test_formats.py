"""Every reader on a small file of our own making, whole and damaged."""

import json
import warnings
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinecue import KinecueError, KinecueWarning, Segment, read, read_labels
from kinecue.io.options import ReadOptions
from kinecue.results.inspection import inspect
from tests.io import samples, tool_samples

SEGMENTS = [Segment(0.5, 1.2, "wave"), Segment(2.0, 3.1, "sit down"), Segment(3.1, 4.0, "wave")]
RECORDINGS = samples.RECORDINGS | tool_samples.RECORDINGS | tool_samples.FLAT_RECORDINGS
LABELS = samples.LABELS | tool_samples.LABELS


def written(name, recording, folder):
    if name == "C3D":
        pytest.importorskip("c3d")
    if "H5" in name or "slp" in name:
        pytest.importorskip("h5py")
    return RECORDINGS[name](recording, folder)


@pytest.mark.parametrize("name", samples.RECORDINGS)
def test_each_format_gives_back_the_recording(recording, tmp_path, name):
    found = read(written(name, recording, tmp_path), fps=30, layout="kinect-v2")
    assert found.layout == recording.layout
    np.testing.assert_allclose(found.times, recording.times, atol=1e-5)
    np.testing.assert_allclose(found.joints, recording.joints, atol=3e-5)


@pytest.mark.parametrize("name", samples.LABELS)
def test_each_format_gives_back_the_labels(tmp_path, name):
    path = samples.LABELS[name](SEGMENTS, tmp_path)
    assert read_labels(path, fps=30) == SEGMENTS
    assert inspect(path)["classes"] == {"sit down": 1, "wave": 2}


@pytest.mark.parametrize("name", sorted(set(samples.RECORDINGS) - {"OAD", "an OpenPose folder"}))
def test_a_file_cut_short_is_refused_with_its_place(recording, tmp_path, name):
    path = written(name, recording, tmp_path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * 0.8) - 3])
    with pytest.raises(KinecueError, match={"NumPy": "cannot be read", "C3D": "of 12 frames"}.get(name, r"line \d+")):
        read(path, fps=30, layout="kinect-v2")


PIECES = [
    b"",
    b"\n",
    b"\r",
    b",",
    b";",
    b" ",
    b'"',
    b"-",
    b"0",
    b"9" * 25,
    b"1e999",
    b"nan",
    b"null",
    b"x",
    b"\xff",
    b"\0",
]
PIECES += [b"[", b"]", b"{", b"}", b"[]", b"{}", b":", b"\t", b"true", b'"x":1,', b"(1 2)", "\u0663\u00b2".encode()]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 2, 7, 60, 10**6]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("name", [*RECORDINGS, *(f"labels: {name}" for name in LABELS)])
def test_a_mutated_file_is_read_or_refused(recording, tmp_path, name):
    labels = LABELS.get(name.removeprefix("labels: ")) if name.startswith("labels") else None
    path = labels(SEGMENTS, tmp_path) if labels else written(name, recording.slice(0, 3), tmp_path)
    file = path if path.is_file() else min(each for each in path.rglob("*") if each.is_file())
    original = file.read_bytes()

    @settings(max_examples=settings().max_examples // 2)
    @given(EDITS)
    def check(edits):
        data = original
        for share, length, piece in edits:
            at = int(share**2 * len(data))
            data = data[:at] + piece + data[at + length :]
        file.write_bytes(data)
        with suppress(KinecueError), warnings.catch_warnings(action="ignore", category=KinecueWarning):
            json.dumps(inspect(path, ReadOptions(fps=30)), allow_nan=False)

    check()


def test_bvh_turns_children_with_their_parent_in_channel_order(save):
    text = """HIERARCHY ROOT Hips { OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
    JOINT LeftArm
    { OFFSET 0 2 0 CHANNELS 3 Yrotation Xrotation Zrotation
      JOINT LeftForeArm
      { OFFSET 1 0 0 CHANNELS 0 End Site { OFFSET 0 1 0 } } } }
    MOTION
    Frames: 2
    Frame Time: 0.0083333
    10 20 30 90 0 0 0 0 0
    10 20 30 90 90 0 90 0 0"""
    found = read(save(text, "take.bvh"))
    assert (found.layout.joints, found.fps) == (("spine_base", "shoulder_left", "elbow_left"), pytest.approx(120))
    expected = [[[10, 20, 30], [8, 20, 30], [8, 21, 30]], [[10, 20, 30], [10, 20, 32], [9, 20, 32]]]
    np.testing.assert_allclose(found.joints[:, 0], expected, atol=1e-5)


def test_ntu_keeps_ids_empty_frames_and_untracked_joints(save):
    def body(name, x):
        return f"{name} 0 1 1 1 1 0 0 0 2\n25\n" + f"{x} 1 2{' 0' * 8} 2\n" * 24 + f"{x} 1 2{' 0' * 8} 0\n"

    found = read(save(f"3\n1\n{body(7, 1)}0\n2\n{body(8, 5)}{body(7, 2)}", "take.skeleton"))
    assert found.body_ids.tolist() == [["7", ""], ["", ""], ["8", "7"]]
    assert np.isnan(found.joints[0, 0, :, 0]).tolist() == [False] * 24 + [True]


@pytest.mark.parametrize("separator", ["\t", " "])
def test_a_trc_row_may_end_at_its_last_seen_marker(recording, tmp_path, separator):
    path = samples.trc(recording, tmp_path)
    lines = path.read_text().splitlines()
    lines[7] = lines[7].rsplit("\t", 3)[0]
    found = read(samples.save(path, (line.replace("\t", separator) for line in lines)))
    assert found.layout.name == "kinect-v2"
    assert np.argwhere(np.isnan(found.joints[:, 0, :, 0])).tolist() == [[1, 24]]


def test_npz_brings_times_names_and_bodies(tmp_path):
    joints = np.arange(1, 25).reshape(3, 2, 2, 2)
    np.savez(tmp_path / "take.npz", joints=joints, time_ms=[0, 20, 40], joint_names=["Head", "Neck"])
    found = read(tmp_path / "take.npz")
    assert (found.layout.joints, found.bodies, found.fps) == (("head", "neck"), ["0", "1"], pytest.approx(50))
    np.testing.assert_array_equal(found.joints, joints)


@pytest.mark.parametrize(
    ("array", "message"),
    [(np.array([{"a": 1}]), "cannot be read"), (np.ones((3, 90, 25, 2)), "shape is"), (np.ones((9, 25, 5)), "each=")],
)
def test_a_pickled_or_unclear_array_is_refused(tmp_path, array, message):
    np.save(tmp_path / "take.npy", array)
    with pytest.raises(KinecueError, match=message):
        read(tmp_path / "take.npy", fps=30)
