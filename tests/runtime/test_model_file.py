import json
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

from kinecue import Detector, KinecueError
from kinecue.synthetic import perform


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
    [(None, "not a Kinecue model"), ({"format": 2}, "newer than this Kinecue"), ({"layout": 3}, "damaged")],
)
def test_foreign_newer_and_damaged_metadata_is_named(model, tmp_path, change, message):
    graph = onnx.load(model)
    fields = json.loads(graph.metadata_props[0].value)
    onnx.helper.set_model_props(graph, {"kinecue": json.dumps(fields | change)} if change else {})
    onnx.save(graph, tmp_path / "model.onnx")
    with pytest.raises(KinecueError, match=message):
        Detector(tmp_path / "model.onnx")
