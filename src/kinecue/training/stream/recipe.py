"""How the `stream` model is built and trained. One recipe serves every data set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """Chosen by cross-validation on the training splits of four data sets: see docs/accuracy.md."""

    channels: int = 64
    blocks: int = 4
    taps: int = 4
    context: int = 62
    """The network sees at least this many ticks back."""
    reach: float = 1.2
    """It also sees this many times the longest class, beyond its look-ahead."""
    echoes: int = 2
    """Steps taken on each batch of crops, which costs as much to make as a step."""
    steps: int = 260
    """Times the square root of the number of labelled actions, within `step_range`."""
    step_range: tuple[int, int] = (1500, 8000)
    crops: int = 16
    crop_ticks: int = 128
    learning_rate: float = 0.01
    weight_decay: float = 0.4

    speed: float = 1.4
    """Actions are played up to this many times faster or slower."""
    yaw: float = 0.6
    """Radians about the up axis."""
    tilt: float = 0.15
    stretch: float = 0.12
    """Of each axis and of each bone."""
    noise: float = 0.07
    """The most jitter, in bone lengths."""
    mirror: float = 0.5
    """The share of crops with left and right swapped. The network is told which."""
    splice: float = 0.5
    """The share of actions that are followed by another from anywhere in the data."""
    touching: float = 0.15
    """The share of splices that repeat the class with no pause."""
    missing: float = 0.15
    """The share of crops that lose a limb or scattered joints."""
    feature_dropout: float = 0.6
    feature_offset: float = 0.3
    mixup: float = 0.3
