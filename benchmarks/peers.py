"""What Kinecue is timed against. Their weights are random, which has no bearing on their speed."""

import io
import statistics
import timeit
import warnings
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from kinecue.runtime.model_file import open_session

JOINTS, CLASSES = 25, 11
VGG16 = ((64, 64), (128, 128), (256, 256, 256), (512, 512, 512), (512, 512, 512))


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=repeats + 2)[2:])


def baseline_seconds() -> float:
    """One window through the paper's network: VGG16 at 224x224 and its head, PyTorch fp32, eager, two threads."""
    layers: list[nn.Module] = []
    channels = 3
    for stage in VGG16:
        for width in stage:
            layers += [nn.Conv2d(channels, width, 3, padding=1), nn.ReLU(inplace=True)]
            channels = width
        layers.append(nn.MaxPool2d(2))
    layers.append(nn.Flatten())
    for inputs in (512 * 7 * 7, 4096):
        layers += [nn.Linear(inputs, 4096), nn.ReLU(), nn.Dropout(), nn.BatchNorm1d(4096)]
    network = nn.Sequential(*layers, nn.Linear(4096, CLASSES), nn.Softmax(1)).eval()
    picture, threads = torch.rand(1, 3, 224, 224), torch.get_num_threads()
    torch.set_num_threads(2)
    with torch.inference_mode():
        seconds = median_seconds(lambda: network(picture), 15)
    torch.set_num_threads(threads)
    return seconds


class DDNet(nn.Module):
    """The network of Yang et al. (2019), "Make Skeleton-based Action Recognition Model Smaller, Faster and Better".

    It embeds joint distances, slow motion and fast motion, and convolves them over time. Those three inputs are taken
    as given, so their cost is not counted.
    """

    def __init__(self, filters: int = 16) -> None:
        super().__init__()
        self.distances, self.slow, self.fast = (
            nn.Sequential(_conv(size, 2 * filters, 1), _conv(2 * filters, filters, 3), _conv(filters, filters, 1))
            for size in (JOINTS * (JOINTS - 1) // 2, 3 * JOINTS, 3 * JOINTS)
        )
        self.pool = nn.MaxPool1d(2)
        self.trunk = nn.Sequential(
            *(_conv(3 * filters, 2 * filters, 3), _conv(2 * filters, 2 * filters, 3), self.pool),
            *(_conv(2 * filters, 4 * filters, 3), _conv(4 * filters, 4 * filters, 3), self.pool),
            *(_conv(4 * filters, 8 * filters, 3), _conv(8 * filters, 8 * filters, 3)),
        )
        self.head = nn.Sequential(_dense(8 * filters), _dense(128), nn.Linear(128, CLASSES), nn.Softmax(1))

    def forward(self, distances: Tensor, slow: Tensor, fast: Tensor) -> Tensor:
        joined = torch.cat([self.pool(self.distances(distances)), self.pool(self.slow(slow)), self.fast(fast)], 1)
        return self.head(self.trunk(joined).amax(2))


def _conv(inputs: int, outputs: int, kernel: int) -> nn.Module:
    convolution = nn.Conv1d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm1d(outputs), nn.LeakyReLU(0.2))


def _dense(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 128, bias=False), nn.BatchNorm1d(128), nn.LeakyReLU(0.2))


def ddnet_call() -> Callable[[], object]:
    """One window of 32 frames through DD-Net's network alone, on ONNX Runtime with one thread."""
    shapes = {"distances": (JOINTS * (JOINTS - 1) // 2, 32), "slow": (3 * JOINTS, 32), "fast": (3 * JOINTS, 16)}
    inputs = {name: torch.rand(1, *shape) for name, shape in shapes.items()}
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(DDNet().eval(), tuple(inputs.values()), file, input_names=list(inputs), dynamo=False)
    session, feed = open_session(file.getvalue(), 1), {name: value.numpy() for name, value in inputs.items()}
    return lambda: session.run(None, feed)


def minirocket_call(window: int = 40) -> Callable[[], object]:
    """One window through aeon's MiniRocket and a linear classifier, with one thread."""
    from aeon.transformations.collection.convolution_based import MiniRocket

    windows = np.random.default_rng(0).random((8, 3 * JOINTS, window), dtype=np.float32)
    rocket = MiniRocket(random_state=0).fit(windows)
    weights = np.ones((rocket.transform(windows[:1]).shape[1], CLASSES), dtype=np.float32)
    return lambda: rocket.transform(windows[:1]) @ weights
