"""Runs the `stream` model's graph."""

from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime

from kinecue.core.files import StrPath
from kinecue.detection.filler import Filler
from kinecue.detection.model_file import ModelInfo, open_session
from kinecue.detection.resampler import is_whole
from kinecue.detection.scorer import Scorer


class StreamScorer(Scorer):
    """A body's state is its last frame, NaN before its first, and then the graph's memory."""

    def __init__(self, path: StrPath, info: ModelInfo, threads: int) -> None:
        self._graph = Path(path).read_bytes()
        self._info, self._threads = info, threads
        self._fill = Filler(np.array(info.details["precision"]))
        self._inputs = len(info.layout.joints) * info.dims

    def new_state(self) -> np.ndarray:
        state = np.zeros(self._inputs + np.prod(self._info.details["memory"]), dtype=np.float32)
        state[: self._inputs] = np.nan
        return state

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not is_whole(frames):
            frames = self._fill(frames)
        (ticks, bodies), (last, memory) = frames.shape[:2], self._unpack(state)
        previous = np.concatenate([np.where(np.isnan(last), frames[:1], last), frames[:-1]])
        if ticks == bodies == 1:
            state = np.concatenate([previous.ravel(), memory.ravel()])
            return np.array([self.step(frames[0, 0], state)], dtype=np.float32), state[None]
        scores, progress, memory = self._session.run(None, {"frames": frames, "previous": previous, "memory": memory})
        return (
            np.concatenate([scores.reshape(ticks, bodies, -1), progress[..., None]], axis=2),
            np.concatenate([frames[-1].reshape(bodies, -1), memory.reshape(bodies, -1)], axis=1),
        )

    def step(self, frame: np.ndarray, state: np.ndarray) -> list[list[float]]:
        run, binding, before, frame_in, after, row = self._single
        before[...] = state
        frame_in[...] = frame
        run(binding)
        state[...] = after
        return row.tolist()

    def _unpack(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Views of `(bodies, size)`, shaped as the graph's `previous` and `memory`."""
        last = state[:, : self._inputs].reshape(1, len(state), -1, self._info.dims)
        return last, state[:, self._inputs :].reshape(len(state), *self._info.details["memory"])

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self._graph, self._threads)

    @cached_property
    def _single(self) -> tuple:
        """The same graph fixed to one frame, which folds its shape arithmetic away, and bound to two states."""
        options = onnxruntime.SessionOptions()
        for axis in ("ticks", "bodies"):
            options.add_free_dimension_override_by_name(axis, 1)
        session = open_session(self._graph, 1, options)
        before, after = self.new_state(), self.new_state()
        (previous, memory), (frames, next_memory) = self._unpack(before[None]), self._unpack(after[None])
        row = np.zeros((1, 2 * len(self._info.classes) + 3), dtype=np.float32)
        outputs = {"scores": row[0, :-1].reshape(1, 1, 2, -1), "progress": row[:, -1:], "next_memory": next_memory}
        binding, wrap = session.io_binding(), onnxruntime.OrtValue.ortvalue_from_numpy
        for name, buffer in {"frames": frames, "previous": previous, "memory": memory}.items():
            binding.bind_ortvalue_input(name, wrap(buffer))
        for name, buffer in outputs.items():
            binding.bind_ortvalue_output(name, wrap(buffer))
        return session.run_with_iobinding, binding, before, frames[0, 0], after, row
