"""The layouts that Kinecue knows by name."""

from kinecue.core.errors import KinecueError
from kinecue.core.layout import Layout


def _kinect(name: str, joints: str, trunk: str, head: str) -> Layout:
    names = tuple(joints.split())
    parts = {"trunk": tuple(trunk.split()), "head": tuple(head.split())}
    for side in ("left", "right"):
        arm, leg = ("shoulder", "elbow", "wrist", "hand", "hand_tip", "thumb"), ("hip", "knee", "ankle", "foot")
        parts[f"arm_{side}"] = tuple(f"{joint}_{side}" for joint in arm if f"{joint}_{side}" in names)
        parts[f"leg_{side}"] = tuple(f"{joint}_{side}" for joint in leg)
    bones = []
    for part, members in parts.items():
        root = () if part == "trunk" else (parts["trunk"][0 if part.startswith("leg") else -1],)
        chain = root + members
        bones += [(a.replace("hand_tip", "hand"), b) for a, b in zip(chain, chain[1:], strict=False)]
    return Layout(name, names, tuple(bones), tuple(parts.items()))


_ARMS = "shoulder_left elbow_left wrist_left hand_left shoulder_right elbow_right wrist_right hand_right"
_LEGS = "hip_left knee_left ankle_left foot_left hip_right knee_right ankle_right foot_right"
LAYOUTS = {
    "kinect-v2": _kinect(
        "kinect-v2",
        f"spine_base spine_mid neck head {_ARMS} {_LEGS} spine_shoulder hand_tip_left thumb_left hand_tip_right thumb_right",
        "spine_base spine_mid spine_shoulder",
        "neck head",
    ),
    "kinect-v1": _kinect(
        "kinect-v1",
        f"spine_base spine_mid spine_shoulder head {_ARMS} {_LEGS}",
        "spine_base spine_mid spine_shoulder",
        "head",
    ),
}


def get_layout(name: str) -> Layout:
    if name not in LAYOUTS:
        raise KinecueError(f"there is no layout {name!r}. Known layouts: {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]
