"""The paper's training: features once, then the head, keeping the epoch with the best validation accuracy."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import update_bn

from kinecue.models.job import Job, Stage, Stages
from kinecue.models.vgg16.feature_cache import Features, cached
from kinecue.models.vgg16.fit import backbone, plan
from kinecue.models.vgg16.fit.graph import Layer, build
from kinecue.models.vgg16.fit.head import NORM_MOMENTUM, Head, adam
from kinecue.models.vgg16.scorer import load_network
from kinecue.models.vgg16.settings import settings_of
from kinecue.runtime.model_file import ModelInfo

BATCH = 64
EPOCHS = 100
VALIDATION_SHARE = 0.25
# Without --epochs, the live protocol stops after this many epochs that bring no better validation accuracy.
PATIENCE = 10
# Training windows from which the head's int8 ranges are taken.
SAMPLE = 2048


@dataclass(frozen=True, eq=False)
class _Examples:
    """Every window's features, which stay on disk until a batch needs them."""

    features: Features
    keys: list[bytes]
    targets: Tensor

    def batches(self, chosen: np.ndarray, size: int = BATCH) -> Iterator[tuple[Tensor, Tensor]]:
        for start in range(0, len(chosen), size):
            part = chosen[start : start + size]
            values = torch.from_numpy(self.features.load([self.keys[i] for i in part]))
            yield values.to(self.targets.device).float(), self.targets[part]


def fit(job: Job) -> Stages:
    convolutions, head, info = learn(job)
    yield Stage(build(convolutions, head), info)


def learn(job: Job) -> tuple[list[Layer], list[Layer], ModelInfo]:
    """The convolutions, the trained head, and what the model file says of them."""
    options, device = settings_of(job), torch.device(job.device)
    info = plan.describe(job)
    given, held_out = plan.windows_of(job, info)
    convolutions = backbone.load(options.weights)
    if options.precision == "int8":
        convolutions = backbone.calibrated(convolutions)
    settings = backbone.fingerprint(convolutions, options.resize)
    network = load_network(build(convolutions).SerializeToString(), options.resize, torch.get_num_threads())

    labels = np.concatenate([windows.labels for windows in given + held_out])
    random = np.random.default_rng(job.options.seed)
    train, validation = np.split(np.arange(len(labels)), [sum(len(windows.labels) for windows in given)])
    if options.protocol == "paper" and not held_out:
        validation, train = np.split(random.permutation(train), [round(VALIDATION_SHARE * len(train))])

    with cached(network, settings) as features, torch.random.fork_rng([device] if device.type == "cuda" else []):
        keys = []
        for picture in (picture for windows in given + held_out for picture in windows.pictures()):
            keys.append(features.add(picture))
            job.progress("Computing features", len(keys), len(labels))
        first_column = 0 if info.has_background else 1
        examples = _Examples(features, keys, torch.from_numpy(labels - first_column).to(device))
        torch.manual_seed(job.options.seed)
        head = Head(1 + len(job.classes) - first_column, device)
        accuracies = _train(head, examples, train, validation, random, job)
        layers = head.layers(values for values, _ in examples.batches(random.permutation(train)[:SAMPLE]))
    if options.precision == "fp32":
        layers = [replace(layer, peak=None) for layer in layers]
    facts = {"features": settings, "windows": [len(train), len(validation)], "validation_accuracy": accuracies}
    return convolutions, layers, replace(info, details=info.details | facts)


def _train(
    head: Head, examples: _Examples, train: np.ndarray, validation: np.ndarray, random: np.random.Generator, job: Job
) -> list[float]:
    """Leave `head` as it was after its best epoch, the latest of equals. Returns each epoch's validation accuracy."""
    options = settings_of(job)
    epochs = job.options.epochs or EPOCHS
    patience = PATIENCE if job.options.epochs is None and options.protocol == "live" else epochs
    optimiser = adam(head.parameters())
    # Batch normalisation cannot learn from a batch of one.
    used = len(train) - (len(train) % BATCH == 1)
    steps = math.ceil(used / BATCH)
    accuracies: list[float] = []
    best = {name: torch.empty_like(value) for name, value in head.state_dict().items()}
    for epoch in range(epochs):
        shuffled = random.permutation(train)[:used]
        head.train()
        for step, (values, targets) in enumerate(examples.batches(shuffled), epoch * steps + 1):
            loss = functional.cross_entropy(head(values), targets) + options.l1 * head.last.weight.abs().sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            job.progress("Training", step, epochs * steps)
        if (epoch + 1) * steps < 1 / NORM_MOMENTUM:
            # The running statistics are still mostly their initial values, so a short training would be saved wrongly.
            update_bn(examples.batches(shuffled), head)
        if len(validation):
            accuracies.append(_accuracy(head, examples, validation))
            if accuracies[-1] == max(accuracies):
                for name, value in head.state_dict().items():
                    best[name].copy_(value)
            if epoch - np.argmax(accuracies) >= patience:
                break
    if accuracies:
        head.load_state_dict(best)
    return accuracies


@torch.no_grad()
def _accuracy(head: Head, examples: _Examples, chosen: np.ndarray) -> float:
    head.eval()
    batches = examples.batches(chosen, 4 * BATCH)
    return sum(int((head(values).argmax(dim=1) == targets).sum()) for values, targets in batches) / len(chosen)
