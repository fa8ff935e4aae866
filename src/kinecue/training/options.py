"""The user's training settings. Light to import: the command line builds its options from the same defaults."""

from dataclasses import dataclass

from kinecue.core.files import StrPath


@dataclass(frozen=True)
class TrainOptions:
    model: str = "stream"
    lookahead: float | None = None
    """Seconds. By default 0.5 for `stream`; `vgg16` always looks half its window ahead."""
    epochs: int | None = None
    seed: int = 0
    device: str = "auto"
    joints: str | None = None
    """`upper-body`, `lower-body` or a comma-separated list."""

    # `vgg16` only.
    window: int | None = None
    order: str = "foot-to-foot"
    resize: str = "bilinear"
    l1: float = 0.0
    protocol: str = "live"
    keep_background: bool = False
    """With the `paper` protocol, keep the windows in which nothing happens, as the paper does on UOW."""
    weights: StrPath | None = None
    stride: int = 1
    precision: str = "int8"
