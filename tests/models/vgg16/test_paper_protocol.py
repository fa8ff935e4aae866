from dataclasses import replace
from math import nan

import numpy as np
import pytest

from kinecue import KinecueError, KinecueWarning, Segment
from kinecue.core.recording import Take
from kinecue.core.skeletons.layouts import get_layout
from kinecue.evaluation.evaluate import evaluate_windows
from kinecue.models.vgg16.paper_protocol import whole_windows
from kinecue.takes.discovery import load_takes
from tests.models.vgg16.toy import raising, save_model


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path))
    return tmp_path / "toy.onnx", save_model(tmp_path / "toy.onnx", ("down", "up"), has_background=False)


def take(up, *spans):
    return Take(raising(up), tuple(Segment(start, end, label, "0") for start, end, label in spans))


def test_only_action_windows_that_fit_are_counted(model):
    # Frames 3 to 26 have a window. The label "up" begins two frames before the hand rises.
    result = evaluate_windows(*model, [take([0] * 15 + [1] * 15, (0, 0.8, "down"), (1.3, 3, "up"))])
    assert result.action_confusion.tolist() == [[0, 0, 0], [0, 5, 0], [0, 2, 12]]
    assert result.action_accuracy == 17 / 19
    assert result.frame_accuracy is None and not result.has_events


def test_windows_with_a_missing_frame_are_dropped(model):
    result = evaluate_windows(*model, [take([1] * 10 + [nan] + [1] * 10, (0, 2.1, "up"))])
    assert result.action_confusion.sum() == 4 + 4


def test_a_take_at_another_rate_is_resampled(model):
    fast = take([1] * 39, (0, 2, "up"))
    fast = replace(fast, recording=replace(fast.recording, times=np.arange(39) / 20))
    assert evaluate_windows(*model, [fast]).action_confusion.sum() == 20 - 6


def test_an_unknown_class_counts_as_wrong(model):
    with pytest.warns(KinecueWarning, match="not trained on wave"):
        assert evaluate_windows(*model, [take([1] * 10, (0, 1, "wave"))]).action_accuracy == 0


def test_a_take_shorter_than_the_window_is_named(model):
    with (
        pytest.warns(KinecueWarning, match="take: it is left out"),
        pytest.raises(KinecueError, match="shorter than the window of 7 frames"),
    ):
        evaluate_windows(*model, [take([1] * 6, (0, 0.6, "up"))])


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
@pytest.mark.parametrize(("split", "count"), [("train", 11935), ("test", 10298)])
def test_oad_has_the_windows_that_the_authors_encoder_keeps(real_data, model, split, count):
    details = {"window": 40, "rows": list(range(25))}
    info = replace(model[1], layout=get_layout("kinect-v2"), rate=8.0, details=details)
    found = []
    for each in load_takes([real_data("oad")], split):
        found += whole_windows(each, info, ["background", *(segment.label for segment in each.segments)], 1)
    assert sum(len(windows.starts) for windows in found) == count
