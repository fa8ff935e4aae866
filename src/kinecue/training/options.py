"""The user's training settings."""

from dataclasses import dataclass, fields

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath

# Seconds. Far beyond any use, and the context that the network needs grows with it.
LONGEST_LOOKAHEAD = 30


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

    def __post_init__(self) -> None:
        if self.model not in ("stream", "vgg16"):
            raise KinecueError(f"--model is stream or vgg16, not {self.model!r}.")
        if self.lookahead is not None and not 0 <= self.lookahead <= LONGEST_LOOKAHEAD:
            raise KinecueError(f"--lookahead lies between 0 and {LONGEST_LOOKAHEAD} seconds, not {self.lookahead}.")
        if self.epochs is not None and self.epochs < 1:
            raise KinecueError(f"--epochs must be 1 or more, not {self.epochs}.")
        if not 0 <= self.seed < 2**63:
            raise KinecueError(f"--seed must be a whole number from 0 up, not {self.seed}.")
        names = [field.name for field in fields(self)]
        for field in fields(self)[names.index("window") :] if self.model == "stream" else ():
            if getattr(self, field.name) != field.default:
                raise KinecueError(f"--{field.name.replace('_', '-')} applies to --model vgg16 only.")
