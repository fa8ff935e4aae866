"""What joint names mean: their spellings, the body part of each, and what it hangs on."""

import re
from collections.abc import Sequence
from functools import cache

from kinecue.core.skeletons.layout import Layout

SIDES = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "pinky")
FACE_POINTS = 478
"""Of MediaPipe's face mesh. Without the irises it has 468."""

# From the body's centre outwards. A joint hangs on the last one before it that the layout has, or as in _BRANCHES.
_TRUNK = "spine_base spine_mid spine_chest spine_shoulder"
_HEAD = "neck head head_top nose eye_inner_* eye_* eye_outer_* ear_* mouth_*"
_ARM = "clavicle shoulder elbow wrist hand hand_tip pinky index thumb"
_LEG = "hip knee ankle heel foot small_toe"
_KNUCKLES = "cmc mcp a pip ip b dip c tip end"
_BRANCHES = {
    "nose": "head neck",
    "eye_inner_*": "nose head",
    "eye_*": "eye_inner_* nose head",
    "eye_outer_*": "eye_* nose head",
    "ear_*": "eye_outer_* eye_* nose head",
    "mouth_*": "nose head",
    "pinky_*": "hand_* wrist_*",
    "index_*": "hand_* wrist_*",
    "thumb_*": "hand_* wrist_*",
    "foot_*": "ankle_*",
}

# Other trackers' words for the same point, as `theirs=ours`. A star stands for the side.
_SYNONYMS = (
    "pelvis=spine_base hip_center=spine_base hip_centre=spine_base mid_hip=spine_base c_hip=spine_base hips=spine_base "
    "hip=spine_base root=spine_base spine=spine_mid spine_navel=spine_mid spine_naval=spine_mid torso=spine_mid "
    "chest=spine_chest shoulder_center=spine_shoulder shoulder_centre=spine_shoulder thorax=spine_shoulder "
    "neck_base=neck upper_neck=neck foot_index_*=foot_* big_toe_*=foot_* collar_*=clavicle_*"
)
# Animation rigs name bones, and a bone's position is that of the joint at which it starts.
RIG = (
    "shoulder_*=clavicle_* arm_*=shoulder_* upper_arm_*=shoulder_* up_arm_*=shoulder_* fore_arm_*=elbow_* "
    "lower_arm_*=elbow_* hand_*=wrist_* up_leg_*=hip_* upper_leg_*=hip_* thigh_*=hip_* leg_*=knee_* lower_leg_*=knee_* "
    "shin_*=knee_* calf_*=knee_* foot_*=ankle_* toe_base_*=foot_* toe_*=foot_* ball_*=foot_* spine1=spine_chest "
    "spine2=spine_shoulder u_arm_*=shoulder_* f_arm_*=elbow_* ab=spine_mid"
)


def snake(name: str) -> str:
    """`HandTip Left` as `hand_tip_left`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name))).lower()


def squash(name: str) -> str:
    """A name without its case and separators."""
    return "".join(filter(str.isalnum, name)).lower()


def without_owner(names: Sequence[str]) -> Sequence[str]:
    """Motion capture puts the performer before each name, as in `Ada:LFHD`. Another performer has the same joints."""
    owners, _, bare = zip(*(name.rpartition(":") for name in names), strict=True) if names else ((), (), ())
    return bare if len(set(owners) - {""}) == 1 and len(set(bare) - {""}) == len(names) else names


def hand_joints(side: str) -> tuple[str, ...]:
    """A hand that is tracked beside a body or the other hand, in MediaPipe's order. It has a wrist of its own."""
    knuckles = {finger: "cmc mcp ip tip" if finger == "thumb" else "mcp pip dip tip" for finger in FINGERS}
    return (f"hand_wrist_{side}", *(f"{finger}_{at}_{side}" for finger in FINGERS for at in knuckles[finger].split()))


def _sided(names: str) -> list[str]:
    return list(dict.fromkeys(name.replace("*", side) for name in names.split() for side in SIDES))


def _chains() -> dict[str, list[str]]:
    chains = {"trunk": _TRUNK.split(), "head": _sided(_HEAD)}
    for side in SIDES:
        chains[f"arm_{side}"] = [f"{joint}_{side}" for joint in _ARM.split()]
        chains[f"leg_{side}"] = [f"{joint}_{side}" for joint in _LEG.split()]
    chains["trunk"] += ["wrist", "palm"]
    return chains | {finger: [f"{finger}_{knuckle}" for knuckle in _KNUCKLES.split()] for finger in FINGERS}


@cache
def _spellings(synonyms: str) -> dict[str, str]:
    pairs = [(joint, joint) for chain in _chains().values() for joint in chain]
    pairs += [(joint.replace("_", "_finger_"), joint) for finger in FINGERS for joint in _chains()[finger]]
    pairs += [(pair.partition("=")[0], pair.partition("=")[2]) for pair in _sided(f"{_SYNONYMS} {synonyms}")]
    spellings = {}
    for theirs, ours in pairs:
        base, _, side = theirs.rpartition("_")
        base = base.replace("_", "")
        forms = (base + side, side + base, base + side[0], side[0] + base) if side in SIDES else (base + side,)
        spellings.update(dict.fromkeys(forms, ours))
    return spellings


def standard_name(name: str, synonyms: str = "") -> str | None:
    """Kinecue's name for the joint, if it is a known one. Prefixes like `mixamorig:` or `JointType.` do not count."""
    spellings, name = _spellings(synonyms), re.sub(r"\.(?=[LRlr]$)", "_", name)  # Blender's `forearm.L`.
    return spellings.get(squash(name)) or spellings.get(squash(re.split(r"[:.]|^DEF-|(?i:joint_?(?:type)?)", name)[-1]))


def connect(name: str, joints: Sequence[str]) -> Layout:
    """A layout with the parts and bones that follow from its joints' standard names."""
    parts = {part: [joint for joint in chain if joint in joints] for part, chain in _chains().items()}
    if "neck" in joints and "spine_shoulder" not in joints:
        parts["trunk"].append(parts["head"].pop(0))
    trunk = parts["trunk"]
    branches = {
        joint.replace("*", side): parents.replace("*", side).split()
        for joint, parents in _BRANCHES.items()
        for side in SIDES
    }
    roots = {part: trunk[:1] if part.startswith("leg") else trunk[-1:] for part in parts}
    roots["trunk"] = []
    if not trunk:  # As in COCO, where hips and shoulders frame the body.
        roots |= {f"arm_{side}": parts[f"leg_{side}"][:1] for side in SIDES} | {"leg_right": parts["leg_left"][:1]}
    bones = []
    for part, members in parts.items():
        for i, joint in enumerate(members):
            candidates = [*branches.get(joint, members[:i][-1:]), *members[:i][:1], *roots[part]]
            bones += [(parent, joint) for parent in candidates if parent in joints][:1]
    for side in SIDES:
        wrist, *knuckles = hand = hand_joints(side)
        parts[f"hand_{side}"] = [joint for joint in hand if joint in joints]
        for i, joint in enumerate(knuckles):
            inner = [*knuckles[i - i % 4 : i][::-1], wrist, f"wrist_{side}"]
            bones += [(parent, joint) for parent in inner if parent in joints and joint in joints][:1]
        bones += [(f"wrist_{side}", wrist)] * ({f"wrist_{side}", wrist} <= set(joints))
    parts["face"] = [joint for joint in joints if joint.startswith("face_") and joint[5:].isdecimal()]
    return Layout(name, tuple(joints), tuple(bones), tuple((part, tuple(m)) for part, m in parts.items() if m))
