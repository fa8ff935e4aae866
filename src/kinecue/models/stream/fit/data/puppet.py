"""The recorded body as a puppet: its poses as bones, which can be blended, mirrored and bent."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.skeleton import Skeleton


class Poses(NamedTuple):
    """In 3D. A flat skeleton lies at z = 0, so that a limb which turns out of the picture is foreshortened."""

    bones: Tensor
    """`(ticks, 3, bones)`."""
    root: Tensor
    """`(ticks, 3)`."""


class Puppet:
    def __init__(self, footage: Footage, skeleton: Skeleton) -> None:
        self._skeleton, self._dims = skeleton, footage.joints.shape[-1]
        joints = np.pad(footage.joints, ((0, 1), (0, 0), (0, 3 - self._dims)))
        self.sides = _sideways(joints[footage.starts], np.array(skeleton.twins))
        """`(actions, 3)`: the body's left-right axis as each action begins."""
        self.mirrored = len(joints)
        """Added to a position, it gives the mirror image."""
        first, _ = footage.surroundings
        side = self.sides[(np.searchsorted(first, np.arange(len(joints)), side="right") - 1).clip(min=0), None]
        both = torch.from_numpy(np.concatenate([joints, reflected(joints[:, skeleton.twins], side)])).mT
        self._bones = both @ torch.from_numpy(skeleton.differences(skeleton.bones))
        self._roots = both[..., skeleton.bones[0, 0]]

    def at(self, positions: np.ndarray) -> Poses:
        """At fractional ticks of the footage."""
        low, share = torch.from_numpy(positions.astype(np.int64)), torch.from_numpy(positions % 1).float()[:, None]
        return Poses(
            self._bones.index_select(0, low).lerp_(self._bones.index_select(0, low + 1), share[..., None]),
            self._roots[low].lerp_(self._roots[low + 1], share),
        )

    def joints(self, poses: Poses) -> np.ndarray:
        """`(ticks, joints, dims)`."""
        joints = poses.bones @ torch.from_numpy(self._skeleton.beyond.T) + poses.root[..., None]
        return joints[:, : self._dims].mT.contiguous().numpy()


def blended(bones: Tensor, other: Tensor, shares: Tensor) -> Tensor:
    """Each bone turned its share `(ticks, 1, bones)` of the way to the other's direction, without shrinking."""
    mixed = bones.lerp(other, shares)
    return mixed.mul_(_lengths(bones).lerp_(_lengths(other), shares.clamp(0, 1)) / _lengths(mixed))


def bent(bones: Tensor, turns: Tensor) -> Tensor:
    """`(ticks, 3, bones)`, each about its rotation vector, by Rodrigues' formula."""
    angles = _lengths(turns)
    axes = turns / angles
    across = _cross(axes, bones)
    return bones.addcmul(angles.sin(), across).addcmul_(1 - angles.cos(), _cross(axes, across))


def reflected(vectors: np.ndarray, normals: np.ndarray) -> np.ndarray:
    return vectors - 2 * (vectors * normals).sum(axis=-1, keepdims=True) * normals


def _lengths(vectors: Tensor) -> Tensor:
    x, y, z = vectors.split(1, 1)
    return (x * x).addcmul_(y, y).addcmul_(z, z).add_(1e-20).sqrt_()


def _cross(a: Tensor, b: Tensor) -> Tensor:
    """Along the second axis, where `torch.linalg.cross` is several times slower."""
    return torch.stack([(a[:, i - 2] * b[:, i - 1]).addcmul_(a[:, i - 1], b[:, i - 2], value=-1) for i in range(3)], 1)


def _sideways(poses: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """`(poses, 3)` unit vectors between twin joints, or along x in a layout without sides."""
    sided = twins > np.arange(len(twins))
    gaps = poses[:, sided] - poses[:, twins[sided]]
    side = (gaps * np.sign((gaps * gaps[:, :1]).sum(axis=2, keepdims=True))).sum(axis=1)
    side[~side.any(axis=1), 0] = 1
    return side / np.linalg.norm(side, axis=1, keepdims=True)
