"""From the user's options and takes to the model's settings and the windows that it learns from."""

import math

import numpy as np

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import BACKGROUND
from kinecue.models.job import Job, Track
from kinecue.models.vgg16.encoding.orders import row_order
from kinecue.models.vgg16.encoding.windows import Windows, frames_ahead, slide
from kinecue.models.vgg16.paper_protocol import no_window, whole_windows
from kinecue.models.vgg16.settings import settings_of
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import ModelInfo


def describe(job: Job) -> ModelInfo:
    """The model that `job` asks for."""
    options = settings_of(job)
    window = _window(job)
    details = {"window": window, "order": options.order, "rows": row_order(job.layout, options.order)}
    details |= {name: getattr(options, name) for name in ("resize", "protocol", "precision", "l1")}
    return ModelInfo(
        "vgg16",
        job.layout,
        job.dims,
        job.classes,
        job.rate,
        frames_ahead(window),
        DecoderSettings(job.durations),
        job.up,
        has_background=options.protocol == "live" or options.keep_background,
        details=details,
    )


def windows_of(job: Job, info: ModelInfo) -> tuple[list[Windows], list[Windows]]:
    """The windows of the training takes, and those of the held-out ones."""
    window, stride, live = info.details["window"], settings_of(job).stride, settings_of(job).protocol == "live"
    longest = max(job.takes, key=lambda take: take.recording.duration).recording
    if round(longest.duration * job.rate) < window:
        raise KinecueError(
            f"{longest.name}: the longest recording to train on has {round(longest.duration * job.rate)} frames, "
            f"so it is shorter than the window of {window}. Give a smaller --window, or record longer takes."
        )
    held_out = [_from_track(track, info, stride, live) for track in job.validation]
    if live:
        for take in job.takes:
            if round(take.recording.duration * job.rate) < window:
                warn(
                    f"{take.recording.name}: it is shorter than the window of {window} frames, so its first and last "
                    "frames are repeated to fill it."
                )
        train = [_from_track(track, info, stride, live) for track in job.train]
    else:
        train = []
        for take in job.takes:
            found = whole_windows(take, info, (BACKGROUND, *job.classes), stride)
            if take.segments and not any(windows.labels.any() for windows in found):
                warn(f"{take.recording.name}: it teaches no action, because {no_window(info)}.")
            train += found
    if (count := sum(len(windows.starts) for windows in train)) < 4:
        raise KinecueError(
            f"the recordings give {count} windows of {window} frames, which is too few to learn from. "
            "Give a smaller --window or --stride, or more recordings."
        )
    return train, held_out


def _from_track(track: Track, info: ModelInfo, stride: int, padded: bool) -> Windows:
    """If `padded`, the body stands still before and after, as it does for a detector. Every tick then has a window."""
    window = info.details["window"]
    joints, labels = track.joints[:, info.details["rows"]], track.labels
    if padded:
        ends = (window // 2, frames_ahead(window))
        joints, labels = np.pad(joints, (ends, (0, 0), (0, 0)), "edge"), np.pad(labels, ends)
    return slide(joints, labels, window, stride, info.has_background)


def _window(job: Job) -> int:
    window, lookahead = settings_of(job).window, job.options.lookahead
    if window is None:
        mean = job.rate * np.mean([segment.duration for take in job.takes for segment in take.segments])
        # The paper gives round numbers for its means: 40 frames where the actions average 32.
        window = 10 * math.ceil(round(mean) / 10) if settings_of(job).protocol == "paper" else round(mean)
        window = max(2, window)
    if lookahead is None:
        return window
    longest = 2 * math.floor(lookahead * job.rate + 1e-6) + 2
    if settings_of(job).window is not None and window > longest:
        raise KinecueError(
            f"vgg16 looks half its window ahead, so --lookahead {lookahead:g} allows a --window of at most {longest} "
            f"frames, not {window}. Give only one of the two."
        )
    return min(window, longest)
