"""BVH animations, as the world positions of their joints.

The `pybvh` package refuses joints with position channels, which Blender and inertial suits write, so it serves only to
check this module.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import layout_from_names
from kinecue.io.joints import MAX_JOINTS
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import read_text
from kinecue.io.text.numbers import number_rows

_MOTION = re.compile(r"(?i)\bMOTION\s+Frames\s*:\s*(\d{1,9})\s+Frame\s+Time\s*:\s*(\d*\.?\d+(?:e-?\d\d?)?)[ \t]*")
_STATEMENT = re.compile(
    r"\s*(?:(?:ROOT|JOINT)[ \t]+(?P<name>[^{\r\n]+)|(?P<site>End\s+Site[^{\r\n]*)|(?P<close>})|{|HIERARCHY"
    r"|OFFSET(?P<offset>(?:\s+[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?){3})"
    r"|CHANNELS\s+\d+(?P<channels>(?:\s+[XYZ](?:position|rotation))*))",
    re.IGNORECASE,
)


class _Joint(NamedTuple):
    name: str
    parent: int | None
    offset: list[float]
    channels: list[str]


def read(path: Path, options: ReadOptions) -> Poses:
    text = read_text(path)
    if not (motion := _MOTION.search(text)) or not float(motion[2]):
        raise KinecueError(f"{path}: it has no MOTION with Frames and Frame Time. It is cut short or not a BVH file.")
    joints = _hierarchy(text[: motion.start()].rstrip(), path)
    first, lines = len(text[: motion.end()].splitlines()), text[motion.end() :].splitlines()
    width = sum(len(joint.channels) for joint in joints)
    values = number_rows(lines, width, path, range(first, first + len(lines)))
    if len(values) < int(motion[1]) - 1:
        raise KinecueError(
            f"{path}, line {first + len(lines) - 1}: it ends after {len(values)} of {motion[1]} frames. The file is "
            "cut short. If that is meant, correct its Frames line."
        )
    rate = 1 / float(motion[2])
    rate = round(rate) if abs(rate - round(rate)) < 1e-4 * rate else rate  # 0.033333 means 30 a second.
    layout = layout_from_names([joint.name for joint in joints])
    with np.errstate(all="ignore"):
        return Poses(
            "bvh", _positions(joints, values), np.arange(len(values), dtype=float), rate, layout, usual_up="+y"
        )


def _hierarchy(text: str, path: Path) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int | None] = []
    at = 0
    while at < len(text):
        found = _STATEMENT.match(text, at)
        if not found or len(joints) > MAX_JOINTS or (found.lastgroup not in (None, "name") and not inside):
            rest = text[at:].lstrip()
            line = len(text[: len(text) - len(rest) + 1].splitlines())
            raise KinecueError(
                f"{path}, line {line}: {rest.splitlines()[0][:40]!r} does not belong in a BVH hierarchy."
            )
        at = found.end()
        if found["name"]:
            joints.append(_Joint(found["name"].strip(), inside[-1] if inside else None, [0, 0, 0], []))
            inside.append(len(joints) - 1)
        elif found["site"]:
            inside.append(None)
        elif found["close"]:
            inside.pop()
        elif found.lastgroup and (joint := inside[-1]) is not None:
            if found["offset"]:
                joints[joint].offset[:] = map(float, found["offset"].split())
            else:
                joints[joint].channels[:] = found["channels"].lower().split()
    if inside or not any(joint.channels for joint in joints):
        raise KinecueError(
            f"{path}, line {len(text.splitlines())}: the hierarchy ends with a joint left open, or none."
        )
    return joints


def _positions(joints: list[_Joint], values: np.ndarray) -> np.ndarray:
    """`(frames, joints, 3)`. Rotations apply in the order of their channels. A position channel replaces the offset."""
    frames, columns = len(values), iter(values.T)
    positions = np.empty((frames, len(joints), 3))
    turns: list[np.ndarray] = []
    for i, joint in enumerate(joints):
        above = np.broadcast_to(np.eye(3), (frames, 3, 3)) if joint.parent is None else turns[joint.parent]
        turn, shift = above.copy(), np.tile(np.array(joint.offset, dtype=float), (frames, 1))
        for channel in joint.channels:
            axis, column = "xyz".index(channel[0]), next(columns)
            if channel.endswith("position"):
                shift[:, axis] = column
                continue
            a, b = (axis + 1) % 3, (axis + 2) % 3
            cos, sin = np.cos(np.radians(column))[:, None], np.sin(np.radians(column))[:, None]
            turn[..., a], turn[..., b] = (
                cos * turn[..., a] + sin * turn[..., b],
                cos * turn[..., b] - sin * turn[..., a],
            )
        positions[:, i] = np.einsum("fij,fj->fi", above, shift) + (
            0 if joint.parent is None else positions[:, joint.parent]
        )
        turns.append(turn)
    return positions.astype(np.float32)
