"""`push` and `detect` beside the peers, in one run: `python -m benchmarks.detector [MODEL RECORDING]`.

By default it times the bundled model on synthetic takes. Frames come at the model's rate, so every push runs the graph.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import kinecue
from benchmarks import peers
from benchmarks.measure import KINECUE, Row, duration, fastest, print_table, run
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import DEMO_MODEL, perform

TURNS = 20


def _pusher(detector: kinecue.Detector, frames: np.ndarray, bodies: int):
    """A function that pushes the next n frames, and gives the seconds that each took."""
    detector, rate = detector.fork(), detector.info.rate
    names = [str(body) for body in range(bodies)]

    def stream() -> Iterator[float]:
        for tick in count():
            frame = {name: frames[(tick + 37 * i) % len(frames)] for i, name in enumerate(names)}
            push, poses = (detector.push, frame["0"]) if bodies == 1 else (detector.push_bodies, frame)
            start = perf_counter()
            push(poses, tick / rate)
            yield perf_counter() - start

    seconds = stream()
    return lambda n: list(islice(seconds, n))


def _repeated(recording: kinecue.Recording, frames: int, rate: float) -> kinecue.Recording:
    chosen = list(islice(cycle(range(len(recording.times))), frames))
    times = np.arange(frames) / rate
    return replace(recording, times=times, joints=recording.joints[chosen], body_ids=recording.body_ids[chosen])


def detection(model: Path | str = DEMO_MODEL, path: str | None = None) -> Iterator[Row]:
    detector = kinecue.Detector(model)
    rate = detector.info.rate
    recording = kinecue.read(path) if path else perform(0, seconds=240, fps=rate).recording
    frames = recording.joints[:, 0][np.isfinite(recording.joints[:, 0]).all(axis=(1, 2))]

    baseline = peers.baseline_seconds()
    yield Row("Baseline: the paper's network in PyTorch", "1 window", baseline, note="2 threads")
    rocket = peers.median_seconds(peers.minirocket_call(), 200)
    yield Row("MiniRocket", "1 window", rocket, note=f"{baseline / rocket:,.0f}x the baseline")

    # Taking turns spreads a busy moment of the machine over both.
    ddnet_call, push, ddnets, pushes = peers.ddnet_call(), _pusher(detector, frames, 1), [], []
    for _ in range(TURNS):
        ddnets.append(peers.median_seconds(ddnet_call, 500))
        pushes += push(1010)[10:]
    ddnet, (median, p99) = np.median(ddnets), np.percentile(pushes, [50, 99])
    yield Row("DD-Net, network alone", "1 window", ddnet, note=f"{baseline / ddnet:,.0f}x the baseline")
    note = f"{baseline / median:,.0f}x the baseline, {ddnet / median:.1f}x DD-Net, {rocket / median:.0f}x MiniRocket"
    yield Row("`push`", "1 body", median, note=f"{note}; p99 {duration(p99)}")
    legless = np.where(np.arange(frames.shape[1])[:, None] // 4 == 3, np.float32("nan"), frames)
    yield Row("`push`", "1 body, 4 joints missing", np.median(_pusher(detector, legless, 1)(2000)))
    for bodies in (6, 100):
        seconds = np.median(_pusher(detector, frames, bodies)(500))
        yield Row("`push_bodies`", f"{bodies} bodies", seconds, note=f"{duration(seconds / bodies)} a body")

    for size, repeats in ((2000, 30), (200_000, 3)):
        long = _repeated(recording, size, rate)
        seconds = fastest(lambda long=long: detector.detect(long), repeats)
        note = f"{duration(seconds / size)} a frame, {baseline * size / seconds:,.0f}x the baseline"
        yield Row("`Detector.detect`", f"{size:,} frames", seconds, note=note)


def training() -> Iterator[Row]:
    for takes in (5, 100):
        with TemporaryDirectory() as folder:
            for seed in range(takes):
                take = perform(seed)
                write_recording(take.recording, Path(folder, f"take{seed}.csv"))
                write_labels(take.segments, Path(folder, f"take{seed}.labels.csv"))
            measured = run((KINECUE, "train", folder, "-o", Path(folder, "model.onnx")))
        yield Row("`kinecue train`", f"{takes} one-minute takes", *measured)


def rows() -> Iterator[Row]:
    yield from detection()
    yield from training()


if __name__ == "__main__":
    print_table(detection(*sys.argv[1:]))
