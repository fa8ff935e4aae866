"""Runs the `stream` model's graph."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from kinecue.core.files import StrPath
from kinecue.detection.model_file import ModelInfo, open_session
from kinecue.detection.scorer import Scorer


class StreamScorer(Scorer):
    def __init__(self, path: StrPath, info: ModelInfo, threads: int) -> None:
        self._graph = Path(path).read_bytes()
        self._info, self._threads = info, threads

    def new_state(self) -> np.ndarray:
        state = np.zeros(self._info.details["state_size"], dtype=np.float32)
        state[: self._info.details["state_nans"]] = np.nan
        return state

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores, state = self._session.run(None, {"frames": frames, "state": state})
        return scores, state

    def step(self, frame: np.ndarray, state: np.ndarray) -> list[list[float]]:
        run, binding, frame_in, state_in, scores_out, state_out = self._single
        frame_in[...] = frame
        state_in[...] = state
        run(binding)
        state[...] = state_out
        return scores_out.tolist()

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self._graph, self._threads)

    @cached_property
    def _single(self) -> tuple:
        """The same graph fixed to one frame, which folds its shape arithmetic away, with its buffers bound."""
        options = onnxruntime.SessionOptions()
        for axis in ("ticks", "bodies"):
            options.add_free_dimension_override_by_name(axis, 1)
        session = open_session(self._graph, 1, options)
        info = self._info
        frames = np.zeros((1, 1, len(info.layout.joints), info.dims), dtype=np.float32)
        scores = np.zeros((1, 1, 2 * len(info.classes) + 3), dtype=np.float32)
        state, next_state = self.new_state()[None], self.new_state()[None]
        binding, wrap = session.io_binding(), onnxruntime.OrtValue.ortvalue_from_numpy
        binding.bind_ortvalue_input("frames", wrap(frames))
        binding.bind_ortvalue_input("state", wrap(state))
        binding.bind_ortvalue_output("scores", wrap(scores))
        binding.bind_ortvalue_output("next_state", wrap(next_state))
        return session.run_with_iobinding, binding, frames[0, 0], state[0], scores[0], next_state[0]
