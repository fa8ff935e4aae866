"""Which joint each row of the picture shows."""

from itertools import zip_longest

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layout import Layout
from kinecue.core.skeletons.layouts import get_layout

ORDERS = ("foot-to-foot", "head-to-feet", "none")
# As the paper's authors ordered Kinect v2's joints. Their spine and thumbs follow no rule that other layouts share.
_PUBLISHED = {
    "foot-to-foot": (15, 14, 13, 12, 0, 21, 22, 7, 6, 5, 4, 20, 3, 2, 8, 9, 10, 11, 24, 23, 1, 16, 17, 18, 19),
    "head-to-feet": (3, 2, 20, 4, 8, 5, 9, 6, 10, 22, 24, 7, 11, 21, 23, 1, 0, 12, 16, 13, 17, 14, 18, 15, 19),
}


def row_order(layout: Layout, order: str) -> list[int]:
    """The layout's joint indices, from the top row down. Joints that belong to no body part come last."""
    if order not in ORDERS:
        raise KinecueError(f"--order is one of {', '.join(ORDERS)}, not {order!r}.")
    if order == "none":
        return list(range(len(layout.joints)))
    kinect = get_layout("kinect-v2").joints
    if set(layout.joints) == set(kinect):
        return layout.indices([kinect[i] for i in _PUBLISHED[order]])
    parts = dict(layout.parts)
    trunk, head, arm_left, arm_right, leg_left, leg_right = (
        parts.pop(name, ()) for name in ("trunk", "head", "arm_left", "arm_right", "leg_left", "leg_right")
    )
    fingers = parts.values()
    if order == "foot-to-foot":
        path = [leg_left[::-1], trunk[:1], arm_left[::-1], trunk[1:], head, arm_right, leg_right, *fingers]
    else:
        path = [head[::-1], trunk[-1:], _abreast(arm_left, arm_right), trunk[::-1], _abreast(leg_left, leg_right)]
        path.append(_abreast(*fingers))
    return layout.indices(list(dict.fromkeys(joint for part in (*path, layout.joints) for joint in part)))


def _abreast(*limbs: tuple[str, ...]) -> tuple[str, ...]:
    """The first joint of each limb, then the second of each, and so on."""
    return tuple(joint for level in zip_longest(*limbs) for joint in level if joint)
