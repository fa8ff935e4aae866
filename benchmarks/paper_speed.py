"""What the paper's model costs on OAD: `python -m benchmarks.paper_speed OAD`. The memory figure needs Linux."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from unittest import mock

from benchmarks.peers import baseline_seconds

import kinecue
from kinecue.encoding.orders import row_order
from kinecue.encoding.picture import pictures
from kinecue.io import load_takes

WINDOW, THREADS, PUSHES = 40, 2, 100


def encoding(takes):
    def encode_all():
        recordings = (take.recording for take in takes)
        return sum(len(pictures(r.joints[:, 0, row_order(r.layout, "foot-to-foot")], WINDOW)) for r in recordings)

    print(f"Encoding all {encode_all()} windows: {min(timeit.repeat(encode_all, number=1, repeat=3)):.2f} s")


def train(oad, model):
    """One epoch takes as much memory as a hundred."""
    command = [sys.executable, "-m", "kinecue", "train", oad, "-o", model, "--model", "vgg16", "--protocol", "paper"]
    subprocess.run([*command, "--epochs", "1"], check=True, stdout=subprocess.DEVNULL)
    print(f"Peak memory in training: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9:.1f} GB")
    # A detector needs a background class. How well it was trained has no bearing on its speed.
    subprocess.run(
        [*command, "--epochs", "1", "--keep-background", "--stride", "200"], check=True, stdout=subprocess.DEVNULL
    )


def push_seconds(model, recording):
    detector, seconds = kinecue.Detector(model, threads=THREADS), []
    frames, joints = recording.track(recording.bodies[0])
    for now, frame in zip(recording.times[frames][: WINDOW + PUSHES], joints, strict=False):
        began = time.perf_counter()
        detector.push(frame, now)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[WINDOW:])


def pushing(model, recording):
    baseline = baseline_seconds()
    print(f"One window in PyTorch, fp32: {1000 * baseline:.0f} ms")
    seconds = {"OpenVINO": push_seconds(model, recording)}
    with mock.patch("kinecue.detection.vgg16.find_spec", return_value=None):
        seconds["ONNX Runtime"] = push_seconds(model, recording)
    for runtime, each in seconds.items():
        print(f"`push` on {runtime}, int8: {1000 * each:.1f} ms, {baseline / each:.1f} times faster")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oad", help="OAD's root folder")
    parser.add_argument("--model", type=Path, help="time this vgg16 model, and train none")
    args = parser.parse_args()
    takes = load_takes([args.oad], "train") + load_takes([args.oad], "test")
    encoding(takes)
    with tempfile.TemporaryDirectory() as folder:
        model = args.model or Path(folder) / "model.onnx"
        if not args.model:
            train(args.oad, model)
        print(f"Model file: {model.stat().st_size / 1e6:.0f} MB")
        pushing(model, takes[0].recording)


if __name__ == "__main__":
    main()
