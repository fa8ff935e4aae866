"""From the trained network to its ONNX graph."""

import copy
import io
import warnings

import numpy as np
import onnx
import torch

from kinecue.detection.model_file import open_session
from kinecue.training.stream.network import Network


def export(network: Network, frames: np.ndarray) -> onnx.ModelProto:
    """The graph, checked against PyTorch on `(ticks, joints, dims)` of real input."""
    network = copy.deepcopy(network).cpu().eval()
    state = torch.zeros(2, network.state_size)
    state[:, : network.features.inputs] = torch.nan
    two_bodies = torch.from_numpy(np.stack([frames, frames[::-1]], axis=1))
    file = io.BytesIO()
    free = {0: "ticks", 1: "bodies"}
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter calls itself deprecated. Its successor takes ten times as long and needs onnxscript.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            (two_bodies[:3], state),
            file,  # type: ignore[arg-type]
            input_names=["frames", "state"],
            output_names=["scores", "next_state"],
            dynamic_axes={"frames": free, "scores": free, "state": {0: "bodies"}, "next_state": {0: "bodies"}},
            opset_version=20,
            dynamo=False,
        )
        expected = network(two_bodies, state)[0].numpy()
    scores, _ = open_session(file.getvalue(), 1).run(None, {"frames": two_bodies.numpy(), "state": state.numpy()})
    np.testing.assert_allclose(scores, expected, atol=5e-3, equal_nan=False, err_msg="ONNX and PyTorch disagree")
    return onnx.load_from_string(file.getvalue())
