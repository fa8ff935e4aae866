"""The paper's protocol: a take is cut into windows, and each window is classified on its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from kinecue.core.errors import KinecueError, require, warn
from kinecue.core.events import BACKGROUND
from kinecue.core.files import StrPath
from kinecue.core.missing import as_missing
from kinecue.core.recording import Take
from kinecue.models.job import WindowConfusion
from kinecue.models.vgg16.encoding.windows import Windows, slide
from kinecue.models.vgg16.feature_cache import cached
from kinecue.models.vgg16.scorer import compile_graph, load_network
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.compass import Compass, Stance
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.resampler import TIMEOUT, Resampler, visible

_BATCH = 256


def classify(
    model: StrPath, info: ModelInfo, takes: Iterable[Take], *, stride: int = 1, threads: int = 0
) -> Iterator[WindowConfusion]:
    """The confusion of a `vgg16` model without a background class over every `stride`-th action window of `takes`.

    The graph is cut at its features, so that they are shared through the cache with training and with other models.
    """
    require("vgg16", "Evaluating a model of the paper's protocol", "onnx", "platformdirs")
    import onnx.utils

    cut = onnx.utils.Extractor(onnx.load(model, "protobuf")).extract_model
    network = load_network(cut(["picture"], ["features"]).SerializeToString(), info.details["resize"], threads)
    head = compile_graph(cut(["features"], ["probabilities"]).SerializeToString(), threads)
    counted = False
    with cached(network, info.details["features"]) as features:
        for take in takes:
            recording = take.recording
            labels = tuple(dict.fromkeys([BACKGROUND, *info.classes, *(segment.label for segment in take.segments)]))
            confusion = np.zeros((len(labels), len(labels)), np.int64)
            for windows in whole_windows(take, info, labels, stride):
                keys = [features.add(picture) for picture in windows.pictures()]
                for i in range(0, len(keys), _BATCH):
                    answers = head(features.load(keys[i : i + _BATCH]).astype(np.float32)).argmax(axis=1) + 1
                    np.add.at(confusion, (windows.labels[i : i + _BATCH], answers), 1)
            if take.segments and not confusion.any():
                warn(f"{recording.name}: it is left out, because {no_window(info)}.")
            counted |= bool(confusion.any())
            yield WindowConfusion(take, labels, confusion)
    if not counted:
        raise KinecueError(f"{model}: no recording can be evaluated, because {no_window(info)}. Give longer ones.")


def no_window(info: ModelInfo) -> str:
    """Why a take gave no windows."""
    return (
        f"the unbroken run of frames around each action is shorter than the window of {info.details['window']} frames"
    )


def whole_windows(take: Take, info: ModelInfo, labels: Sequence[str], stride: int) -> list[Windows]:
    """The windows of `take` that lack no frame, labelled by their place in `labels`. Nothing is padded or bridged."""
    recording = take.recording
    adapt = Adapter(recording.name, recording.skeleton, info.skeleton)
    joints = adapt(as_missing(recording.joints, recording.layout))
    compass = Compass(recording.name, recording.skeleton, info.skeleton, info.stance or Stance())
    recording = replace(recording, joints=compass.follow(recording.times, joints))
    found = []
    for body, frames, joints in recording.tracks():
        frames, joints = visible(frames, joints[:, info.details["rows"]])
        if not len(frames):
            continue
        times = recording.times[frames]
        breaks = np.flatnonzero((np.diff(frames) > 1) | (np.diff(times) > TIMEOUT)) + 1
        for run_times, run in zip(np.split(times, breaks), np.split(joints, breaks), strict=True):
            ticks, _ = Resampler(info.rate, run_times[0]).feed(run_times, run)
            columns = take.labels_at(body, run_times[0] + np.arange(len(ticks)) / info.rate, labels)
            found.append(slide(ticks, columns, info.details["window"], stride, info.has_background))
    return found
