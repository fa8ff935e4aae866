"""From the trained network to an ONNX graph that carries its past from call to call."""

import copy
import io
import warnings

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


def export(network: Network, sample: np.ndarray) -> onnx.ModelProto:
    """The graph, checked against PyTorch on whole `(ticks, joints, dims)`."""
    streaming = Streaming(copy.deepcopy(network).cpu()).eval()
    frames = torch.from_numpy(np.stack([sample, sample[::-1]], axis=1))
    frames, memory = paired(frames, frames.roll(1, 0)), torch.zeros(2, *network.memory_shape)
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
        network = streaming.network
        logits = network(network.embed(network.features(frames)).unflatten(0, (-1, 2)))
    session, remembered, parts = open_session(file.getvalue(), 1), memory.numpy(), []
    for half in frames.chunk(2):
        scores, _, remembered = session.run(None, {"frames": half.numpy(), "memory": remembered})
        parts.append(scores)
    expected = torch.stack([logits.late, logits.early], 2).softmax(3).numpy()
    np.testing.assert_allclose(np.concatenate(parts), expected, atol=5e-3, equal_nan=False, err_msg="ONNX differs")
    return onnx.load_from_string(file.getvalue())
