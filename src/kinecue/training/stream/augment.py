"""Other cameras, other bodies and worse sensors than the ones that were recorded."""

import numpy as np
import torch
from torch import Tensor

from kinecue.core.axes import up_vector
from kinecue.training.stream.recipe import Recipe
from kinecue.training.stream.skeleton import Skeleton


def vary(joints: Tensor, skeleton: Skeleton, up: str | None, recipe: Recipe) -> Tensor:
    """`(ticks, crops, joints, dims)`, each crop as another sensor might have seen another person do it."""
    _, crops, count, dims = joints.shape
    missing = joints.isnan()
    view = _view(crops, dims, up, recipe)
    # A change of build moves every joint beyond a bone, so it is left out where any joint is unknown.
    build = _build(crops, skeleton, recipe.stretch * ~missing.any(0).flatten(1).any(1))
    both = torch.einsum("cjk,cde->cjdke", build, view).reshape(crops, count * dims, count * dims)
    joints = (joints.nan_to_num().flatten(2).transpose(0, 1) @ both).transpose(0, 1).reshape(joints.shape)
    noise = float(np.median(skeleton.lengths)) * 0.07 * torch.rand(crops, 1, 1) ** 3
    joints = joints + noise * torch.randn(joints.shape)

    lost = (torch.rand(crops, count) < 0.12) & (torch.rand(crops, 1) < recipe.missing)
    for crop in (torch.rand(crops) < recipe.missing).nonzero().flatten().tolist() if skeleton.limbs else ():
        lost[crop, skeleton.limbs[int(torch.randint(len(skeleton.limbs), ()))]] = True
    return joints.masked_fill(missing | lost[None, :, :, None], torch.nan)


def _view(crops: int, dims: int, up: str | None, recipe: Recipe) -> Tensor:
    """`(crops, dims, dims)`: a small turn in any direction, a larger one about the up axis, and a stretch."""
    spin = torch.zeros(crops, dims, dims).uniform_(-recipe.tilt, recipe.tilt).triu(1)
    if dims == 3 and up:
        a, b = np.flatnonzero(up_vector(up, dims) == 0)
        spin[:, a, b].uniform_(-recipe.yaw, recipe.yaw)
    stretch = torch.empty(crops, 1, dims).uniform_(1 - recipe.stretch, 1 + recipe.stretch)
    return torch.linalg.matrix_exp(spin - spin.mT) * stretch


def _build(crops: int, skeleton: Skeleton, amount: Tensor) -> Tensor:
    """`(crops, joints, joints)`: lengthens or shortens each bone by up to `amount` `(crops,)`."""
    beyond = torch.zeros(len(skeleton.bones), skeleton.joints)
    for bone, (parent, child) in enumerate(skeleton.bones.tolist()):
        beyond[:, child] = beyond[:, parent]
        beyond[bone, child] = 1
    change = (2 * torch.rand(crops, 1, len(skeleton.bones)) - 1) * amount[:, None, None]
    return torch.eye(skeleton.joints) + (torch.from_numpy(skeleton.differences(skeleton.bones)) * change) @ beyond
