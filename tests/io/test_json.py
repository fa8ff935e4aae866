import json

import numpy as np
import pytest

from kinecue import KinecueError, read
from kinecue.results.inspection import inspect

POSES = (np.arange(3 * 17 * 2).reshape(3, 17, 2) * 7 + 100.5).tolist()
NAMES = [
    "nose",
    *(
        f"{side}_{joint}"
        for joint in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        for side in ("left", "right")
    ),
]


def flat(pose):
    return [value for point in pose for value in (*point, 0.9)]


def objects(pose):
    return [{"x": x, "y": y} for x, y in pose]


def frames(make):
    return [make(i, pose) for i, pose in enumerate(POSES)]


SHAPES = {
    "AlphaPose": frames(
        lambda i, pose: {"image_id": f"{i + 9}.jpg", "keypoints": flat(pose), "box": [1, 2, 3, 4], "idx": [0.0]}
    )[::-1],
    "MMPose": {
        "meta_info": {"keypoint_id2name": dict(enumerate(NAMES)), "skeleton_links": [[0, 1], [1, 2]]},
        "instance_info": frames(
            lambda i, pose: {"frame_id": i + 1, "instances": [{"keypoints": pose, "keypoint_scores": [0.5] * 17}]}
        ),
    },
    "MoveNet": frames(
        lambda i, pose: [
            {
                "score": 1,
                "keypoints": [{"name": n, "score": 1, **at} for n, at in zip(NAMES, objects(pose), strict=True)],
            }
        ]
    ),
    "PoseNet": frames(
        lambda i, pose: {"keypoints": [{"part": n, "position": at} for n, at in zip(NAMES, objects(pose), strict=True)]}
    ),
    "Azure Kinect": {
        "bone_list": [["a", "b"]],
        "joint_names": NAMES,
        "frames": frames(
            lambda i, pose: {
                "timestamp_usec": 40000 * i,
                "bodies": [{"body_id": 1, "joint_orientations": [[1, 0, 0, 0]] * 17, "joint_positions": pose}],
            }
        ),
    },
    "MediaPipe": {
        "fps": 25,
        "data": frames(lambda i, pose: {"poseLandmarks": [objects(pose)], "faceLandmarks": objects(pose[:3])}),
    },
    "bare lists": POSES,
    "bare lists of objects": frames(lambda i, pose: objects(pose)),
    "scores as a third value": frames(lambda i, pose: {"keypoints": [[*point, 4.5] for point in pose]}),
    "frames as keys": {
        f"frame_{i + 9}": dict(zip(NAMES, pose, strict=True)) for i, pose in list(enumerate(POSES))[::-1]
    },
    "live frames": frames(lambda i, pose: {"time": 7 + i / 25, "bodies": {"a": dict(zip(NAMES, pose, strict=True))}}),
    "capitals and text": frames(
        lambda i, pose: {"Frame": str(i), "JOINTS": [{"X": str(x), "Y": str(y)} for x, y in pose]}
    ),
    "a record for each frame": frames(
        lambda i, pose: (
            {"timestamp": 40 * i}
            | {f"{n}_{a}": at[a] for n, at in zip(NAMES, objects(pose), strict=True) for a in "xy"}
        )
    ),
    "a record for each joint": [
        {"frame": i, "id": j, **at} for i, pose in enumerate(POSES) for j, at in enumerate(objects(pose))
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_poses_are_found_in_json_of_any_shape(save, shape):
    found = read(save(json.dumps(SHAPES[shape]), "take.json"), fps=25, layout="coco-17")
    np.testing.assert_allclose(found.times, [0, 0.04, 0.08])
    np.testing.assert_array_equal(found.joints[:, 0], POSES)


@pytest.mark.parametrize(("shape", "layout"), [("AlphaPose", "coco-17"), ("MMPose", "coco-17"), ("bare lists", None)])
def test_seventeen_joints_are_coco_only_if_the_file_shows_it(save, shape, layout):
    assert inspect(save(json.dumps(SHAPES[shape]), "take.json"))["layout"] == layout


def test_frames_with_nobody_and_missing_joints_are_kept(save):
    document = [{"joints": None}, {"joints": [None, *POSES[0][1:]]}, {"joints": []}, {"joints": POSES[1]}]
    found = read(save(json.dumps(document), "take.json"), fps=25, layout="coco-17")
    assert np.isfinite(found.joints[:, 0, :, 0]).sum(axis=1).tolist() == [0, 16, 0, 17]


def test_people_with_no_real_ids_are_followed_by_position(save):
    near, far = POSES[0], (np.array(POSES[0]) + 2000).tolist()
    for i, people in enumerate([[near, far], [far, [], near], []]):
        frame = {"people": [{"person_id": [-1], "pose_keypoints_2d": flat(pose)} for pose in people]}
        folder = save(json.dumps(frame), f"take/cam_{i + 9}_keypoints.json").parent
    found = read(folder, fps=25, layout="coco-17")
    assert (len(found.times), found.track("0")[1].tolist()) == (3, [near, near])


def test_a_bare_list_of_landmarks_is_one_frame(save):
    facts = inspect(
        save(json.dumps([{"x": 0.1, "y": i / 40, "z": 0, "visibility": 1} for i in range(33)]), "take.json")
    )
    assert (facts["frames"], facts["layout"]) == (1, "mediapipe-pose")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"joints": [[1, 2], [3, 4]]},\n{"joints": [[1,', "line 2, column 16"),
        ("[" * 40 + "]" * 40, "nested more than 32"),
        ("[" * 100_000, "nested more than 32"),
        ('{"name": "settings"}', "no poses"),
        (json.dumps([{"joints": POSES[0]}, {"joints": POSES[1][:5]}]), "frame 2.*5 joints"),
        (json.dumps([{"joints": [{"x": 1, "y": 2}, {"x": 1}]}]), "a joint has no 'y'"),
        (json.dumps([{"joints": [[1, 2], [3, "high"]]}]), "'high' is not a number"),
        (json.dumps({"samples": [{"frames": POSES}, {"frames": POSES}]}), "several recordings"),
        (json.dumps([{"image_id": name, "keypoints": flat(POSES[0])} for name in ("a1.jpg", "b1.jpg")]), "one video"),
    ],
    ids=lambda value: value[:30],
)
def test_damaged_or_unclear_json_is_refused_with_the_cause(save, text, message):
    with pytest.raises(KinecueError, match=message):
        read(save(text, "take.json"), fps=25)


def test_a_pose_may_have_a_list_for_each_axis(save):
    def people(_, pose):
        xs, ys = zip(*pose, strict=True)
        return [{"name": "person", "track_id": 7, "keypoints": {"x": xs, "y": ys, "visible": [0] + [0.9] * 16}}]

    found = read(save(json.dumps(frames(people)), "a.json"), fps=30, layout="coco-17")
    assert (found.bodies, np.isnan(found.joints[:, 0, 0]).all()) == (["7"], True)
    np.testing.assert_array_equal(found.joints[:, 0, 1:], np.array(POSES)[:, 1:])


def test_times_may_be_a_list_beside_the_poses(save):
    path = save(json.dumps({"fps": 30, "timestamps": [5, 5.04, 5.1], "keypoints": POSES}), "a.json")
    np.testing.assert_allclose(read(path, layout="coco-17").times, [0, 0.04, 0.1])


def test_a_hand_found_without_its_body_is_a_frame_with_nobody(save):
    def frame(i, pose):
        return {
            "frame": i,
            "pose_landmarks": objects(pose) if i else None,
            "left_hand_landmarks": objects(pose * 2)[:21],
        }

    found = read(save(json.dumps(frames(frame)), "a.json"), fps=30, layout="coco-17")
    assert found.body_ids.tolist() == [[""], ["0"], ["0"]]
