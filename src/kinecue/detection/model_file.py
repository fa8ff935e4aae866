"""The model file: one ONNX graph, and what Kinecue needs to know about it in the graph's metadata."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.layout import Layout
from kinecue.detection.decoder import DecoderSettings

FORMAT_VERSION = 1
METADATA_KEY = "kinecue"


@dataclass(frozen=True)
class ModelInfo:
    """What a model takes and gives. Stored as JSON under the metadata key `kinecue`."""

    kind: str
    """`stream` or `vgg16`."""
    layout: Layout
    dims: int
    classes: tuple[str, ...]
    """Score column 0 is background, and these follow."""
    rate: float
    """Input is resampled to this many ticks a second."""
    delay: int
    """The scores that come out at a tick describe the tick this many before it."""
    decoder: DecoderSettings
    up: str | None = None
    """The up axis of the recordings that it was trained on."""
    has_background: bool = True
    """False for a model that never saw background: it can be evaluated, but cannot detect."""
    details: dict[str, Any] = field(default_factory=dict)
    """Whatever else this kind of model needs."""

    @property
    def lookahead(self) -> float:
        return self.delay / self.rate

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)})


def read_info(path: StrPath) -> ModelInfo:
    raise NotImplementedError
