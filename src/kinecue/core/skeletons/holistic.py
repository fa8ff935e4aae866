"""MediaPipe Holistic's joints, which projects name by their part and number: `pose_11`, `left_hand_8`, `face_0`."""

import re
from collections.abc import Sequence

from kinecue.core.skeletons.anatomy import FACE_POINTS, SIDES, hand_joints, snake, standard_name
from kinecue.core.skeletons.layouts import get_layout

_FILLER = re.compile(r"(?<![a-z])(mediapipe|landmarks?|lm|keypoints?|kp)(?![a-z])")
_PARTS = {
    "pose": "pose|body",
    "face": "face",
    "left": "left_?hand|hand_?left|l_?hand|lh|left(?=_[a-z])",
    "right": "right_?hand|hand_?right|r_?hand|rh|right(?=_[a-z])",
    "mass": "com|center_of_mass",
}
_NAME = re.compile("(?:" + "|".join(f"(?P<{part}>{words})" for part, words in _PARTS.items()) + ")_?(?P<joint>.+)")


def holistic_names(names: Sequence[str]) -> list[str] | None:
    """Kinecue's name for each, or None if these are not two or more of Holistic's parts.

    FreeMoCap adds centres of mass, which are no joints. Their names are empty.
    """
    with_face = get_layout("mediapipe-pose-face").joints
    if list(names) in ([str(first + i) for i in range(len(with_face))] for first in (0, 1)):
        return list(with_face)  # As in the `coords.csv` of many tutorials.
    joints = {side: hand_joints(side) for side in SIDES}
    joints |= {"pose": get_layout("mediapipe-pose").joints, "face": tuple(f"face_{i}" for i in range(FACE_POINTS))}
    split = []
    for name in names:
        if not (match := _NAME.fullmatch(snake(_FILLER.sub("", snake(name[:200]))))):
            return None
        split.append((next(part for part in _PARTS if match[part]), match["joint"]))
    if len({part for part, _ in split} - {"mass"}) < 2:
        return None
    numbers = {(part, int(joint)) for part, joint in split if joint.isdecimal()}
    first = int(all(number for _, number in numbers) and any(len(joints.get(part, ())) == n for part, n in numbers))

    def own_name(part: str, joint: str) -> str | None:
        if part == "mass":
            return ""
        if joint.isdecimal():
            return joints[part][int(joint) - first] if int(joint) - first < len(joints[part]) else None
        name = standard_name(joint) or ""
        name = name if part not in SIDES else f"{'hand_wrist' if name == 'wrist' else name}_{part}"
        return name if name in joints[part] else None

    found = [own for part, joint in split if (own := own_name(part, joint)) is not None]
    kept = list(filter(None, found))
    return found if len(found) == len(names) and len(set(kept)) == len(kept) else None
