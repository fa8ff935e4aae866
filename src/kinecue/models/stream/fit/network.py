"""The causal network: a stem, convolutions over time, and heads at two look-aheads."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kinecue.models.stream.fit.features import Features


class Logits(NamedTuple):
    """Each is `(ticks, crops, ...)`."""

    late: Tensor
    """Of background and each class, for the tick one look-ahead ago."""
    early: Tensor
    """The same for this tick."""
    progress: Tensor
    """How far the tick one look-ahead ago is through its action, and then this tick."""


class Block(nn.Module):
    """A residual convolution over this tick and earlier ones, `dilation` ticks apart."""

    def __init__(self, channels: int, taps: int, dilation: int) -> None:
        super().__init__()
        self.taps, self.dilation, self.memory = taps, dilation, (taps - 1) * dilation
        self.weight = nn.Parameter(torch.randn(channels, taps * channels) * 0.5 * (taps * channels) ** -0.5)
        self.bias = nn.Parameter(torch.zeros(channels))

    def kernel(self) -> Tensor:
        """`(channels, taps * channels)`, oldest tap first. The residual is part of it, which saves the graph a node."""
        channels, inputs = self.weight.shape
        return self.weight + F.pad(torch.eye(channels, device=self.weight.device), (inputs - channels, 0))

    def forward(self, x: Tensor) -> Tensor:
        """`(ticks, crops, channels)`, with zeros before the first tick."""
        image = F.pad(x, (0, 0, 0, 0, self.memory, 0))[None].permute(0, 3, 1, 2)
        kernel = self.kernel().view(len(self.bias), self.taps, 1, -1).permute(0, 3, 1, 2)
        return F.conv2d(image, kernel, self.bias, dilation=(self.dilation, 1)).relu_().permute(0, 2, 3, 1).squeeze(0)


class Network(nn.Module):
    def __init__(self, features: Features, classes: int, channels: int, taps: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.features, self.channels, self.width = features, channels, classes + 1
        self.embed = nn.Linear(features.size, channels)
        self.stem = nn.Sequential(nn.ReLU(), nn.Linear(channels, channels), nn.ReLU())
        self.blocks = nn.Sequential(*(Block(channels, taps, dilation) for dilation in dilations))
        self.mirror_mark = nn.Parameter(torch.zeros(features.size))
        self.memory_shape = ((taps - 1) * sum(dilations), channels)
        self.class_head = nn.Linear(channels, 2 * self.width)
        self.progress_head = nn.Linear(channels, 2)

    def mark(self, mirrored: Tensor) -> Tensor:
        """What training adds to the embedding of mirrored crops, so that the network can keep the sides apart.

        `mirrored` is `(crops, size)`, and 0 for other crops and for dropped features.
        """
        return F.linear(3 * self.mirror_mark * mirrored, self.embed.weight)

    def forward(self, embedded: Tensor) -> Logits:
        """From what `embed` makes of the features: `(ticks, crops, channels)`."""
        x = self.blocks(self.stem(embedded))
        late, early = self.class_head(x).float().chunk(2, 2)
        return Logits(late, early, self.progress_head(x).float())


def dilations_for(context: int, blocks: int, taps: int) -> list[int]:
    """Dilations in a geometric series from 1, which together see at least `context` ticks back."""
    ratio = 1.5
    while (taps - 1) * sum(dilations := [round(ratio**i) for i in range(blocks)]) < context:
        ratio += 0.05
    return dilations
