"""How the `stream` model is built and trained. One recipe serves every data set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """Chosen by cross-validation on the training splits of four data sets: see docs/accuracy.md."""

    channels: int = 64
    blocks: int = 5
    steps: int = 2000
    crops: int = 16
    crop_ticks: int = 128
    learning_rate: float = 3e-3
    weight_decay: float = 0.05

    speed: float = 1.4
    """Actions are played up to this many times faster or slower."""
    yaw: float = 0.6
    """Radians about the up axis."""
    tilt: float = 0.15
    stretch: float = 0.12
    """Of each axis and of each bone."""
    splice: float = 0.5
    """The share of actions that are followed by another from anywhere in the data."""
    touching: float = 0.15
    """The share of splices that repeat the class with no pause."""
    missing: float = 0.15
    """The share of crops that lose a limb or scattered joints."""
    feature_dropout: float = 0.2
    feature_offset: float = 0.3
    mixup: float = 0.3
