"""A model file of kind `vgg16` with a toy network, whose answers can be worked out by hand."""

import numpy as np
import onnx.parser

from kinecue.core.recording import Recording
from kinecue.core.skeletons.layout import Layout
from kinecue.runtime.decoder import DecoderSettings
from kinecue.runtime.model_file import METADATA_KEY, ModelInfo

LAYOUT = Layout("toy", ("floor", "hand", "ceiling"))
GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
toy (uint8[windows, 224, 224, 3] picture) => (float[windows, 2] probabilities)
<float[windows, 3] features, int64 middle = {112}, float[3, 2] weight = {0, 0, 0, 1, 0, 0}, float[2] bias = {128, 0}>
{
    row = Gather<axis = 1>(picture, middle)
    pixel = Gather<axis = 1>(row, middle)
    features = Cast<to = 1>(pixel)
    logits = Gemm(features, weight, bias)
    probabilities = Softmax(logits)
}
"""


def save_model(path, classes, has_background=True):
    """Its second column is certain where the hand is up in the middle frame of 7, and its first where it is down."""
    details = {"window": 7, "rows": [2, 1, 0], "resize": "area", "features": "toy"}
    decoder = DecoderSettings((1.0,) * len(classes))
    info = ModelInfo("vgg16", LAYOUT, 3, classes, 10.0, 3, decoder, has_background=has_background, details=details)
    model = onnx.parser.parse_model(GRAPH)
    onnx.helper.set_model_props(model, {METADATA_KEY: info.to_json(model.SerializeToString())})
    onnx.save(model, path)
    return info


def raising(up):
    """Ten frames a second, in which the hand is up (1), down (0) or out of view (NaN)."""
    up = np.array(up, np.float32)
    joints = np.ones((len(up), 1, 3, 3), np.float32)
    joints[:, 0, 1, 1], joints[:, 0, 2, 1] = 1 + up, 2
    joints[np.isnan(up)] = np.nan
    return Recording(np.arange(len(up)) / 10, joints, np.where(np.isnan(up), "", "0")[:, None], LAYOUT, "take")
