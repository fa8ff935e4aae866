"""The training loop."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from kinecue.core.errors import KinecueError
from kinecue.models.job import Job, Track
from kinecue.models.stream.fit.data.augment import Augmenter
from kinecue.models.stream.fit.data.crops import Sampler
from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.invention import Inventor
from kinecue.models.stream.fit.data.skeleton import measure
from kinecue.models.stream.fit.features import Features, paired
from kinecue.models.stream.fit.loss import Targets, loss
from kinecue.models.stream.fit.network import Network, dilations_for
from kinecue.models.stream.fit.optimiser import Optimiser
from kinecue.models.stream.fit.recipe import Recipe

LOOKAHEAD = 0.5
# A shorter cycle mirrors nothing. Until the network has learned the mark on mirrored crops, it confuses left and right.
MIRROR_STEPS = 600


def delay_of(job: Job) -> int:
    """The look-ahead in whole ticks, rounded down."""
    return math.floor((LOOKAHEAD if job.options.lookahead is None else job.options.lookahead) * job.rate + 1e-6)


class Batch(NamedTuple):
    features: Tensor
    """`(ticks, crops, size)`."""
    targets: Targets
    mirrored: Tensor
    """`(crops,)`."""


class Trainer:
    """A network and all that it takes to go on training it."""

    def __init__(self, job: Job, recipe: Recipe) -> None:
        self.job, self.recipe = job, recipe
        self.rng = np.random.default_rng(job.options.seed)
        torch.manual_seed(job.options.seed)
        self.delay = delay_of(job)
        context = max(
            recipe.context,
            self.delay + min(round(recipe.reach * max(job.durations) * job.rate), recipe.longest_context),
        )
        self.ticks = max(recipe.crop_ticks, round(1.5 * context))

        frames = np.concatenate([track.joints for track in job.train])
        chosen = self.rng.integers(1, len(frames), 4000)
        self.skeleton = measure(job.layout, frames[chosen[: max(50, 400_000 // frames.shape[1] ** 2)]])
        self.augment = Augmenter(self.skeleton, job.up, recipe, self.rng)
        features = Features(self.skeleton, job.dims)
        now, before = (torch.from_numpy(self.skeleton.filler(frames[at, None])) for at in (chosen, chosen - 1))
        features.calibrate(paired(now, before))
        dilations = dilations_for(context, recipe.blocks, recipe.taps)
        self.network = Network(features, len(job.classes), recipe.channels, recipe.taps, dilations).to(job.device)

    def train(self, tracks: Sequence[Track], steps: int, stage: str) -> None:
        """One cycle of the learning rate."""
        recipe, optimiser = self.recipe, self._optimiser()
        footage = Footage.of(tracks, self.skeleton.filler, recipe.brevity)
        self.sampler = sampler = Sampler(footage, self.skeleton.anchor, recipe, self.rng)
        self.inventor = Inventor(footage, self.skeleton, self.job.rate, recipe.invention, self.rng)
        used = steps / recipe.echoes * recipe.crops * recipe.crop_ticks * recipe.invented
        rounds = max(1, round(used / (recipe.invention.reuse * recipe.invention.ticks)))
        favour = torch.zeros(self.network.width, device=self.job.device)
        favour[1:] = sampler.action_bias(self.ticks)
        for step in range(steps):
            if recipe.invented and step % math.ceil(steps / rounds) == 0:
                sampler.mix_in(self.inventor.invent(min(recipe.invention.ticks, round(used))))
            if step % self.recipe.echoes == 0:
                batch = self._batch(sampler, self._mirror_share(step, steps))
            self._loss(batch, favour).backward()
            pace = min((step + 1) / (0.1 * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2
            optimiser.step(pace * self.recipe.learning_rate)
            self.job.progress(stage, step + 1, steps)
        if not all(weights.isfinite().all() for weights in self.network.parameters()):
            raise KinecueError("training diverged. Look for wild coordinates in the takes with `kinecue inspect`.")

    def _mirror_share(self, step: int, steps: int) -> float:
        """Mirroring fades out, so that the network ends up fitted to the sides that people really use."""
        if steps < MIRROR_STEPS:
            return 0
        return float(np.interp(step / steps, self.recipe.mirror_fade, (self.recipe.mirror, 0)))

    def _optimiser(self) -> Optimiser:
        return Optimiser(self.network, self.recipe.weight_decay, self._precision)

    def _batch(self, sampler: Sampler, mirror: float) -> Batch:
        recipe, device = self.recipe, self.job.device
        crops = sampler.sample(max(4, recipe.crops * recipe.crop_ticks // self.ticks), self.ticks + 1)
        mirrored = self.augment.mirror(crops.joints, mirror)
        joints = self.augment(torch.from_numpy(crops.joints)).to(device)
        labels, weights, progress = (
            torch.from_numpy(values[1:]).to(device) for values in (crops.labels, crops.weights, crops.progress)
        )
        return Batch(
            self.network.features(paired(joints[1:], joints[:-1])).unflatten(0, (self.ticks, -1)).to(self._precision),
            Targets(F.one_hot(labels, self.network.width).float(), weights[..., None], progress),
            torch.from_numpy(mirrored).to(device),
        )

    def _loss(self, batch: Batch, favour: Tensor) -> Tensor:
        with torch.autocast(batch.features.device.type, torch.bfloat16, enabled=self._precision == torch.bfloat16):
            embedded, targets = self._mixed(self._embedded(batch), batch.targets)
            logits = self.network(embedded)
        return loss(logits, targets, self.delay, favour, self.recipe.overlap)

    def _embedded(self, batch: Batch) -> Tensor:
        """The first layer's outputs, with some of each crop's features dropped and the rest offset."""
        recipe, network, features = self.recipe, self.network, batch.features
        kept = torch.rand(features.shape[1:], device=features.device) >= recipe.feature_dropout
        kept = kept / (1 - recipe.feature_dropout)
        offset = torch.randn_like(kept) * torch.where(network.features.is_motion > 0, *recipe.offsets)
        features = torch.addcmul(offset.to(features), features, kept.to(features))
        return network.embed(features) + network.mark(batch.mirrored[:, None] * kept)

    def _mixed(self, embedded: Tensor, targets: Targets) -> tuple[Tensor, Targets]:
        """Each crop with a little of another mixed in."""
        if not self.recipe.mixup:
            return embedded, targets
        share = self.rng.beta(self.recipe.mixup, self.recipe.mixup, (embedded.shape[1], 1))
        other = torch.from_numpy(np.minimum(share, 1 - share))
        embedded, classes, weights = (
            values.lerp(values.roll(1, 1), other.to(values)) for values in (embedded, targets.classes, targets.weights)
        )
        return embedded, targets._replace(classes=classes, weights=weights)

    @cached_property
    def _precision(self) -> torch.dtype:
        """bfloat16 where the processor has instructions for it. Elsewhere it is emulated, and slower than float32."""
        native = torch.cpu.get_capabilities().get("avx512_bf16") and torch.ops.mkldnn._is_mkldnn_bf16_supported()
        return torch.bfloat16 if native and self.job.device == "cpu" else torch.float32
