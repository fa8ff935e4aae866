"""From joints to what the network sees. It runs inside the exported graph, so training and detection share it."""

from itertools import combinations

import numpy as np
import torch
from torch import Tensor, nn

from kinecue.models.stream.fit.data.skeleton import Skeleton

# Features level off at this many times their usual deviation. It bounds what one glitch of the tracker can do.
REACH = 3.0


class Features(nn.Module):
    """Vectors and their lengths: from the body's centre to each joint, along each bone, between key joints, and how
    each joint and each bone has moved since the last tick.

    All are in units of the body's size in that frame, so place, build and units do not matter. One matrix product
    gives every vector, because each node of the graph costs more than its arithmetic.
    """

    to_vectors: Tensor
    to_size: Tensor
    gain: Tensor
    bias: Tensor
    is_motion: Tensor

    def __init__(self, skeleton: Skeleton, dims: int) -> None:
        super().__init__()
        joints = np.eye(skeleton.joints)
        pairs = np.array(list(combinations(skeleton.keys, 2)))
        still = [skeleton.differences(skeleton.bones), joints - skeleton.anchor[:, None], skeleton.differences(pairs)]
        moving = [joints, still[0]]
        self.groups = [part.shape[1] for part in still + moving]
        to_vectors = np.block([still + moving, [0 * part for part in still] + [-part for part in moving]])
        to_size = np.zeros((sum(self.groups), 1))
        trust = skeleton.lengths * skeleton.steadiness**2
        to_size[: len(skeleton.bones), 0] = trust / (trust @ skeleton.lengths or 1)
        self.dims, self.size = dims, (dims + 1) * sum(self.groups)
        buffers = {
            "to_vectors": to_vectors,
            "to_size": to_size,
            "gain": np.ones(self.size),
            "bias": np.zeros(self.size),
            "is_motion": np.tile(to_vectors[skeleton.joints :].any(axis=0), dims + 1),
        }
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))

    def forward(self, pairs: Tensor) -> Tensor:
        """`(ticks * bodies, size)` from what `paired` gives."""
        scaled = self._raw(pairs).mul_(self.gain).add_(self.bias)
        # The same function: PyTorch's sigmoid is several times faster than its tanh, and the graph saves three nodes.
        return scaled.mul_(2).sigmoid_().mul_(2).sub_(1) if self.training else scaled.tanh_()

    def calibrate(self, pairs: Tensor) -> None:
        """Learn each feature's usual value and deviation from a sample."""
        raw = self._raw(pairs)
        raw = raw.clamp(*raw.quantile(torch.tensor([0.002, 0.998]), dim=0))
        deviation = (raw - raw.mean(0)).abs().mean(0).view(self.dims + 1, -1)
        # The floor keeps a feature that barely moves from being blown up into noise.
        floors = [0.2 * group[:-1].mean().expand_as(group) for group in deviation.split(self.groups, 1)]
        self.gain[:] = 1 / (REACH * (deviation + torch.cat(floors, 1))).flatten().clamp(min=1e-12)
        self.bias[:] = -raw.mean(0) * self.gain

    def _raw(self, pairs: Tensor) -> Tensor:
        vectors = pairs @ self.to_vectors
        lengths = (vectors * vectors).sum(2, keepdim=True).sqrt()
        size = (lengths @ self.to_size).clamp(min=1e-12)
        return torch.cat([vectors, lengths], 2).div_(size).reshape(-1, self.size)


def paired(frames: Tensor, previous: Tensor) -> Tensor:
    """`(ticks, bodies, dims, 2 * joints)` from whole `(ticks, bodies, joints, dims)` and the tick before each."""
    return torch.cat([frames.mT, previous.mT], 3)
