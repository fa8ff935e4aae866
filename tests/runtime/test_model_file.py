import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest

from kinecue import Detector, KinecueError
from kinecue.runtime.model_file import read_info
from kinecue.synthetic import perform
from tests.runtime.streams import AXES, FORMAT_1, changed, matrix


def test_a_stored_model_of_format_1_still_detects():
    """The file is never rebuilt: it stands for the models that users have."""
    take = perform(7, script=[("squat", 1.5), ("punch_left", 1.0), ("wave", 2.0)])
    found = Detector(Path(__file__).with_name("format1.onnx")).detect(take.recording)
    assert [segment.label for segment in found] == ["squat", "punch_left", "wave"]
    assert [segment.end for segment in found] == pytest.approx([segment.end for segment in take.segments], abs=0.3)


def test_telemetry_is_switched_off_by_the_call_that_windows_needs():
    script = "import onnxruntime as o; o.disable_telemetry_events = lambda: print('off'); from kinecue import Detector"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"off"


def test_a_file_that_is_not_a_model_is_named(model, tmp_path):
    with pytest.raises(KinecueError, match="no such model"):
        Detector(tmp_path / "model.onnx")
    for content in (b"", b"time,head_x\n", model.read_bytes()[:5000]):
        (tmp_path / "model.onnx").write_bytes(content)
        with pytest.raises(KinecueError, match=r"model\.onnx: not a model"):
            Detector(tmp_path / "model.onnx")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (None, "not a Kinecue model"),
        ({"format": 3}, "newer than this Kinecue"),
        ({"layout": 3}, "damaged"),
        ({"rate": 0}, "damaged"),
        ({"classes": ["a"]}, "damaged"),
        ({"details": {}}, "damaged"),
    ],
)
def test_foreign_newer_and_damaged_metadata_is_named(model, tmp_path, change, message):
    graph = onnx.load(model)
    fields = json.loads(graph.metadata_props[0].value)
    onnx.helper.set_model_props(graph, {"kinecue": json.dumps(fields | change)} if change else {})
    onnx.save(graph, tmp_path / "model.onnx")
    with pytest.raises(KinecueError, match=message):
        Detector(tmp_path / "model.onnx")


def test_weights_that_are_not_numbers_are_named(tmp_path):
    graph = onnx.load(FORMAT_1)
    weights = next(tensor for tensor in graph.graph.initializer if tensor.name.endswith("stem.0.weight"))
    weights.raw_data = np.full(len(weights.raw_data) // 4, np.nan, np.float32).tobytes()
    onnx.save(graph, tmp_path / "model.onnx")
    with pytest.raises(KinecueError, match=r"model\.onnx: the model is damaged"):
        Detector(tmp_path / "model.onnx")


def test_format_2_notices_one_changed_byte(tmp_path):
    graph, path = onnx.load(FORMAT_1), tmp_path / "model.onnx"
    del graph.metadata_props[:]
    onnx.helper.set_model_props(graph, {"kinecue": read_info(FORMAT_1).to_json(graph.SerializeToString())})
    onnx.save(graph, path)
    assert read_info(path) == read_info(FORMAT_1)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(KinecueError, match="weights have changed"):
        Detector(path)


def test_a_format_1_model_whose_mean_pose_is_not_upright_keeps_its_axes(tmp_path):
    graph = onnx.load(FORMAT_1)
    bias = next(tensor for tensor in graph.graph.initializer if tensor.name.endswith("features.bias"))
    shortened = np.frombuffer(bias.raw_data, np.float32).reshape(4, -1) * np.float32([[1], [0.75], [1], [1]])
    bias.raw_data = shortened.tobytes()
    onnx.save(graph, tmp_path / "model.onnx")
    detector, supine = Detector(tmp_path / "model.onnx"), changed(lambda joints: joints @ matrix(AXES["z up"]))
    assert (
        detector.detect(supine)
        == detector.detect(replace(supine, up="+y"))
        != detector.detect(replace(supine, up="+z"))
    )
