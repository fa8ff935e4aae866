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
    step_range: tuple[int, int] = (1500, 14000)
    """The least number of steps, to which each tick inside a label adds one, and the most."""
    crops: int = 16
    crop_ticks: int = 128
    learning_rate: float = 0.006
    weight_decay: float = 0.2
    overlap: float = 0.4
    """What the overlap of whole actions counts for in the loss. Much more costs detections."""
    brevity: float = 0.5
    """A tick counts for the inverse of its action's length, to this power."""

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
    mirror_fade: tuple[float, float] = (0.3, 0.7)
    """The part of a cycle over which that share falls to none."""
    splice: float = 0.3
    """The share of actions that are followed by another from anywhere in the data."""
    touching: float = 0.15
    """The share of splices that repeat the class with no pause."""
    missing: float = 0.15
    """The share of crops that lose a limb or scattered joints."""
    feature_dropout: float = 0.6
    offsets: tuple[float, float] = (0.06, 0.3)
    """The deviation of what is added to a crop's features of motion, and of pose. People differ in how they stand, but
    stillness is the same for all."""
    mixup: float = 0.3
