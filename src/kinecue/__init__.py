"""Online action detection in skeleton streams."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# These runtimes send usage data unless told not to before their import. Every module of the package passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from kinecue.core.errors import KinecueError, KinecueWarning
    from kinecue.core.events import Event, Segment, TickProgress
    from kinecue.core.recording import Recording
    from kinecue.core.skeletons.layout import Layout
    from kinecue.evaluation.evaluate import evaluate
    from kinecue.io import read, read_labels
    from kinecue.models.detector import Detector
    from kinecue.models.vgg16.encoding.encode import encode
    from kinecue.results.summaries import summarize
    from kinecue.training.api import train
    from kinecue.training.cross_validation import cross_validate

# Resolved on first use, so that `kinecue --help` loads neither NumPy nor a runtime.
_HOMES = {
    "Detector": "models.detector",
    "Event": "core.events",
    "KinecueError": "core.errors",
    "KinecueWarning": "core.errors",
    "Layout": "core.skeletons.layout",
    "Recording": "core.recording",
    "Segment": "core.events",
    "TickProgress": "core.events",
    "cross_validate": "training.cross_validation",
    "encode": "models.vgg16.encoding.encode",
    "evaluate": "evaluation.evaluate",
    "read": "io",
    "read_labels": "io",
    "summarize": "results.summaries",
    "train": "training.api",
}

__all__ = [
    "Detector",
    "Event",
    "KinecueError",
    "KinecueWarning",
    "Layout",
    "Recording",
    "Segment",
    "TickProgress",
    "cross_validate",
    "encode",
    "evaluate",
    "read",
    "read_labels",
    "summarize",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kinecue' has no attribute {name!r}")
    return getattr(import_module(f"kinecue.{_HOMES[name]}"), name)
