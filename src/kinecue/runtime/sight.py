"""Which classes can be told from the joints that are in view. A filled-in joint must not fire an event."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinecue.core.skeletons.layout import Layout

# The share of a class's movement that must be in view. Either hand of a two-handed gesture is half.
MOVEMENT = 0.25
# The share of a body that must be in view. The upper body has more than this, and the head or the legs alone have less.
BODY = 0.4


@dataclass(frozen=True)
class Need:
    """What must be in view for a class to fire."""

    movement: tuple[float, ...]
    """Each joint's share of the class's movement."""
    least_movement: float = MOVEMENT
    least_body: float = BODY


def body_shares(layout: Layout) -> np.ndarray:
    """`(joints,)`: every part counts the same, since a face may have more joints than the rest."""
    shares = np.zeros(len(layout.joints))
    for joints in [joints for _, joints in layout.parts] or [layout.joints]:
        shares[layout.indices(joints)] += 1 / len(joints)
    return shares / shares.sum()


class Sight:
    def __init__(self, layout: Layout, classes: int, needs: Sequence[Need]) -> None:
        needs = needs or [assumed_need(layout)] * classes
        self._body, self._least_body = body_shares(layout), np.array([need.least_body for need in needs])
        self._movement = np.array([need.movement for need in needs]).T
        self._least_movement = np.array([need.least_movement for need in needs])

    def hidden(self, ticks: np.ndarray) -> np.ndarray:
        """`(ticks, classes)`: True where `(ticks, joints, dims)` shows too little for a class."""
        seen = ~np.isnan(ticks[..., 0])
        return (seen @ self._movement < self._least_movement) | ((seen @ self._body)[:, None] < self._least_body)


def assumed_need(layout: Layout) -> Need:
    """A model of format 1 does not say what its classes move, so each needs some of an arm, as most gestures do."""
    arms = {joint for side in ("left", "right") for joint in layout.part(f"arm_{side}")}
    arms = {joint for joint in arms if not joint.startswith(("clavicle", "shoulder"))}
    return Need(tuple(float(joint in arms) for joint in layout.joints), float(bool(arms)))
