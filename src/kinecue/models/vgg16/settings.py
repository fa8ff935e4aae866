"""The training options that only the paper's model has."""

import math
from dataclasses import dataclass

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.models.job import Job
from kinecue.models.options import KindSettings
from kinecue.models.vgg16.encoding.resize import check_resize

PROTOCOLS = ("live", "paper")
PRECISIONS = ("int8", "fp32")


@dataclass(frozen=True)
class Settings(KindSettings):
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
        check_resize(self.resize)
        for name, allowed in (("protocol", PROTOCOLS), ("precision", PRECISIONS)):
            if getattr(self, name) not in allowed:
                raise KinecueError(f"--{name} is {' or '.join(allowed)}, not {getattr(self, name)!r}.")
        for name, least in (("window", 2), ("stride", 1), ("l1", 0)):
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                raise KinecueError(f"--{name} must be a number of at least {least}, not {value}.")

    @property
    def holds_out(self) -> bool:
        return self.protocol != "paper"

    @property
    def files(self) -> tuple[StrPath, ...]:
        return (self.weights,) if self.weights else ()


def settings_of(job: Job) -> Settings:
    assert isinstance(job.options.settings, Settings)
    return job.options.settings
