"""What training asks of the network's heads."""

from typing import NamedTuple

from torch import Tensor
from torch.nn import functional as F

from kinecue.models.stream.fit.network import Logits

EARLY, PROGRESS, EARLY_PROGRESS = 0.5, 2.0, 1.0
"""What those heads count for, beside the late one."""


class Targets(NamedTuple):
    """Each is `(ticks, crops, ...)`."""

    classes: Tensor
    """Probabilities of background and each class."""
    weights: Tensor
    """What each tick counts for."""
    progress: Tensor
    """0 where there is none to learn."""


def loss(logits: Logits, targets: Targets, delay: int, favour: Tensor, overlap: float) -> Tensor:
    """`favour` is how much likelier each class is in a crop than in the takes, in log-odds.

    Allowing for it makes the late probabilities true of the takes as recorded.
    """
    weighted = targets.classes * (targets.weights / targets.weights.mean())
    scored = slice(len(weighted) - delay)
    late, classes, progress = logits.late[delay:] + favour, targets.classes[scored], targets.progress
    inside = (progress > 0) * targets.classes.amax(2)
    return (
        _cross_entropy(late, weighted[scored])
        + overlap * dice(late.softmax(2)[..., 1:], classes[..., 1:])
        + EARLY * _cross_entropy(logits.early, weighted)
        + PROGRESS * F.binary_cross_entropy_with_logits(logits.progress[delay:, :, 0], progress[scored], inside[scored])
        # The median, since a mean would be one half where one repetition may have ended or the next begun.
        + EARLY_PROGRESS * ((logits.progress[..., 1].sigmoid() - progress).abs() * inside).mean()
    )


def dice(found: Tensor, true: Tensor) -> Tensor:
    """How badly `(ticks, crops, classes)` overlap: up to 1 for each class that a crop misses or falsely has."""
    return ((found - true).square().sum(0) / ((found.square() + true.square()).sum(0) + 2)).sum(1).mean()


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return F.cross_entropy(logits.flatten(0, 1), targets.flatten(0, 1))
