"""The paper's model: frozen VGG16 convolutions over a picture of each window, and a dense head."""

from typing import TYPE_CHECKING

from kinecue.core.errors import require

if TYPE_CHECKING:
    import onnx

    from kinecue.detection.model_file import ModelInfo
    from kinecue.training.job import Job


def fit(job: "Job") -> "tuple[onnx.ModelProto, ModelInfo]":
    require("vgg16", "--model vgg16", "huggingface_hub", "onnx", "platformdirs", "safetensors", "torch")
    from kinecue.training.vgg16.graph import build
    from kinecue.training.vgg16.recipe import learn

    convolutions, head, info = learn(job)
    return build(convolutions, head), info
