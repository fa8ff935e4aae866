"""What the paper's model costs: `python -m benchmarks.paper_speed`, on synthetic takes or, given its folder, on OAD."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import kinecue
from benchmarks.measure import KINECUE, Row, duration, fastest, print_table, run
from benchmarks.peers import baseline_seconds, median_seconds
from kinecue.io import write_labels, write_recording
from kinecue.models.vgg16.encoding.orders import row_order
from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes

WINDOW, THREADS, PUSHES = 40, 2, 60
# OAD's rate.
FPS = 8


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from encoding(folder)
        yield training(folder, stride=10)
        yield training(folder, stride=1)
        yield from pushing(folder / "model.onnx")


def encoding(folder):
    for minutes in (1, 10):
        recording, size = perform(minutes, seconds=60 * minutes).recording, f"{minutes} min at 30 frames/s"
        write_recording(recording, folder / "take.csv")
        yield Row("`kinecue.encode`, one window", size, fastest(partial(kinecue.encode, recording, size=224)))
        yield every_window([recording], size)
        command = [KINECUE, "encode", folder / "take.csv", "-o", folder / "picture.png"]
        yield Row("`kinecue encode`", size, *run(command, repeats=3))


def every_window(recordings, size):
    def count():
        return sum(len(pictures(r.joints[:, 0, row_order(r.layout, "foot-to-foot")], WINDOW)) for r in recordings)

    return Row("Encoding every window", size, fastest(count), note=f"{count():,} windows")


def training(folder, stride):
    """One epoch takes as much memory as a hundred. The cache starts empty."""
    take = perform(0, seconds=45, fps=FPS)
    write_recording(take.recording, folder / "train.csv")
    write_labels(take.segments, folder / "train.labels.csv")
    options = ["--keep-background", "--window", WINDOW, "--stride", stride]
    with mock.patch.dict(os.environ, KINECUE_CACHE=str(folder / f"cache {stride}")):
        cost = train(folder / "train.csv", folder / "model.onnx", *options)
    size = f"{len(range(0, len(take.recording.times) - WINDOW + 1, stride))} windows"
    return Row("`kinecue train --model vgg16`, one epoch", size, *cost)


def train(data, model, *options):
    return run(
        [KINECUE, "train", data, "-o", model, "--model", "vgg16", "--protocol", "paper", "--epochs", 1, *options]
    )


def pushing(model):
    baseline = baseline_seconds()
    yield Row("The paper's network in PyTorch, fp32", "one window", baseline, note="the baseline")
    seconds = {"OpenVINO": push_seconds(model)}
    with mock.patch("kinecue.models.vgg16.scorer.find_spec", return_value=None):
        seconds["ONNX Runtime"] = push_seconds(model)
    for runtime, each in seconds.items():
        note = f"{baseline / each:.1f} times faster than the baseline's {duration(baseline)}"
        yield Row(f"`push`, `vgg16` in int8 on {runtime}", "one frame", each, note=note)


def push_seconds(model):
    detector, recording = kinecue.Detector(model, threads=THREADS), perform(1, fps=FPS).recording
    frames = zip(recording.joints[:, 0], recording.times, strict=True)
    # The network does not run until the first frame reaches the middle of the window.
    for _ in range(detector.info.delay):
        detector.push(*next(frames))
    return median_seconds(lambda: detector.push(*next(frames)), PUSHES)


def oad_rows(oad):
    takes = load_takes([oad], "train") + load_takes([oad], "test")
    yield every_window([take.recording for take in takes], "OAD")
    with tempfile.TemporaryDirectory() as folder:
        model, note = Path(folder, "model.onnx"), "with whatever features are cached"
        yield Row("`kinecue train --model vgg16`, one epoch", "OAD", *train(oad, model), note)
        yield Row("`kinecue evaluate`, `vgg16`", "OAD", *run([KINECUE, "evaluate", model, oad]), note)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oad", nargs="?", help="OAD's root folder")
    oad = parser.parse_args().oad
    print_table(oad_rows(oad) if oad else rows())
