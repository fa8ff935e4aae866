"""Scores from the paper's model: each tick's window becomes a picture, and the picture goes through VGG16."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from kinecue.core.files import StrPath
from kinecue.models.vgg16.encoding.resize import enlarge
from kinecue.models.vgg16.encoding.windows import each_picture
from kinecue.runtime.model_file import ModelInfo, open_session
from kinecue.runtime.scorer import Scorer, Scores

Run = Callable[[np.ndarray], np.ndarray]


class Vgg16Scorer(Scorer):
    """A body's state is how many ticks it has had, then the last window's joints in the order of the picture's rows.

    Before its first tick, a body is taken to have stood still.
    """

    def __init__(self, path: StrPath, info: ModelInfo, threads: int) -> None:
        self._info = info
        self.window, self._rows = info.details["window"], np.array(info.details["rows"])
        self._network = load_network(Path(path).read_bytes(), info.details["resize"], threads)

    def new_state(self) -> np.ndarray:
        return np.zeros(1 + self.window * len(self._rows) * self._info.dims, np.float32)

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[Scores, np.ndarray]:
        scores = np.zeros((*frames.shape[:2], 1 + len(self._info.classes)), np.float32)
        state = state.copy()
        for body, kept in enumerate(state):
            ticks = frames[:, body, self._rows]
            seen, past = int(kept[0]), kept[1:].reshape(self.window, *ticks.shape[1:])
            if not seen:
                past[:] = ticks[0]
            joints = np.concatenate([past[1:], ticks])
            # The first rows describe ticks before the body came, so the network is spared them.
            unreal = max(0, self._info.delay - seen)
            scores[:unreal, body, 0] = 1
            for tick, picture in enumerate(each_picture(joints, self.window, np.arange(unreal, len(ticks))), unreal):
                scores[tick, body] = self._network(picture)
            kept[0], past[:] = min(seen + len(ticks), self.window), joints[-self.window :]
        return Scores(scores), state

    def doubt(self, ticks: int) -> str | None:
        if ticks >= self.window:
            return None
        return (
            f"it has {ticks} frames, so it is shorter than the model's window of {self.window}. "
            "Its first and last poses were repeated to fill the window, and the result may be wrong."
        )


def load_network(graph: bytes, resize: str, threads: int) -> Run:
    """From one picture `(joints, frames, 3)` to the graph's output for it."""
    run = compile_graph(graph, threads, windows=1)
    return lambda picture: run(enlarge(picture, resize)[None])[0]


def compile_graph(graph: bytes, threads: int, windows: int | None = None) -> Run:
    """An ONNX graph of one input and one output, on OpenVINO if that is installed and else on ONNX Runtime.

    0 `threads` is one for each core. Fixing the number of `windows` in a call lets the runtime choose faster kernels.
    """
    if find_spec("openvino") is None:
        options = onnxruntime.SessionOptions()
        if windows:
            options.add_free_dimension_override_by_name("windows", windows)
        session = open_session(graph, threads, options)
        name = session.get_inputs()[0].name
        return lambda values: session.run(None, {name: values})[0]

    import openvino

    core = openvino.Core()
    model = core.read_model(graph)
    if windows:
        model.reshape(openvino.PartialShape([openvino.Dimension(windows), *list(model.input().partial_shape)[1:]]))
    # Left to itself, OpenVINO runs the float layers in 16 bits on some processors, and ties its threads to cores.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    return lambda values: request.infer(values)[0]
