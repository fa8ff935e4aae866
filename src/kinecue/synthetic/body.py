"""A jointed body: from joint angles to the positions that a Kinect v2 would report."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinecue.core.skeletons.layouts import get_layout

LAYOUT = get_layout("kinect-v2")
SIDES = {"left": 1, "right": -1}

_LIMB_CHANNELS = ("arm_forward", "arm_out", "arm_roll", "elbow", "wrist", "leg_forward", "leg_out", "knee", "heel")
CHANNELS = (
    *("lift", "bend", "twist", "lean", "nod", "look"),
    *(f"{channel}_{side}" for side in SIDES for channel in _LIMB_CHANNELS),
)
"""What a pose sets: `lift` is centimetres off the floor and the rest are degrees. All zeros stands to attention."""

_X, _Y, _Z = range(3)
_SOLE = 0.03


@dataclass(frozen=True)
class Build:
    """Sizes, as multiples of those of an adult of 1.75 m."""

    trunk: float
    arms: float
    legs: float
    width: float


def rotation(axis: int, degrees: np.ndarray) -> np.ndarray:
    """`(frames, 3, 3)`: right-handed turns of column vectors about x, y or z, for `degrees` `(frames,)`."""
    radians = np.radians(degrees, dtype=np.float32)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((len(radians), 3, 3), np.float32)
    matrix[:, axis, axis] = 1
    matrix[:, a, a] = matrix[:, b, b] = np.cos(radians)
    matrix[:, b, a] = np.sin(radians)
    matrix[:, a, b] = -matrix[:, b, a]
    return matrix


def articulate(pose: Mapping[str, np.ndarray], build: Build) -> np.ndarray:
    """Joints `(frames, 25, 3)` in metres, for a `(frames,)` array per channel.

    The body faces +z with its left along +x, and stands at the origin on the floor y = 0.
    """
    at = {"spine_base": np.zeros((len(pose["lift"]), 3), np.float32)}

    def bone(parent: str, child: str, axes: np.ndarray, size: float, x: float = 0, y: float = 0, z: float = 0) -> None:
        at[child] = at[parent] + np.einsum("fij,j->fi", axes, np.array([x, y, z], np.float32) * size)

    # The waist and the chest each take half of the trunk's turn.
    waist = rotation(_X, pose["bend"] / 2) @ rotation(_Z, pose["lean"] / 2) @ rotation(_Y, pose["twist"] / 2)
    chest = waist @ waist
    pelvis = rotation(_Y, pose["twist"] / 4)
    head = chest @ rotation(_Y, pose["look"]) @ rotation(_X, pose["nod"])
    bone("spine_base", "spine_mid", waist, build.trunk, y=0.29)
    bone("spine_mid", "spine_shoulder", chest, build.trunk, y=0.22)
    bone("spine_shoulder", "neck", chest, build.trunk, y=0.07)
    bone("neck", "head", head, build.trunk, y=0.14, z=0.025)

    for side, out in SIDES.items():
        forward, outward, roll, elbow, wrist, stride, straddle, knee, heel = (
            pose[f"{channel}_{side}"] for channel in _LIMB_CHANNELS
        )
        upper_arm = chest @ rotation(_X, -forward) @ rotation(_Z, out * outward) @ rotation(_Y, out * roll)
        forearm = upper_arm @ rotation(_X, -elbow)
        hand = forearm @ rotation(_X, -wrist)
        bone("spine_shoulder", f"shoulder_{side}", chest, build.width, x=out * 0.18, y=-0.04)
        bone(f"shoulder_{side}", f"elbow_{side}", upper_arm, build.arms, y=-0.28)
        bone(f"elbow_{side}", f"wrist_{side}", forearm, build.arms, y=-0.25)
        bone(f"wrist_{side}", f"hand_{side}", hand, build.arms, y=-0.075)
        bone(f"hand_{side}", f"hand_tip_{side}", hand, build.arms, x=-out * 0.015, y=-0.07)
        bone(f"wrist_{side}", f"thumb_{side}", hand, build.arms, x=-out * 0.015, y=-0.07, z=0.045)

        thigh = pelvis @ rotation(_Z, out * straddle) @ rotation(_X, -stride)
        foot = pelvis @ rotation(_X, heel)
        bone("spine_base", f"hip_{side}", pelvis, build.width, x=out * 0.085, y=-0.03)
        bone(f"hip_{side}", f"knee_{side}", thigh, build.legs, y=-0.42)
        bone(f"knee_{side}", f"ankle_{side}", thigh @ rotation(_X, knee), build.legs, y=-0.41)
        bone(f"ankle_{side}", f"foot_{side}", foot, build.legs, x=out * 0.02, y=-0.05, z=0.12)

    # The feet stay put and the pelvis moves over them; a foot that is off the floor does not hold the body.
    feet = np.stack([at[f"foot_{side}"] for side in SIDES], axis=1)
    lowest = feet[:, :, _Y].min(axis=1)
    load = np.exp((lowest[:, None] - feet[:, :, _Y]) / 0.04)
    ground = np.zeros_like(at["spine_base"])
    ground[:, _Y] = lowest - _SOLE - np.maximum(pose["lift"], 0) / 100
    ground[:, _Z] = (feet[:, :, _Z] * load).sum(axis=1) / load.sum(axis=1)
    return np.stack([at[joint] - ground for joint in LAYOUT.joints], axis=1, dtype=np.float32)
