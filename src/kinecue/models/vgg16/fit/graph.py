"""VGG16 and its head as an ONNX graph, in float32 or int8.

An int8 graph is the float one with QuantizeLinear and DequantizeLinear nodes around its layers. OpenVINO and ONNX
Runtime both fuse that form into integer kernels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from kinecue.models.vgg16.encoding.resize import SIZE

FEATURES = 512 * 7 * 7
# The convolutions that are followed by max pooling.
POOLED = (1, 3, 6, 9, 12)
# How the ImageNet weights expect red, green and blue to be standardised.
MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
STD = np.array([0.229, 0.224, 0.225], np.float32) * 255


@dataclass(frozen=True, eq=False)
class Layer:
    """A convolution `(out, in, 3, 3)` or a dense layer `(out, in)`. It runs in int8 if its input is bytes.

    The first convolution's input never is. That layer is cheap, its rounding would cost the most accuracy, and its
    large inputs would overflow the 16-bit sums of x86 processors without VNNI.
    """

    weight: np.ndarray
    bias: np.ndarray
    peak: float | None = None
    """If set, the layer's output is held as bytes, and 255 stands for this value."""


def build(convolutions: Sequence[Layer], head: Sequence[Layer] = ()) -> onnx.ModelProto:
    """A graph from `picture` `(windows, 224, 224, 3)` uint8 through `features` to, given a head, `probabilities`."""
    graph = _Graph()
    x = graph.add("Transpose", graph.add("Cast", "picture", to=TensorProto.FLOAT), perm=[0, 3, 1, 2])
    x = graph.add("Div", graph.add("Sub", x, MEAN[:, None, None]), STD[:, None, None])
    for i, layer in enumerate(convolutions):
        x = graph.layer("Conv", x, layer, pads=[1, 1, 1, 1])
        if i in POOLED:
            x = graph.rounded(graph.add("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2]))
    graph.add("Flatten", x)
    x = graph.name("features", FEATURES)
    if head:
        x = graph.rounded(x)
        for layer in head[:-1]:
            x = graph.layer("Gemm", x, layer, transB=1)
        graph.add("Softmax", graph.add("Gemm", x, head[-1].weight, head[-1].bias, transB=1))
        graph.name("probabilities", len(head[-1].bias))
    return graph.finish()


class _Graph:
    def __init__(self) -> None:
        self._model = helper.make_model(
            helper.make_graph([], "vgg16", [], []), opset_imports=[helper.make_opsetid("", 17)], ir_version=8
        )
        self._step: np.float32 | None = None
        """What one unit of the latest layer's output is worth, where that is held as bytes."""

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Append a node whose inputs are earlier outputs or constants, and return its output's name."""
        graph = self._model.graph
        output = f"{operator}_{len(graph.node)}"
        names = [value if isinstance(value, str) else f"{output}_{i}" for i, value in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if not isinstance(value, str):
                graph.initializer.add().CopyFrom(numpy_helper.from_array(np.asarray(value), name))
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def layer(self, operator: str, x: str, layer: Layer, **attributes: Any) -> str:
        """Append `layer` and its ReLU."""
        operands: tuple[str | np.ndarray, ...] = layer.weight, layer.bias
        if self._step is not None:
            rows = layer.weight.reshape(len(layer.weight), -1)
            steps = np.maximum(np.maximum(rows.max(axis=1), -rows.min(axis=1)), 1e-4) / np.float32(127)
            operands = self._whole(layer.weight, steps, np.int8), self._whole(layer.bias, steps * self._step, np.int32)
        self._step = None if layer.peak is None else np.float32(layer.peak / 255)
        return self.rounded(self.add("Relu", self.add(operator, x, *operands, **attributes)))

    def rounded(self, x: str) -> str:
        """`x` held as bytes, if the latest layer's output is."""
        if self._step is None:
            return x
        x = self.add("QuantizeLinear", x, self._step, np.uint8(0))
        return self.add("DequantizeLinear", x, self._step, np.uint8(0))

    def _whole(self, values: np.ndarray, steps: np.ndarray, dtype: type) -> str:
        """`values` stored as whole numbers of `steps`, one step for each output channel."""
        units = (values.T / steps).T
        whole: np.ndarray = np.rint(units, out=units).astype(dtype)
        return self.add("DequantizeLinear", whole, steps, np.zeros(len(steps), dtype), axis=0)

    def name(self, name: str, width: int) -> str:
        """Name the latest output, `(windows, width)`, so that the graph can end or be cut there."""
        graph = self._model.graph
        graph.node[-1].output[0] = name
        graph.value_info.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["windows", width]))
        return name

    def finish(self) -> onnx.ModelProto:
        graph = self._model.graph
        graph.input.append(helper.make_tensor_value_info("picture", TensorProto.UINT8, ["windows", SIZE, SIZE, 3]))
        graph.output.append(graph.value_info.pop())
        return self._model
