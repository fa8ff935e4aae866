"""A skeleton's joints and how they connect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kinecue.core.errors import KinecueError


@dataclass(frozen=True)
class Layout:
    """Named joints, in the order of a recording's joint axis.

    Names are lower case with underscores and the side last (`hand_tip_left`). The same body point has the same name in
    every layout, which lets a model run on any layout that has the joints it uses.
    """

    name: str
    joints: tuple[str, ...]
    bones: tuple[tuple[str, str], ...] = ()
    """`(parent, child)` pairs that form a tree, or several. Empty where only the names are known."""
    parts: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """`(part, joints)`, each from the body's centre outwards. A body has `trunk` (pelvis to neck), `head`, `arm_left`,
    `arm_right`, `leg_left` and `leg_right`. A hand has its wrist or palm as `trunk`, and a part per finger. MediaPipe
    Holistic adds `hand_left`, `hand_right` and `face` to a body, and the points of that face have no bones."""

    def part(self, name: str) -> tuple[str, ...]:
        """The joints of a part; none if the layout has no such part."""
        return dict(self.parts).get(name, ())

    @property
    def mirrored(self) -> tuple[int, ...]:
        """For each joint, the index of its twin on the other side, or its own where it has none."""
        index = {joint: i for i, joint in enumerate(self.joints)}
        other = {"left": "right", "right": "left", "l": "r", "r": "l"}
        twins = ("_".join(other.get(word, word) for word in joint.split("_")) for joint in self.joints)
        return tuple(index.get(twin, i) for i, twin in enumerate(twins))

    def indices(self, joints: Sequence[str]) -> list[int]:
        """Where each of `joints` lies on this layout's joint axis."""
        index = {joint: i for i, joint in enumerate(self.joints)}
        missing = [joint for joint in joints if joint not in index]
        if missing:
            raise KinecueError(f"layout {self.name} has no joint {', '.join(missing)}")
        return [index[joint] for joint in joints]

    def subset(self, joints: Sequence[str]) -> Layout:
        """Only `joints`, in this layout's order. A joint whose parent is dropped hangs on its nearest kept ancestor."""
        kept = tuple(self.joints[i] for i in sorted(set(self.indices(joints))))
        if kept == self.joints:
            return self
        parents = {child: parent for parent, child in self.bones}
        bones = []
        for joint in kept:
            parent = parents.get(joint)
            while parent is not None and parent not in kept:
                parent = parents.get(parent)
            if parent is not None:
                bones.append((parent, joint))
        parts = ((name, tuple(joint for joint in members if joint in kept)) for name, members in self.parts)
        return Layout(f"part of {self.name}", kept, tuple(bones), tuple(part for part in parts if part[1]))

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Layout:
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        return cls(
            fields["name"],
            tuple(fields["joints"]),
            tuple((parent, child) for parent, child in fields["bones"]),
            tuple((name, tuple(members)) for name, members in fields["parts"]),
        )
