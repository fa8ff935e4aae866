"""How the `stream` model is built and trained. One recipe serves every data set."""

import math
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Invention:
    """How movements are invented. Chosen on the development projects of benchmarks/few_examples.py."""

    ticks: int = 80_000
    """Invented at a time."""
    reuse: float = 4
    """How often each is used, on average, before new ones are invented."""
    kinds: tuple[float, ...] = (0.18, 0.22, 0.15, 0.45)
    """The shares of variants, near misses, grafts and free movements."""
    adopted: float = 0.8
    """A near miss within this share of its example's radius is taught as a variant."""
    clear: float = 1.5
    """A movement is taught as background beyond this many radii from every example. Nearer ones cost a large project
    some of its new people, so only a small one, which has nothing else to learn its boundaries from, goes down to 1."""

    pace: float = 1.3
    """Examples are played up to this many times faster or slower."""
    unevenness: float = 0.3
    """The deviation of the logarithm of the pace, from one part of an example to the next."""
    hold: float = 0.1
    """The share of those parts in which the body holds still."""
    pause: float = 0.8
    """The most seconds before and after a movement."""

    shrink: tuple[float, float] = (-0.2, 0.25)
    """How far an example is taken towards its rest pose."""
    blend: tuple[float, float] = (0.3, 0.4)
    """The deviation of how far it is taken towards another of its class: as a whole, and for each limb."""
    style: float = 0.3
    """The most that every hinge turns, as a share of its range."""
    near_miss: tuple[float, float] = (0.3, 0.8)
    """The same for the few limbs that a near miss bends."""
    free: tuple[float, float] = (0.3, 1.2)
    change: float = 0.7
    """The most that a limb's bend changes during a movement, as a share of that bend."""
    together: float = 0.4
    """How likely an arm is to join in with the limb that moves."""
    symmetric: float = 0.5
    """This and the rest are shares of the clips."""
    waving: float = 0.25
    posed: float = 0.15
    """They never come to rest."""
    travelling: float = 0.2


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
    longest_context: int = 160
    """But no more ticks than this, or one long label would make every step slow."""
    echoes: int = 2
    """Steps taken on each batch of crops, which costs as much to make as a step."""
    step_range: tuple[int, int] = (400, 13000)
    """The least number of steps, to which each tick inside a label adds one, and the most."""
    crops: int = 16
    crop_ticks: int = 128
    learning_rate: float = 0.006
    weight_decay: float = 0.2
    overlap: float = 0.4
    """What the overlap of whole actions counts for in the loss. Much more costs detections."""
    brevity: float = 0.5
    """A tick counts for the inverse of its action's length, to this power."""

    invented: float = 0.08
    """The share of crops that are made of invented movements."""
    invention: Invention = Invention()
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

    thresholds: tuple[float, float] = (0.6, 0.8)
    """Where tuning starts the decoder's late and early thresholds."""

    def suited_to(self, steps: int) -> Recipe:
        """The values above suit a large project. A small one, which takes few `steps`, lives on invented movements."""

        def between(small: float, large: float) -> float:
            return float(np.interp(math.log(steps), np.log([1400, 3000]), (small, large)))

        return replace(
            self,
            invented=between(0.75, self.invented),
            invention=replace(self.invention, clear=between(1, self.invention.clear)),
            feature_dropout=between(0.3, self.feature_dropout),
            mirror=between(0, self.mirror),
            echoes=round(between(4, self.echoes)),
            thresholds=(between(0.84, self.thresholds[0]), between(0.9, self.thresholds[1])),
        )
