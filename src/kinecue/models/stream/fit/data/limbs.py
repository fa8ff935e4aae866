"""The hinges about which a body of any layout can be bent, and how often and how far each limb moves."""

from typing import NamedTuple

import numpy as np

from kinecue.core.skeletons.layout import Layout

MOST_CHAINS, HINGES_A_LIMB = 12, 3


class Habit(NamedTuple):
    often: float
    """How often the limb takes part in a movement, compared with an arm."""
    range: float
    """The usual angle at its longest bone, in radians."""
    telling: float
    """What its bones count for when movements are compared. People do all sorts of things with their arms as they
    duck, so a rare movement of the legs or the trunk says more."""


_HABITS = {"arm": Habit(1, 1, 1), "leg": Habit(0.25, 0.6, 2), "head": Habit(0.1, 0.4, 2), "face": Habit(0.1, 0.1, 1)}
_OTHER, _TRUNK = Habit(0.7, 0.7, 1), Habit(0.25, 0.4, 2)
# A standing body seldom turns as a whole. A hand or an animal does so all the time.
_WHOLE_BODY, _WHOLE_OTHER = Habit(0.1, 0.4, 2), Habit(0.7, 0.6, 1)


class Limbs(NamedTuple):
    often: np.ndarray
    """`(limbs,)`. The trunk and the whole body count as limbs too."""
    bones: np.ndarray
    """`(limbs, bones)`: 1 where a bone belongs to a limb. The whole body stands for both legs."""
    telling: np.ndarray
    """`(bones,)`."""
    turned: np.ndarray
    """`(hinges, bones)`: 1 where a hinge turns a bone."""
    limb: np.ndarray
    """`(hinges,)`: the limb of each."""
    range: np.ndarray
    """`(hinges,)` radians."""
    twin: np.ndarray
    """`(hinges,)`: each one's counterpart on the other side, or itself."""


def beyond(bones: np.ndarray) -> np.ndarray:
    """`(joints, bones)`: 1 where a joint lies beyond a bone, seen from the root. Parents come first in `bones`."""
    result = np.zeros((len(bones) + 1, len(bones)), dtype=np.float32)
    for bone, (parent, child) in enumerate(bones.tolist()):
        result[child] = result[parent]
        result[child, bone] = 1
    return result


def limbs_of(layout: Layout, bones: np.ndarray, lengths: np.ndarray) -> Limbs:
    """The layout's parts where it names them, and elsewhere the unbranched chains of `bones`."""
    below, children = beyond(bones)[bones[:, 1]].T, bones[:, 1].tolist()
    chains = _named_chains(layout, bones) + _unnamed_chains(layout, bones, lengths)
    hinges = [
        (limb, bone, habit.range * lengths[bone] / (lengths[chain].max() or 1))
        for limb, (chain, habit) in enumerate(chains)
        for bone in sorted(chain, key=lambda bone: -lengths[bone])[:HINGES_A_LIMB]
    ]
    tips = [children[bone] for _, bone, _ in hinges]
    twins = [tips.index(twin) if (twin := layout.mirrored[tip]) in tips else i for i, tip in enumerate(tips)]
    own = np.array([below[chain].max(axis=0) for chain, _ in chains]).reshape(-1, len(bones))
    legs = np.isin(children, layout.indices(layout.part("leg_left") + layout.part("leg_right")))
    is_body = any(name.startswith(("arm", "leg")) for name, _ in layout.parts)
    habits = [*(habit for _, habit in chains), _TRUNK, _WHOLE_BODY if is_body else _WHOLE_OTHER]
    members = np.vstack([own, ~legs & ~own.any(axis=0), legs]).astype(np.float32)
    telling = np.array([habit.telling for habit in habits], dtype=np.float32)
    return Limbs(
        np.array([habit.often for habit in habits]),
        members,
        (members * telling[:, None]).max(axis=0),
        np.array([*(below[bone] for _, bone, _ in hinges), ~legs, np.ones(len(bones))], dtype=np.float32),
        np.array([*(limb for limb, _, _ in hinges), len(chains), len(chains) + 1]),
        np.array([*(angle for _, _, angle in hinges), habits[-2].range, habits[-1].range], dtype=np.float32),
        np.array([*twins, len(hinges), len(hinges) + 1]),
    )


def _named_chains(layout: Layout, bones: np.ndarray) -> list[tuple[list[int], Habit]]:
    """A limb bends at the bones inside it. A head is rigid, and bends at the bone that leads into it."""
    chains = []
    for name, part in layout.parts:
        members = layout.indices([joint for joint in part if not joint.startswith("clavicle")])
        from_inside, to_inside = np.isin(bones, members).T
        chain = np.flatnonzero(to_inside & (~from_inside if name == "head" else from_inside)).tolist()
        if chain and not name.startswith(("trunk", "hand")):
            chains.append((chain, _HABITS.get(name.partition("_")[0], _OTHER)))
    return chains


def _unnamed_chains(layout: Layout, bones: np.ndarray, lengths: np.ndarray) -> list[tuple[list[int], Habit]]:
    """Among them are the fingers of a body that has whole hands."""
    named = layout.indices([joint for name, part in layout.parts if not name.startswith("hand") for joint in part])
    branches = np.bincount(bones[:, 0], minlength=len(layout.joints))
    ending: dict[int, list[int]] = {}
    for bone, (parent, child) in enumerate(bones.tolist()):
        if child not in named:
            ending[child] = [*(ending.pop(parent, []) if branches[parent] == 1 else []), bone]
    return [(chain, _OTHER) for chain in sorted(ending.values(), key=lambda chain: -lengths[chain].sum())[:MOST_CHAINS]]
