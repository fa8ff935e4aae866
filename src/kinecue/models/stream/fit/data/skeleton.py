"""What the features and the augmentation need to know about a body, from its layout and from how it moves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinecue.core.skeletons.layout import Layout
from kinecue.models.stream.fit.data.limbs import Limbs, beyond, limbs_of
from kinecue.runtime.filler import Filler

# Distances are taken among at most this many joints, since pairs grow with the square.
KEY_JOINTS = 8
# The share of a joint's variance that is put down to noise. It keeps stand-ins for missing joints from jittering.
NUGGET = 0.01


@dataclass(frozen=True, eq=False)
class Skeleton:
    bones: np.ndarray
    """`(joints - 1, 2)` parent and child: one tree over all joints, parents first."""
    lengths: np.ndarray
    """`(bones,)` usual lengths, in the data's units."""
    steadiness: np.ndarray
    """`(bones,)` how far each bone can be trusted to tell the body's size."""
    anchor: np.ndarray
    """`(joints,)` weights of the joints whose mean is the body's centre."""
    keys: list[int]
    """Joints that lie far apart: the ends of the limbs first."""
    limbs: Limbs
    occluded: list[list[int]]
    """Groups of joints that a sensor may lose together."""
    twins: list[int]
    """Each joint's counterpart on the other side, or itself."""
    filler: Filler

    @property
    def joints(self) -> int:
        return len(self.anchor)

    @cached_property
    def beyond(self) -> np.ndarray:
        """`(joints, bones)`: multiplies bones into the joints' places, seen from the root."""
        return beyond(self.bones)

    def differences(self, pairs: np.ndarray) -> np.ndarray:
        """`(joints, pairs)`: multiplies joints into the vectors from the first of each pair to the second."""
        identity = np.eye(self.joints, dtype=np.float32)
        return identity[:, pairs[:, 1]] - identity[:, pairs[:, 0]]


def measure(layout: Layout, frames: np.ndarray) -> Skeleton:
    """From a sample `(frames, joints, dims)`. Where the layout has no bones, near and rigid pairs stand in for them."""
    count = len(layout.joints)
    gaps = np.ma.masked_invalid(np.linalg.norm(frames[:, :, None] - frames[:, None], axis=-1))
    usual = np.ma.median(gaps, axis=0)
    spread = np.abs(gaps - usual).mean(axis=0)
    farthest = float(usual.filled(0).max()) or 1.0
    cost = (usual + 4 * spread).filled(100 * farthest)
    for bone in layout.bones:
        parent, child = layout.indices(bone)
        cost[parent, child] = cost[child, parent] = -1

    trunk = layout.indices(layout.part("trunk"))
    trunk += [layout.indices(part)[0] for name, part in layout.parts if name.startswith(("arm", "leg"))]
    bones = _spanning_tree(cost, trunk[0] if trunk else int(cost.sum(axis=1).argmin()))
    lengths, wobble = (values.filled(0)[bones[:, 0], bones[:, 1]] for values in (usual, spread))
    anchor = np.zeros(count, dtype=np.float32)
    anchor[trunk or slice(None)] = 1
    parts = [layout.indices(part) for name, part in layout.parts if name != "trunk"]
    legs = [layout.indices(layout.part(f"leg_{side}")) for side in ("left", "right")]
    groups = [legs[0] + legs[1], legs[0][1:] + legs[1][1:]] if legs[0] or legs[1] else []
    return Skeleton(
        bones,
        lengths.astype(np.float32),
        (1 / (wobble + 0.05 * lengths + 1e-3 * farthest)).astype(np.float32),
        anchor / anchor.sum(),
        _far_apart(bones, lengths, count),
        limbs_of(layout, bones, lengths),
        groups or parts,
        list(layout.mirrored),
        Filler(_precision((gaps**2).mean(axis=0).filled(farthest**2))),
    )


def _precision(squares: np.ndarray) -> np.ndarray:
    """The inverse covariance of joints about their mean, from their mean squared distances `(joints, joints)`."""
    centring = np.eye(len(squares)) - 1 / len(squares)
    variances, axes = np.linalg.eigh(-centring @ squares @ centring / (squares.mean() or 1))
    inverse = (axes / (variances.clip(min=0) + NUGGET)) @ axes.T
    return centring @ inverse @ centring


def _spanning_tree(cost: np.ndarray, root: int) -> np.ndarray:
    inside, bones = np.arange(len(cost)) == root, []
    for _ in range(len(cost) - 1):
        parent, child = np.unravel_index(np.where(inside[:, None] & ~inside, cost, np.inf).argmin(), cost.shape)
        inside[child] = True
        bones.append((parent, child))
    return np.array(bones, dtype=np.int64).reshape(-1, 2)


def _far_apart(bones: np.ndarray, lengths: np.ndarray, count: int) -> list[int]:
    """The root, and then each time the joint farthest along the bones from those already chosen."""
    along = np.zeros((count, count))
    placed = [int(bones[0, 0])]
    for (parent, child), length in zip(bones.tolist(), lengths, strict=True):
        along[child, placed] = along[placed, child] = along[parent, placed] + length
        placed.append(child)
    keys = placed[:1]
    while len(keys) < min(KEY_JOINTS, count):
        keys.append(int(along[keys].min(axis=0).argmax()))
    return keys
