"""From raw joints to what the network sees. It runs inside the exported graph, so training and detection share it.

Everything is a matrix product or an element-wise step on flat frames, which is what ONNX Runtime does fastest.
"""

from itertools import combinations

import numpy as np
import torch
from torch import Tensor, nn

from kinecue.training.stream.skeleton import Skeleton

# Standard deviations. It bounds what one glitch of the tracker can do.
CLIP = 6.0


class Features(nn.Module):
    """Pose about the body's centre, each joint's movement since the last tick, and distances between key joints.

    All are in units of the body's size in that frame, so place, build and units do not matter. A missing joint is
    taken to be at rest in its usual place.
    """

    to_centre: Tensor
    from_centre: Tensor
    to_bones: Tensor
    bone_ends: Tensor
    bone_sizes: Tensor
    to_pairs: Tensor
    sum_dims: Tensor
    rest: Tensor
    gain: Tensor
    bias: Tensor

    def __init__(self, skeleton: Skeleton, dims: int) -> None:
        super().__init__()
        pairs = np.array(list(combinations(skeleton.keys, 2)))
        bones = skeleton.differences(skeleton.bones)
        self.inputs = skeleton.joints * dims
        self.size = 2 * self.inputs + len(pairs)
        per_axis = {
            "to_centre": skeleton.anchor[:, None],
            "from_centre": np.ones((1, skeleton.joints)),
            "to_bones": bones * skeleton.steadiness,
            "bone_ends": np.abs(bones),
            "to_pairs": skeleton.differences(pairs),
        }
        buffers = {name: np.kron(matrix, np.eye(dims)) for name, matrix in per_axis.items()} | {
            "bone_sizes": np.repeat((skeleton.lengths * skeleton.steadiness) ** 2 / dims, dims)[:, None],
            "sum_dims": np.kron(np.eye(len(pairs)), np.ones((dims, 1))),
            "rest": np.zeros(self.inputs),
            "gain": np.ones(self.size),
            "bias": np.zeros(self.size),
        }
        for name, values in buffers.items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))

    def forward(self, frames: Tensor, previous: Tensor) -> Tensor:
        """`(n, size)` from frames and the frames before them, both `(n, joints * dims)` with NaN for missing."""
        return (self._raw(frames, previous) * self.gain + self.bias).clamp(-CLIP, CLIP)

    def calibrate(self, frames: Tensor, previous: Tensor) -> None:
        """Learn the usual pose and the spread of each feature from a sample."""
        self.rest[:] = torch.nan
        self.rest[:] = self._pose(frames)[0].nanmean(0).nan_to_num()
        raw = self._raw(frames, previous)
        raw = raw.clamp(*raw.quantile(torch.tensor([0.002, 0.998], device=raw.device), dim=0))
        for part in (slice(self.inputs), slice(self.inputs, 2 * self.inputs), slice(2 * self.inputs, None)):
            # The floor keeps a feature that barely moves from being blown up into noise.
            spread = raw[:, part].std(0)
            self.gain[part] = 1 / (spread + 0.2 * spread.mean()).clamp(min=1e-12)
        self.bias[:] = -raw.mean(0) * self.gain

    def _pose(self, frames: Tensor) -> tuple[Tensor, Tensor]:
        known = frames == frames
        seen, filled = known.float(), torch.where(known, frames, 0.0)
        centre = (filled @ self.to_centre) / (seen @ self.to_centre)
        whole = torch.relu(seen @ self.bone_ends - 1)
        bones = (filled @ self.to_bones) * whole
        size = ((bones * bones).sum(1, keepdim=True) / (whole @ self.bone_sizes)).sqrt()
        pose = (frames - centre @ self.from_centre) / size
        return torch.where(pose.abs() < 1e15, pose, self.rest), size

    def _raw(self, frames: Tensor, previous: Tensor) -> Tensor:
        pose, size = self._pose(frames)
        motion = (frames - previous) / size
        gaps = pose @ self.to_pairs
        distances = ((gaps * gaps) @ self.sum_dims).sqrt()
        return torch.cat([pose, torch.where(motion == motion, motion, 0.0), distances], 1)
