"""Scores from the paper's model: each tick's window becomes a picture, and the picture goes through VGG16."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np

from kinecue.core.files import StrPath
from kinecue.encoding.resize import enlarge


def load_network(model: StrPath | bytes, resize: str, threads: int | None) -> Callable[[np.ndarray], np.ndarray]:
    import openvino

    core = openvino.Core()
    c = core.compile_model(
        core.read_model(model),
        "CPU",
        {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads or 0, "ENABLE_CPU_PINNING": False},
    )
    return lambda picture: c(enlarge(picture, resize)[None])[0][0]
