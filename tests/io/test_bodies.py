"""Who is who in a file, and which of their joints are there."""

import json
from dataclasses import replace

import numpy as np
import pytest

from kinecue import KinecueError, read
from kinecue.core.skeletons.layouts import get_layout, layout_from_names
from kinecue.io import read_chunks, write_recording
from kinecue.io.tables import parser

HAND = np.column_stack([np.linspace(0, 0.1, 21), np.linspace(0, 0.15, 21) % 0.08, np.linspace(0.01, 0.02, 21)])
PARTS = ("nose", "back", "tail_base")
TWO_ANIMALS = "".join(f"{i},1,2,0.9,3,4,0.9,5,6,0.9,71,72,0.9,73,74,0.9,75,76,0.9\n" for i in range(3))


def line(*cells):
    return ",".join(map(str, np.concatenate([np.ravel(cell).astype(str) for cell in cells]))) + "\n"


def named(pattern, bodies):
    return line(
        "frame", [f"{pattern.format(body, part)}_{axis}" for body in bodies for part in PARTS for axis in "xyp"]
    )


@pytest.mark.parametrize(
    ("header", "bodies"),
    [
        (named("{1}_{0}", "12"), ["1", "2"]),
        (named("Animal_{}_{}", "12"), ["Animal_1", "Animal_2"]),
        (named("{}:{}", ["Ada", "Bo"]), ["Ada", "Bo"]),
        (
            line("scorer", [f"net.{i}" for i in range(18)])
            + line("individuals", np.repeat(["rat_a", "rat_b"], 9))
            + line("bodyparts", np.repeat(PARTS * 2, 3))
            + line("coords", ["x", "y", "likelihood"] * 6),
            ["rat_a", "rat_b"],
        ),
    ],
    ids=["SimBA", "SimBA with names", "motion capture", "DeepLabCut"],
)
def test_bodies_side_by_side_in_a_row_stay_apart(save, header, bodies):
    found = read(save(header + TWO_ANIMALS), fps=30)
    assert (found.bodies, found.layout.joints) == (bodies, PARTS)
    assert found.joints[2].tolist() == [[[1, 2], [3, 4], [5, 6]], [[71, 72], [73, 74], [75, 76]]]


@pytest.mark.parametrize("names", ["index_1 thumb_1 index_2 thumb_2", "left_nose left_ear right_nose right_ear"])
def test_numbered_or_sided_joints_are_one_body(save, names):
    header = line([f"{name}_{axis}" for name in names.split() for axis in "xy"])
    assert read(save(header + line(range(1, 9)))).joints.shape == (1, 1, 4, 2)


@pytest.mark.parametrize("track", ["", "0"])
def test_rows_with_no_id_or_the_same_id_are_followed_by_position(save, monkeypatch, track):
    rows = (f"{track},{i},{x},2,{x + 3},4\n" for i in range(20) for x in ([1, 70] if i % 3 != 1 else [70, 1]))
    path = save("track,frame_idx,nose.x,nose.y,back.x,back.y\n" + "".join(rows))
    found = read(path, fps=30)
    assert [found.track(body)[1][:, 0, 0].tolist() for body in found.bodies] == [[1] * 20, [70] * 20]
    monkeypatch.setattr(parser, "BLOCK_BYTES", 100)
    pieces = [piece.track(found.bodies[1])[1][:, 0, 0] for piece in read_chunks(path, fps=30)]
    assert np.concatenate(pieces).tolist() == [70] * 20


@pytest.mark.parametrize(
    ("places", "slip"),
    [([0.3], ["Right"]), ([0.3, 0.7], ["Left", "Left"]), ([0.3, 0.7], ["Right", "Left"])],
    ids=["one flips", "both are called left", "both flip"],
)
def test_a_hand_keeps_its_side_through_a_slip(save, places, slip):
    sides = ["Left", "Right"][: len(places)]
    said = ((i, zip(slip if i in (40, 41) else sides, places, strict=True)) for i in range(80))
    rows = (line(i / 30, side, HAND + x) for i, hands in said for side, x in hands)
    found = read(save(line("time", "hand", [f"{axis}{i}" for i in range(21) for axis in "xyz"]) + "".join(rows)))
    assert found.bodies == sides
    for side, x in zip(sides, places, strict=True):
        np.testing.assert_allclose(found.track(side)[1][:, 0, 0], [x] * 80)


@pytest.mark.parametrize(
    ("key", "side"),
    [
        ("handedness", lambda side: [{"displayName": "Right", "categoryName": side}]),
        ("multi_handedness", lambda side: {"classification": [{"label": side}]}),
        ("handednesses", str),
    ],
)
def test_handedness_in_json_names_the_hands(save, key, side):
    def frame(i, hands):
        landmarks = [[dict(zip("xyz", at, strict=True)) for at in (HAND + x).tolist()] for x in hands.values()]
        return {"time": i / 30, "landmarks": landmarks, key: list(map(side, hands))}

    frames = [frame(i, {"Left": 0.3} if i < 2 else {"Right": 0.7, "Left": 0.3}) for i in range(5)]
    found = read(save(json.dumps(frames), "hands.json"))
    assert found.bodies == ["Left", "Right"]
    np.testing.assert_allclose(found.track("Left")[1][:, 0, 0], [0.3] * 5)


@pytest.mark.parametrize("marker", [-1, -9999])
def test_a_marker_is_a_missing_joint_and_a_root_at_the_origin_is_not(recording, tmp_path, marker):
    joints = recording.joints - recording.joints[:, :, :1]
    joints[3, 0, 7] = marker
    write_recording(replace(recording, joints=joints), tmp_path / "a.csv")
    assert np.argwhere(np.isnan(read(tmp_path / "a.csv").joints[:, 0, :, 0])).tolist() == [[3, 7]]


@pytest.mark.parametrize("options", [{}, {"min_confidence": 0.5}])
def test_holistics_face_is_seen_although_its_visibility_is_zero(save, options):
    points = np.random.default_rng(0).uniform(0.1, 0.9, (501, 4)).round(3)
    points[:, 3] = [0.9] * 32 + [0] * 469
    header = line([f"{axis}{i + 1}" for i in range(501) for axis in "xyzv"])
    assert np.flatnonzero(np.isnan(read(save(header + line(points)), **options).joints[0, 0, :, 0])).tolist() == [32]


def test_a_third_value_that_may_be_a_score_is_asked_about(tmp_path):
    np.save(tmp_path / "a.npy", np.random.default_rng(0).uniform(0, 1, (5, 17, 3)))
    with pytest.raises(KinecueError, match="each=xyc"):
        read(tmp_path / "a.npy", fps=30, layout="coco-17")
    assert read(tmp_path / "a.npy", fps=30, layout="coco-17", columns="each=xyc").dims == 2


def test_the_up_axis_is_found_after_thousands_of_empty_frames(recording, tmp_path):
    joints = np.concatenate([np.full((4000, *recording.joints.shape[1:]), np.nan, np.float32), recording.joints])
    ids = np.concatenate([np.full((4000, 1), ""), recording.body_ids])
    write_recording(replace(recording, times=np.arange(4012) / 30, joints=joints, body_ids=ids), tmp_path / "a.csv")
    assert read(tmp_path / "a.csv").up == "+y"


@pytest.mark.parametrize("pattern", ["{}.{}", "rig:{}.{}", "DEF-{}.{}", "{}_{}"])
def test_a_rigs_bones_get_their_joints_and_sides(pattern):
    bones = ["shoulder", "upper_arm", "forearm", "hand", "heel.02"]
    layout = layout_from_names([pattern.format(bone, side) for side in "LR" for bone in bones])
    assert layout.joints[:4] == ("clavicle_left", "shoulder_left", "elbow_left", "wrist_left")
    assert layout.mirrored == (5, 6, 7, 8, 9, 0, 1, 2, 3, 4)
    assert set(layout.joints[5:9]) < set(get_layout("azure-kinect").joints)


def test_joints_are_named_by_motives_names_and_not_its_ids(save):
    text = ",Name,vest,vest,bat,bat\n,ID,A1,A1,B2,B2\nFrame,Time,X,Y,X,Y\n0,0,1,2,3,4\n"
    assert read(save(text)).layout.joints == ("vest", "bat")


def test_a_rising_coordinate_is_not_taken_for_the_time(save):
    rows = (line(np.arange(12) * 10 + 0.5 + i * 1.1) for i in range(6))
    found = read(save("MARKER_NAMES,head,neck,wrist_left,wrist_right\n" + "".join(rows)), fps=30)
    assert (found.dims, found.joints[0, 0, 0].tolist()) == (3, [0.5, 10.5, 20.5])


def test_poses_from_a_mirrored_picture_are_flipped_back(recording, tmp_path):
    seen = recording.joints[:, :, recording.layout.mirrored] * np.float32([-1, 1, 1])
    write_recording(replace(recording, joints=seen), tmp_path / "a.csv")
    np.testing.assert_allclose(read(tmp_path / "a.csv", mirror=True).joints, recording.joints)


def test_a_slip_in_a_name_and_a_row_of_totals_make_no_body(save):
    text = "time,body,head_x,head_y,neck_x,neck_y\n0,Ada,1,2,3,4\n0.04,ada.,1,2,3,4\n"
    assert read(save(text)).bodies == ["Ada"]
    with pytest.raises(KinecueError, match="line 4: this row holds totals"):
        read(save(text + "0.08,Total,2,4,6,8\n"))
