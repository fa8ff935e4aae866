"""The training loop."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from kinecue.core.errors import KinecueError
from kinecue.training.job import Job, Track
from kinecue.training.stream.augment import vary
from kinecue.training.stream.crops import Sampler
from kinecue.training.stream.features import Features
from kinecue.training.stream.network import Network, dilations_for
from kinecue.training.stream.recipe import Recipe
from kinecue.training.stream.skeleton import measure

LOOKAHEAD = 0.5
# The network sees at least this many ticks back, and more where its look-ahead and the longest class need it.
CONTEXT = 62


class Trainer:
    """A network and all that it takes to go on training it."""

    def __init__(self, job: Job, recipe: Recipe) -> None:
        self.job, self.recipe = job, recipe
        self.rng = np.random.default_rng(job.options.seed)
        torch.manual_seed(job.options.seed)
        lookahead = LOOKAHEAD if job.options.lookahead is None else job.options.lookahead
        self.delay = math.floor(lookahead * job.rate + 1e-6)
        context = max(CONTEXT, self.delay + round(1.2 * max(job.durations) * job.rate))
        self.ticks = max(recipe.crop_ticks, round(1.5 * context))

        frames = np.concatenate([track.joints for track in job.train])
        chosen = self.rng.integers(1, len(frames), 4000)
        self.skeleton = measure(job.layout, frames[chosen[: max(50, 400_000 // frames.shape[1] ** 2)]])
        features = Features(self.skeleton, job.dims)
        features.calibrate(*(torch.from_numpy(frames[at]).flatten(1) for at in (chosen, chosen - 1)))
        network = Network(features, len(job.classes), recipe.channels, dilations_for(context, recipe.blocks))
        self.network = network.to(job.device)

    def train(self, tracks: Sequence[Track], steps: int, stage: str, pace: float = 1.0) -> None:
        """One cycle of the learning rate, which peaks at `pace` times the recipe's."""
        recipe = self.recipe
        sampler = Sampler(tracks, self.skeleton.anchor, recipe, self.rng)
        peak = recipe.learning_rate * pace
        optimiser = torch.optim.AdamW(self.network.parameters(), peak, weight_decay=recipe.weight_decay, fused=True)
        for step in range(steps):
            for group in optimiser.param_groups:
                group["lr"] = peak * min((step + 1) / (0.1 * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2
            loss = self._loss(*self._batch(sampler))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            self.job.progress(stage, step + 1, steps)
        if not all(weights.isfinite().all() for weights in self.network.parameters()):
            raise KinecueError("training diverged. Look for wild coordinates in the takes with `kinecue inspect`.")

    def _batch(self, sampler: Sampler) -> tuple[Tensor, Tensor, Tensor]:
        """Features `(ticks, crops, size)`, soft targets `(ticks, crops, width)` and progress `(ticks, crops)`."""
        recipe, device = self.recipe, self.job.device
        count = max(4, recipe.crops * recipe.crop_ticks // self.ticks)
        crops = sampler.sample(count, self.ticks + 1)
        joints = vary(torch.from_numpy(crops.joints), self.skeleton, self.job.up, recipe).flatten(2).to(device)
        features = self.network.features(joints[1:].flatten(0, 1), joints[:-1].flatten(0, 1)).view(
            self.ticks, count, -1
        )
        size = features.shape[-1]
        kept = torch.rand(count, size, device=device) >= recipe.feature_dropout
        offset = recipe.feature_offset * torch.randn(count, size, device=device)
        features = torch.addcmul(offset, features, kept / (1 - recipe.feature_dropout))
        targets = F.one_hot(torch.from_numpy(crops.labels[1:]), self.network.width).float().to(device)
        progress = torch.from_numpy(crops.progress[1:]).to(device)
        if recipe.mixup:
            share = self.rng.beta(recipe.mixup, recipe.mixup, (count, 1))
            other = torch.tensor(np.minimum(share, 1 - share), dtype=torch.float32, device=device)
            features, targets = (values.lerp(values.roll(1, 1), other) for values in (features, targets))
        return features, targets, progress

    def _loss(self, features: Tensor, targets: Tensor, progress: Tensor) -> Tensor:
        ticks, count, _ = features.shape
        with torch.autocast(features.device.type, torch.bfloat16, enabled=_quick_in_bfloat16(features.device)):
            (late, position, early), _ = self.network.logits(
                features.flatten(0, 1), self.network.blank_past(count), count
            )
        targets, progress = targets.flatten(0, 1), progress.flatten()
        skip, used = self.delay * count, (ticks - self.delay) * count
        inside = (progress[:used] > 0) * (1 - targets[:used, 0])
        placing = F.binary_cross_entropy_with_logits(position[skip:, 0], progress[:used], inside)
        return F.cross_entropy(late[skip:], targets[:used]) + 0.5 * F.cross_entropy(early, targets) + 2 * placing


def _quick_in_bfloat16(device: torch.device) -> bool:
    """Without these instructions bfloat16 is emulated, and slower than float32."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
