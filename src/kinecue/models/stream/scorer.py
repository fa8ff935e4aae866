"""Runs the `stream` model's graph."""

import re
from functools import cached_property
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np
import onnxruntime

from kinecue.core.files import StrPath
from kinecue.core.missing import is_whole
from kinecue.runtime.compass import Stance
from kinecue.runtime.filler import Filler
from kinecue.runtime.model_file import ModelInfo, open_session
from kinecue.runtime.scorer import Row, Scorer, Scores, Step

# Ticks in one run of the graph: enough to hide the call, few enough for the layers to stay in the processor's cache.
TICKS_PER_RUN = 256
# How much of the trunk's length the mean pose has along up: 0.9 for OAD, and 0.7 where a sixth of the takes lie down.
UPRIGHT = 0.8


class StreamScorer(Scorer):
    """A body's state is the graph's input for its last tick, NaN before its first, and then the graph's memory."""

    def __init__(self, path: StrPath, info: ModelInfo, threads: int) -> None:
        self._graph = Path(path).read_bytes()
        self._info, self._threads = info, threads
        self._fill = Filler(np.array(info.details["precision"]))
        self._joints = len(info.scored_layout.joints)
        self._inputs = 2 * self._joints * info.dims

    def new_state(self) -> np.ndarray:
        state = np.zeros(self._inputs + np.prod(self._info.details["memory"]), dtype=np.float32)
        state[: self._inputs] = np.nan
        return state

    def score(self, frames: np.ndarray, state: np.ndarray) -> tuple[Scores, np.ndarray]:
        if not is_whole(frames):
            frames = self._fill(frames)
        (ticks, bodies, joints, dims), (last, memory) = frames.shape, self._unpack(state)
        pairs = np.empty((ticks, bodies, dims, 2 * joints), dtype=np.float32)
        now, before, last = pairs[..., :joints], pairs[..., joints:], last[0, ..., :joints]
        now[...] = frames.mT
        before[0], before[1:] = np.where(np.isnan(last), now[0], last), now[:-1]
        both, progress, memory = self._run_in_parts(pairs, memory)
        scores = Scores(both[:, :, 0], both[:, :, 1], progress)
        return scores, np.concatenate([pairs[-1].reshape(bodies, -1), memory.reshape(bodies, -1)], axis=1)

    def stepper(self, state: np.ndarray) -> Step:
        """The graph is bound to `state` itself. It has read all of the memory by the time that it writes the next."""
        pair, memory = self._unpack(state[None])
        both = np.zeros((2, 1 + len(self._info.classes)), np.float32)
        progress = np.zeros(self._info.details.get("progress", 1), np.float32)
        binding, wrap = self._single.io_binding(), onnxruntime.OrtValue.ortvalue_from_numpy
        binding.bind_ortvalue_input("frames", wrap(pair))
        binding.bind_ortvalue_input("memory", wrap(memory))
        binding.bind_ortvalue_output("scores", wrap(both[None, None]))
        binding.bind_ortvalue_output("progress", wrap(progress[None]))
        binding.bind_ortvalue_output("next_memory", wrap(memory))
        (now, before), run = np.split(pair[0, 0].T, 2), self._single.run_with_iobinding

        def step(frame: np.ndarray) -> Row:
            before[...] = now
            now[...] = frame
            run(binding)
            late, early = both.tolist()
            return late, early, progress.tolist()

        return step

    def stance(self) -> Stance:
        """Format 1 states none, but its graph centres each feature, and so holds the mean of each vector and length."""
        gain, bias = (self._weights(f"network.features.{name}") for name in ("gain", "bias"))
        if not (len(gain) == len(bias) > 0 and gain.all()):
            return Stance()
        # After the bones come the vectors from the body's centre to each joint.
        means = (-bias / gain).reshape(self._info.dims + 1, -1)[:, self._joints - 1 : 2 * self._joints - 1]
        pose, lengths = means[:-1].T, means[-1]
        core = [joint.startswith(("shoulder", "hip", "head", "neck")) for joint in self._info.layout.joints]
        upright = np.abs(pose[core, "xyz".index((self._info.up or "+y")[1])]).sum() > UPRIGHT * lengths[core].sum()
        return Stance.of_mean(pose, bool(upright), self._info.skeleton)

    def _weights(self, name: str) -> np.ndarray:
        """An initializer, which ONNX Runtime does not give out. In the file, its name precedes its length and bytes."""
        found = re.search(re.escape(name.encode()) + rb"J([\x80-\xff]*[\x00-\x7f])", self._graph)
        size = sum((byte & 127) << 7 * i for i, byte in enumerate(found[1])) if found else 0
        return np.frombuffer(self._graph, "<f4", size // 4, found.end() if found else 0)

    def _run_in_parts(self, pairs: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A thread for each stretch of a long run. Scores reach only so far back, so a run-up makes them exact."""
        run_up = memory.shape[1]
        parts = min(self._threads, len(pairs) // (8 * run_up))
        if parts < 2:
            return self._run(pairs, memory)
        from concurrent.futures import ThreadPoolExecutor

        edges = [run_up + (len(pairs) - run_up) * i // parts for i in range(parts + 1)]
        with ThreadPoolExecutor(parts) as pool:
            first, *rest = pool.map(self._run, (pairs[a - run_up : b] for a, b in pairwise(edges)), repeat(memory))
        both, progress = (np.concatenate([first[i], *(part[i][run_up:] for part in rest)]) for i in (0, 1))
        return both, progress, rest[-1][2]

    def _run(self, pairs: np.ndarray, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        session, rows = self._single if pairs.shape[:2] == (1, 1) else self._session, []
        for start in range(0, len(pairs), TICKS_PER_RUN):
            inputs = {"frames": pairs[start : start + TICKS_PER_RUN], "memory": memory}
            scores, progress, memory = session.run(None, inputs)
            rows.append((scores, progress.reshape(*scores.shape[:2], -1)))
        both, progress = map(np.concatenate, zip(*rows, strict=True))
        return both, progress, memory

    def _unpack(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Views of `(bodies, size)`, shaped as the graph's inputs for one tick."""
        pairs = state[:, : self._inputs].reshape(1, len(state), self._info.dims, 2 * self._joints)
        return pairs, state[:, self._inputs :].reshape(len(state), *self._info.details["memory"])

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        return open_session(self._graph, 1)

    @cached_property
    def _single(self) -> onnxruntime.InferenceSession:
        """The same graph fixed to one frame, which folds its shape arithmetic away."""
        options = onnxruntime.SessionOptions()
        for axis in ("ticks", "bodies"):
            options.add_free_dimension_override_by_name(axis, 1)
        return open_session(self._graph, 1, options)
