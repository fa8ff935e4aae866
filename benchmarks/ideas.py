"""Changes to the `stream` model that were tried and not kept. They train and score, but do not export."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from kinecue.models.job import Job, Track
from kinecue.models.stream.fit.data.crops import Sampler
from kinecue.models.stream.fit.features import paired
from kinecue.models.stream.fit.recipe import Recipe
from kinecue.models.stream.fit.trainer import Batch, Trainer
from kinecue.models.vgg16.encoding.orders import row_order


def joint_features(features: Tensor, groups: list[int]) -> tuple[Tensor, Tensor]:
    """Pose and motion `(..., dims + 1, joints)`. The last row of each is its length."""
    _, pose, _, motion, _ = features.unflatten(-1, (-1, sum(groups))).split(groups, -1)
    return pose, motion


class ExtraInput(nn.Module):
    """The first layer, with more inputs."""

    def __init__(self, first: nn.Linear, extra: nn.Module, size: int) -> None:
        super().__init__()
        self.first, self.extra, self.more = first, extra, nn.Linear(size, first.out_features, bias=False)

    @property
    def weight(self) -> Tensor:
        return self.first.weight

    def forward(self, features: Tensor) -> Tensor:
        return self.first(features) + self.more(self.extra(features))


class MotionWeights(nn.Module):
    """The pose once more, with each joint weighted by its share of the last second's motion."""

    def __init__(self, groups: list[int], ticks: int) -> None:
        super().__init__()
        self.groups, self.ticks = groups, ticks

    def forward(self, features: Tensor) -> Tensor:
        pose, motion = joint_features(features, self.groups)
        total = F.pad(motion[..., -1:, :].float().cumsum(0), (0, 0, 0, 0, 0, 0, self.ticks, 0))
        weights = ((total[self.ticks :] - total[: -self.ticks]) / self.ticks).softmax(-1) * pose.shape[-1]
        return (pose * weights).flatten(-2)


class MotionWeighted(Trainer):
    def __init__(self, job: Job, recipe: Recipe) -> None:
        super().__init__(job, recipe)
        network, extra = self.network, MotionWeights(self.network.features.groups, round(job.rate))
        network.embed = ExtraInput(network.embed, extra, (job.dims + 1) * self.skeleton.joints)


class JointConvolution(nn.Module):
    def __init__(self, groups: list[int], order: Sequence[int], dims: int) -> None:
        super().__init__()
        self.groups, self.order, self.kernel = groups, list(order), nn.Linear(6 * (dims + 1), 8)

    def forward(self, features: Tensor) -> Tensor:
        rows = torch.cat(joint_features(features, self.groups), -2).mT[..., self.order, :]
        return self.kernel(torch.cat([rows[..., :-2, :], rows[..., 1:-1, :], rows[..., 2:, :]], -1)).relu().flatten(-2)


class AlongJoints(Trainer):
    """A convolution over each three neighbours in the paper's foot-to-foot order."""

    def __init__(self, job: Job, recipe: Recipe) -> None:
        super().__init__(job, recipe)
        network, order = self.network, row_order(job.layout, "foot-to-foot")
        extra = JointConvolution(self.network.features.groups, order, job.dims)
        network.embed = ExtraInput(network.embed, extra, 8 * (len(order) - 2))


class Recurrence(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm, self.lstm = nn.LayerNorm(channels), nn.LSTM(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.lstm(self.norm(x))[0]


class Recurrent(Trainer):
    def __init__(self, job: Job, recipe: Recipe) -> None:
        super().__init__(job, recipe)
        self.network.blocks.append(Recurrence(recipe.channels))


class BodyFrame(Trainer):
    """Every frame is turned about y, which must be up, until the shoulders lie along x."""

    def __init__(self, job: Job, recipe: Recipe) -> None:
        super().__init__(job, recipe)
        left, right = job.layout.indices(["shoulder_left", "shoulder_right"])

        def turn(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
            x, y, z = inputs[0].unbind(2)
            cos, sin = F.normalize(inputs[0][:, :, ::2, [right]] - inputs[0][:, :, ::2, [left]], dim=2).unbind(2)
            return torch.stack([cos * x + sin * z, y, cos * z - sin * x], 2)

        frames = torch.from_numpy(self.skeleton.filler(max(job.train, key=lambda t: len(t.joints)).joints))[:, None]
        self.network.features.calibrate(turn(self.network, (paired(frames[1:], frames[:-1]),)))
        self.network.features.register_forward_pre_hook(turn)


class WithoutDistances(Trainer):
    group = 2

    def __init__(self, job: Job, recipe: Recipe) -> None:
        super().__init__(job, recipe)
        features = self.network.features
        for values in (features.gain, features.bias):
            values.view(job.dims + 1, -1).split(features.groups, 1)[self.group].zero_()


class WithoutBoneMotion(WithoutDistances):
    group = 4


class Adam(Trainer):
    def _optimiser(self) -> Any:
        self.recipe = replace(self.recipe, learning_rate=3e-3)
        adam = torch.optim.AdamW(self.network.parameters(), weight_decay=0.05)

        def step(rate: float) -> None:
            adam.param_groups[0]["lr"] = rate
            adam.step()
            adam.zero_grad()

        return SimpleNamespace(step=step)


class Averaged(Trainer):
    """An exponential average of the weights, over about the last fifth of the steps."""

    def train(self, tracks: Sequence[Track], steps: int, stage: str) -> None:
        average = AveragedModel(self.network, multi_avg_fn=get_ema_multi_avg_fn(1 - 5 / steps))
        self.job = replace(self.job, progress=lambda *_: average.update_parameters(self.network))
        super().train(tracks, steps, stage)
        self.network = average.module


class Distilled(Trainer):
    """Half of each target comes from a teacher that looks 2.5 s ahead."""

    def train(self, tracks: Sequence[Track], steps: int, stage: str) -> None:
        self.teacher = Trainer(replace(self.job, options=replace(self.job.options, lookahead=2.5)), self.recipe)
        self.teacher.train(tracks, steps, stage)
        self.taught = self.teacher.network.requires_grad_(False)
        super().train(tracks, steps, stage)

    def _batch(self, sampler: Sampler, mirror: float) -> Batch:
        batch = super()._batch(sampler, mirror)
        marked = self.taught.embed(batch.features.float()) + self.taught.mark(batch.mirrored[:, None])
        known = self.taught(marked).late[self.teacher.delay :].softmax(2)
        batch.targets.classes[: len(known)].lerp_(known, 0.5)
        return batch
