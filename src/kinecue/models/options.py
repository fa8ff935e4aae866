"""The user's training settings."""

from dataclasses import dataclass

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath

# Seconds. Far beyond any use, and the context that the network needs grows with it.
LONGEST_LOOKAHEAD = 30


@dataclass(frozen=True)
class KindSettings:
    """What only one kind of model can be told. A kind with settings of its own adds them as fields."""

    @property
    def holds_out(self) -> bool:
        """Whether whole takes are held out for it. If not, its `fit` does its own validation."""
        return True

    @property
    def files(self) -> tuple[StrPath, ...]:
        """The files that training reads besides the takes."""
        return ()


@dataclass(frozen=True)
class TrainOptions:
    model: str = "stream"
    lookahead: float | None = None
    """Seconds. Each kind of model has its own default."""
    epochs: int | None = None
    seed: int = 0
    device: str = "auto"
    joints: str | None = None
    """`upper-body`, `lower-body` or a comma-separated list."""
    pairs: bool = False
    """Whether the labels are actions of two bodies."""
    settings: KindSettings = KindSettings()

    def __post_init__(self) -> None:
        if self.lookahead is not None and not 0 <= self.lookahead <= LONGEST_LOOKAHEAD:
            raise KinecueError(f"--lookahead lies between 0 and {LONGEST_LOOKAHEAD} seconds, not {self.lookahead}.")
        if self.epochs is not None and self.epochs < 1:
            raise KinecueError(f"--epochs must be 1 or more, not {self.epochs}.")
        if not 0 <= self.seed < 2**63:
            raise KinecueError(f"--seed must be a whole number from 0 up, not {self.seed}.")
