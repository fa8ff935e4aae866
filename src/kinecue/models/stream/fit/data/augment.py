"""Other cameras, other bodies and worse sensors than the ones that were recorded."""

import numpy as np
import torch
from torch import Tensor

from kinecue.core.skeletons.axes import up_vector
from kinecue.models.stream.fit.data.skeleton import Skeleton
from kinecue.models.stream.fit.recipe import Recipe


class Augmenter:
    def __init__(self, skeleton: Skeleton, up: str | None, recipe: Recipe, rng: np.random.Generator) -> None:
        self.skeleton, self.up, self.recipe, self.rng = skeleton, up, recipe, rng
        self._noise = torch.empty(0)

    def mirror(self, joints: np.ndarray, share: float) -> np.ndarray:
        """Swap left and right in a share of the crops `(ticks, crops, joints, dims)`, in place, and say in which."""
        twins = self.skeleton.twins
        chosen = np.less(self.rng.random(joints.shape[1]), share if twins != sorted(twins) else 0)
        joints[:, chosen] = joints[:, chosen][:, :, twins]
        joints[:, chosen, :, 1 if self.up in ("+x", "-x") else 0] *= -1
        return chosen

    def __call__(self, joints: Tensor) -> Tensor:
        """Whole `(ticks, crops, joints, dims)`, each crop as another sensor might have seen another person do it."""
        ticks, crops, count, dims = joints.shape
        joints = self._view(crops, dims) @ joints.permute(1, 3, 0, 2).reshape(crops, dims, -1)
        joints = joints.view(crops, -1, count) @ self._build(crops).mT
        level = float(np.median(self.skeleton.lengths)) * self.recipe.noise * torch.rand(crops, 1, 1) ** 3
        joints = joints.addcmul_(level, self._normal(joints.numel()).view_as(joints)) @ self._losses(crops).mT
        return joints.view(crops, dims, ticks, count).permute(2, 0, 3, 1)

    def _view(self, crops: int, dims: int) -> Tensor:
        """`(crops, dims, dims)`: a small turn in any direction, a larger one about the up axis, and a stretch."""
        recipe = self.recipe
        spin = torch.zeros(crops, dims, dims).uniform_(-recipe.tilt, recipe.tilt).triu(1)
        if dims == 3 and self.up:
            a, b = np.flatnonzero(up_vector(self.up, dims) == 0)
            spin[:, a, b].uniform_(-recipe.yaw, recipe.yaw)
        stretch = torch.empty(crops, dims, 1).uniform_(1 - recipe.stretch, 1 + recipe.stretch)
        return stretch * torch.linalg.matrix_exp(spin - spin.mT)

    def _build(self, crops: int) -> Tensor:
        """`(crops, joints, joints)`: lengthens or shortens each bone."""
        skeleton = self.skeleton
        change = self.recipe.stretch * self.rng.uniform(-1, 1, (crops, 1, len(skeleton.bones)))
        moves = (skeleton.beyond * change) @ skeleton.differences(skeleton.bones).T
        return torch.from_numpy(np.eye(skeleton.joints) + moves).float()

    def _losses(self, crops: int) -> Tensor:
        """`(crops, joints, joints)`: hides a limb or scattered joints in some crops, and fills them in again."""
        skeleton, rng, share = self.skeleton, self.rng, self.recipe.missing
        lost = (rng.random((crops, skeleton.joints)) < 0.12) & (rng.random((crops, 1)) < share)
        for crop in np.flatnonzero(rng.random(crops) < share) if skeleton.occluded else ():
            lost[crop, skeleton.occluded[rng.integers(len(skeleton.occluded))]] = True
        lost[lost.all(axis=1)] = False
        return torch.from_numpy(np.stack([skeleton.filler.weights(missing) for missing in lost]))

    def _normal(self, count: int) -> Tensor:
        """A stretch of one pool of noise, since drawing it anew would take as long as the rest."""
        if len(self._noise) < 4 * count:
            self._noise = torch.randn(4 * count)
        start = self.rng.integers(len(self._noise) - count)
        return self._noise[start : start + count]
