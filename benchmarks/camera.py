"""Speed of video: from a camera's picture to its events, converting, and rendering.

    python -m benchmarks.camera VIDEO_OF_A_HAND VIDEO_OF_TWO_PEOPLE [latency | commands]

Name MediaPipe's models in KINECUE_POSE_MODEL and KINECUE_HAND_MODEL. A stand-in plays each video as the camera, so the
camera's own exposure and transfer are not in the figures. MediaPipe's time is that of the two calls into it: making its
image, and finding landmarks. All else is Kinecue's, the conversion to RGB and the changes of thread included.
"""

import queue
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from itertools import islice
from pathlib import Path
from unittest.mock import Mock, patch

import cv2
import mediapipe
import numpy as np

import kinecue
from benchmarks.measure import KINECUE, Row, duration, print_table, run
from kinecue.io.options import ReadOptions
from kinecue.live.endpoints import Endpoints
from kinecue.live.pipeline import Pipeline
from kinecue.pose.footage import Footage

PICTURES = 150


def _model(video: Path, folder: Path, layout: str) -> Path:
    """A model of the usual size for the tracker's joints. What it has learned does not change its speed."""
    take, model = folder / f"{layout}.csv", folder / f"{layout}.onnx"
    if not model.exists():
        run([KINECUE, "convert", video, "-o", take, "--layout", layout])
        take.with_suffix(".labels.csv").write_text("label,start,end\nmove,0.7,1.0\n")
        with warnings.catch_warnings(action="ignore"):
            kinecue.train(take, model, epochs=1)
    return model


def latency(video: Path, model: Path, case: str, options: ReadOptions) -> Row:
    """From the camera handing over a picture until the detector has given its events, as in `kinecue live`."""
    with closing(Footage(video)) as footage:
        pictures = [picture for _, picture in islice(footage.pictures(), PICTURES)]
    shown, started, inside, measured = queue.SimpleQueue[np.ndarray | None](), [], [], []

    def read() -> tuple[bool, np.ndarray | None]:
        picture = shown.get()
        started.append(time.perf_counter())
        return picture is not None, picture

    def timed(owner: type, method: str) -> AbstractContextManager:
        original = getattr(owner, method)

        def call(*arguments: object) -> object:
            start, found = time.perf_counter(), original(*arguments)
            inside.append(time.perf_counter() - start)
            return found

        return patch.object(owner, method, call)

    with (
        patch.object(cv2, "VideoCapture", lambda _: Mock(read=read)),
        timed(mediapipe.Image, "__init__"),
        timed(mediapipe.tasks.vision.PoseLandmarker, "detect_for_video"),
        timed(mediapipe.tasks.vision.HandLandmarker, "detect_for_video"),
        Endpoints() as endpoints,
    ):
        source = endpoints.source("webcam", reading=options)
        pipeline = Pipeline(model, source, lambda _: None)
        for i in range(PICTURES):
            inside.clear()
            shown.put(pictures[i % len(pictures)])
            pipeline.step(frame := source.get(60))
            seconds = time.perf_counter() - started[-1]
            if frame.bodies:
                measured.append((seconds, sum(inside)))
            time.sleep(max(1 / 30 - seconds, 0))
        shown.put(None)
    whole, theirs = np.mean(measured, axis=0)
    note = f"MediaPipe {duration(theirs)}; Kinecue {duration(whole - theirs)}, {whole / theirs - 1:.1%} of that"
    height, width, _ = pictures[0].shape
    return Row(f"picture to event: {case}", f"{width} x {height}, mean of {len(measured)}", whole, None, note)


def commands(video: Path, model: Path, folder: Path) -> Iterator[Row]:
    command, take = ["env", f"KINECUE_CACHE={folder / 'cache'}", KINECUE], folder / "take.csv"
    with closing(Footage(video)) as footage:
        size = f"{footage.count} pictures"
    for case, arguments in {
        "`kinecue convert` video": ["convert", video, "-o", folder / "first.csv"],
        "`kinecue convert` video, poses cached": ["convert", video, "-o", take],
        "`kinecue render` over footage, poses cached": ["render", model, video, "-o", folder / "a.mp4"],
        "`kinecue render` on a plain ground": ["render", model, take, "-o", folder / "b.mp4"],
    }.items():
        yield Row(case, size, *run([*command, *arguments]))


def rows(hand: Path, people: Path, *parts: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model = _model(hand, folder, "mediapipe-pose")
        if "latency" in parts or not parts:
            layout = "mediapipe-hand"
            yield latency(hand, _model(hand, folder, layout), "a hand", ReadOptions(layout=layout))
            yield latency(hand, model, "one person", ReadOptions())
            yield latency(people, model, "`--people 2`", ReadOptions(people=2))
        if "commands" in parts or not parts:
            yield from commands(people, model, folder)


if __name__ == "__main__":
    print_table(rows(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:]))
