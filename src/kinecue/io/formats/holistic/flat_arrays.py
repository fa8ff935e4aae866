"""Holistic's results as one flat row of numbers a frame, in the order that sign language tutorials have spread."""

from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import SIDES, hand_joints
from kinecue.core.skeletons.layouts import get_layout, layout_from_names
from kinecue.io.poses import Poses

_POSE_VALUES = 33 * 4
FACE_SIZES = {1662: 468, 1692: 478, 258: 0}
"""By a row's length: the points of the face. The pose has x, y, z and visibility, and the rest x, y and z."""


def from_rows(rows: np.ndarray, path: Path) -> Poses:
    """`(frames, values)`: the pose, the face, the left hand and the right. A part that was not found is zeros."""
    pose = rows[:, :_POSE_VALUES].reshape(len(rows), -1, 4).astype(np.float32)
    others = rows[:, _POSE_VALUES:].reshape(len(rows), -1, 3).astype(np.float32)
    if ((pose[..., 3] < 0) | (pose[..., 3] > 1)).any():
        raise KinecueError(
            f"{path}: its {rows.shape[1]} values a frame do not begin with the 33 joints of MediaPipe's pose, each "
            "with a visibility. Save it as (frames, joints, 3), and name the joints with --layout."
        )
    face = (f"face_{i}" for i in range(FACE_SIZES[rows.shape[1]]))
    names = [*get_layout("mediapipe-pose").joints, *face, *(joint for side in SIDES for joint in hand_joints(side))]
    joints = np.concatenate([pose[..., :3], others], axis=1)
    confidence = np.concatenate([pose[..., 3], np.zeros_like(others[..., 0])], axis=1)
    clock = np.arange(len(rows), dtype=float)
    return Poses("holistic", joints, clock, layout=layout_from_names(names), confidence=confidence, usual_up="-y")
