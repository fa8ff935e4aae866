"""A video to check a model by."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from PIL import Image

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Segment
from kinecue.io.formats import video
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import complete, examine
from kinecue.models.detector import Detector
from kinecue.results.overlay import Overlay
from kinecue.results.scenes import on_plain_ground, over_footage
from kinecue.results.video_file import write_video
from kinecue.takes.pairing import Pairing

_FASTEST = 60
"""Pictures a second. Motion capture has several times as many frames as a screen shows."""
_LONGEST_PAUSE = 10.0
"""Seconds of video for a gap in the recording. Nobody waits out an hour, and MP4 cannot hold a day."""


def render(
    detector: Detector, path: Path, output: Path, options: ReadOptions, progress: Callable[[str, int, int], None]
) -> None:
    """`progress` is called with the output's name, the frames done and the frames in all."""
    options = replace(options, model_layout=detector.info.scored_layout).at(path)
    reading = complete(examine(path, options))
    recording = reading.recording
    labels = _labels(path, reading, options, bool(detector.info.pairs))
    overlay = Overlay(recording, detector.info.classes, detector.detect(recording), labels)

    def pictures() -> Iterator[tuple[float, Image.Image]]:
        scenes = over_footage(path, options) if recording.format == video.FORMAT else on_plain_ground(recording)
        shown, skipped = -1.0, 0.0
        for done, scene in enumerate(scenes):
            progress(output.name, done, len(recording.times))
            if scene.time - shown >= 0.75 / _FASTEST:
                shown, skipped = scene.time, skipped + max(scene.time - shown - _LONGEST_PAUSE, 0)
                yield scene.time - skipped, overlay.draw(scene)

    rest = pictures()
    first = next(rest)
    write_video(output, chain([first], rest), first[1].size, min(recording.fps or 1, _FASTEST))


def _labels(path: Path, reading: Reading, options: ReadOptions, pairs: bool) -> tuple[Segment, ...] | None:
    """Labels that do not fit are a reason to look at the video, so they do not stop it."""
    try:
        source = Pairing(options).source(path)
        return source.take_of(reading, pairs).segments if source else None
    except KinecueError as error:
        warn(f"{path}: its labels are not shown. {error}")
        return None
