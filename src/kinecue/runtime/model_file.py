"""The model file: one ONNX graph, and what Kinecue needs to know about it in the graph's metadata."""

import json
import math
import zlib
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import onnxruntime

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.layout import Layout
from kinecue.runtime.compass import Stance
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.pairs import pair_layout
from kinecue.runtime.sight import Need

# On Windows its telemetry goes through the system's event tracing, which ignores ORT_DISABLE_TELEMETRY.
onnxruntime.disable_telemetry_events()

FORMAT_VERSION = 2
METADATA_KEY = "kinecue"


@dataclass(frozen=True)
class ModelInfo:
    """What a model takes and gives. Stored as JSON under the metadata key `kinecue`."""

    kind: str
    """A key of the table in `kinecue.models.kinds`."""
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
    source: Layout | None = None
    """The layout of the recordings that it was trained on, where `layout` has only some of their joints."""
    stance: Stance | None = None
    """None in format 1."""
    needs: tuple[Need, ...] = ()
    """One for each class. Empty in format 1."""
    groups: tuple[tuple[int, ...], ...] = ()
    """Score columns. Classes of one group exclude each other, and groups are independent. Empty if there is one."""
    pairs: float = 0.0
    """For a model of pairs: how near two bodies must be to be paired, in body sizes. Otherwise 0."""

    @property
    def scored_layout(self) -> Layout:
        """The joints that the scorer takes: those of one body, or of both of a pair."""
        return pair_layout(self.layout) if self.pairs else self.layout

    @property
    def frame_layout(self) -> Layout:
        """What a live frame is taken to have, unless its sender says otherwise."""
        return self.source or self.layout

    @property
    def has_progress(self) -> bool:
        """A graph that carries its past from tick to tick tells it."""
        return "memory" in self.details

    @property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.layout, self.dims, self.up)

    @property
    def lookahead(self) -> float:
        return self.delay / self.rate

    def to_json(self, graph: bytes) -> str:
        """`graph` is what the file has before its metadata."""
        return json.dumps({"format": FORMAT_VERSION, "checksum": [len(graph), zlib.crc32(graph)], **asdict(self)})


def damaged(path: StrPath, how: object) -> KinecueError:
    return KinecueError(f"{path}: the model is damaged ({how}). Copy it again, or train it again.")


def read_info(path: StrPath) -> ModelInfo:
    """The metadata of a model file, or an error that says why it is not one."""
    if not Path(path).is_file():
        raise KinecueError(f"{path}: there is no such model file. `kinecue train` writes one.")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    try:
        metadata = open_session(str(path), 1, options).get_modelmeta().custom_metadata_map
    except Exception as error:  # ONNX Runtime's exceptions share no other base.
        raise KinecueError(f"{path}: not a model. It must be an .onnx file written by `kinecue train`.") from error
    if METADATA_KEY not in metadata:
        raise KinecueError(f"{path}: an ONNX file, but not a Kinecue model. `kinecue train` writes one.")
    try:
        fields = json.loads(metadata[METADATA_KEY])
        version = fields.pop("format")
        if version <= FORMAT_VERSION:
            if checksum := fields.pop("checksum", None):
                with Path(path).open("rb") as file:
                    if zlib.crc32(file.read(checksum[0])) != checksum[1]:
                        raise ValueError("its weights have changed since it was written")
            return _info(fields)
    except (ValueError, TypeError, KeyError, AttributeError, IndexError, OverflowError) as error:
        raise damaged(path, error) from error
    raise KinecueError(
        f"{path}: the model has format {version}, which is newer than this Kinecue reads ({FORMAT_VERSION}). "
        "Upgrade Kinecue."
    )


def _info(fields: dict[str, Any]) -> ModelInfo:
    def tuples(values: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}

    fields = tuples(fields) | {
        "layout": Layout.from_dict(fields["layout"]),
        "source": fields["source"] and Layout.from_dict(fields["source"]),
        "decoder": DecoderSettings(**tuples(fields["decoder"])),
        "stance": fields.get("stance") and Stance(**tuples(fields["stance"])),
        "needs": tuple(Need(**tuples(need)) for need in fields.get("needs", ())),
        "groups": tuple(map(tuple, fields.get("groups", ()))),
    }
    info = ModelInfo(**fields)
    rules = info.decoder
    if not (
        all(0 < value < math.inf for value in (info.rate, *rules.durations, rules.min_duration, rules.max_gap))
        and all(0 < value < 1 for value in (rules.threshold, rules.early_threshold, rules.membership))
        and len(info.classes) == len(rules.durations) > 0
        and info.delay >= 0
        and 0 <= info.pairs < math.inf
        and sorted(chain.from_iterable(info.groups)) in ([], list(range(1, 1 + len(info.classes))))
    ):
        raise ValueError("its settings are impossible")
    return info


def open_session(
    model: str | bytes, threads: int, options: onnxruntime.SessionOptions | None = None
) -> onnxruntime.InferenceSession:
    options = options or onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
