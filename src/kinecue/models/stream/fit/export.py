"""From the trained network to an ONNX graph that carries its past from call to call."""

import copy
import io
import warnings
from collections.abc import Sequence
from functools import reduce

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from kinecue.models.stream.fit.features import paired
from kinecue.models.stream.fit.network import Block, Network
from kinecue.runtime.model_file import open_session


class Streaming(nn.Module):
    """The network's weights, arranged so that one frame takes as few graph nodes as can be.

    A table of rows starts as the bodies' memories, and each block adds its inputs to it. The blocks' taps and the next
    memories are looked up there. The row numbers depend on shapes alone, so a runtime that fixes those folds them away.
    """

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.blocks = blocks = [block for block in network.blocks if isinstance(block, Block)]
        self.kernels = nn.ParameterList(block.kernel().detach() for block in blocks)
        self.ends = torch.tensor([block.memory for block in blocks]).cumsum(0)
        self.memory = int(self.ends[-1])
        # Each is `(2, n)`: a block, and a number of ticks into the past.
        self.taps = torch.tensor([(i, t) for i, b in enumerate(blocks) for t in range(-b.memory, 1, b.dilation)]).T
        self.kept = torch.tensor([(i, t) for i, b in enumerate(blocks) for t in range(-b.memory, 0)]).T

    def forward(self, frames: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """docs/model.md gives the shapes."""
        network, ticks, bodies = self.network, frames.shape[0], frames.shape[1]
        body = torch.arange(bodies)[:, None]

        def rows(block: Tensor, tick: Tensor) -> Tensor:
            remembered = body * self.memory + self.ends[block] + tick
            return torch.where(tick < 0, remembered, (self.memory + block * ticks + tick) * bodies + body)

        taps = rows(self.taps[0], torch.arange(ticks)[:, None, None] + self.taps[1])
        x, table = network.stem(network.embed(network.features(frames))), memory.reshape(-1, network.channels)
        sizes = [block.taps for block in self.blocks]
        for block, kernel, tapped in zip(self.blocks, self.kernels, taps.split(sizes, 2), strict=True):
            table = torch.cat([table, x])
            x = F.linear(
                F.embedding(tapped, table).reshape(-1, block.taps * network.channels), kernel, block.bias
            ).relu()
        return (
            network.class_head(x).reshape(ticks, bodies, 2, network.width).softmax(3),
            network.progress_head(x).sigmoid(),
            F.embedding(rows(self.kept[0], ticks + self.kept[1]), table),
        )


class SideBySide(nn.Module):
    """A network for each group of classes. Their memories lie one after the other."""

    def __init__(self, parts: Sequence[Streaming], groups: Sequence[Sequence[int]]) -> None:
        super().__init__()
        self.parts, self.groups, self.sizes = nn.ModuleList(parts), groups, [part.memory for part in parts]

    def forward(self, frames: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        answers = (part(frames, own) for part, own in zip(self.parts, memory.split(self.sizes, 1), strict=True))
        scores, progress, memories = zip(*answers, strict=True)
        return _merged(scores, self.groups), torch.cat(progress, 1), torch.cat(memories, 1)


def _merged(scores: Sequence[Tensor], groups: Sequence[Sequence[int]]) -> Tensor:
    """Each class in its own column, after the chance that no group has an action."""
    order = torch.tensor([column for columns in groups for column in columns]).argsort()
    classes = torch.cat([own[..., 1:] for own in scores], 3).index_select(3, order)
    return torch.cat([reduce(torch.mul, [own[..., :1] for own in scores]), classes], 3)


def export(networks: Sequence[Network], groups: Sequence[Sequence[int]], sample: np.ndarray) -> onnx.ModelProto:
    """The graph, checked against PyTorch on whole `(ticks, joints, dims)`. `groups` are each network's columns."""
    parts = [Streaming(copy.deepcopy(network).cpu()).eval() for network in networks]
    streaming = parts[0] if len(parts) == 1 else SideBySide(parts, groups).eval()
    frames = torch.from_numpy(np.stack([sample, sample[::-1]], axis=1))
    frames = paired(frames, frames.roll(1, 0))
    memory = torch.zeros(2, sum(part.memory for part in parts), networks[0].channels)
    file, both, each = io.BytesIO(), {0: "ticks", 1: "bodies"}, {0: "bodies"}
    inputs, outputs = {"frames": both, "memory": each}, {"scores": both, "progress": {0: "rows"}}
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter calls itself deprecated. Its successor takes ten times as long and needs onnxscript.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            streaming,
            (frames, memory),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[*outputs, "next_memory"],
            dynamic_axes=inputs | outputs | {"next_memory": each},
            opset_version=20,
            dynamo=False,
        )
        logits = [net(net.embed(net.features(frames)).unflatten(0, (-1, 2))) for net in (p.network for p in parts)]
    session, remembered, halves = open_session(file.getvalue(), 1), memory.numpy(), []
    for half in frames.chunk(2):
        scores, _, remembered = session.run(None, {"frames": half.numpy(), "memory": remembered})
        halves.append(scores)
    expected = _merged([torch.stack([own.late, own.early], 2).softmax(3) for own in logits], groups).numpy()
    np.testing.assert_allclose(np.concatenate(halves), expected, atol=5e-3, equal_nan=False, err_msg="ONNX differs")
    return onnx.load_from_string(file.getvalue())
