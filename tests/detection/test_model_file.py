import json

import onnx
import pytest

from kinecue import Detector, KinecueError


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
