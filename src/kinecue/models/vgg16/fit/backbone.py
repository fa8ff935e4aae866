"""VGG16's frozen ImageNet convolutions: getting them, and preparing them for int8."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch.nn import functional

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.models.vgg16.encoding.picture import pictures
from kinecue.models.vgg16.encoding.resize import RESIZES, enlarge
from kinecue.models.vgg16.fit.graph import MEAN, POOLED, STD, Layer

REPOSITORY = "timm/vgg16.tv_in1k"
FILE = "model.safetensors"
# Each convolution's place in torchvision's `features`, and its output channels.
CHANNELS = {0: 64, 2: 64, 5: 128, 7: 128, 10: 256, 12: 256, 14: 256}
CHANNELS |= dict.fromkeys((17, 19, 21, 24, 26, 28), 512)
SHA256 = "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8"
"""Of `FILE`, as the hub states it. Its client checks only the size."""
_MEND = f"Get {FILE} from https://huggingface.co/{REPOSITORY} and pass it with --weights FILE."
# Pictures of real movement peak up to a third higher than the made-up ones, in a few values that are clipped.
_HEADROOM = 1.1


def load(path: StrPath | None) -> list[Layer]:
    """The 13 convolutions in a safetensors file of timm's or torchvision's VGG16, by default the hub's."""
    path = path or download()
    try:
        with safe_open(path, "pt") as file:
            layers = [
                Layer(*(file.get_tensor(f"features.{place}.{part}").float().numpy() for part in ("weight", "bias")))
                for place in CHANNELS
            ]
    except (OSError, SafetensorError) as error:
        raise KinecueError(f"{path}: cannot be read as VGG16's weights ({error}). {_MEND}") from error
    widths = [3, *CHANNELS.values()]
    for layer, before, after in zip(layers, widths, widths[1:], strict=False):
        if (layer.weight.shape, layer.bias.shape) != ((after, before, 3, 3), (after,)):
            raise KinecueError(f"{path}: its convolutions do not have VGG16's shapes. {_MEND}")
    return layers


def download() -> str:
    """The path of the hub's weights. Once they are on this machine, the network is not used."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, FILE)
    if isinstance(cached, str):
        return cached
    try:
        path = Path(hf_hub_download(REPOSITORY, FILE))
    except Exception as error:  # The hub's client lets its HTTP library's errors through, and has changed library.
        raise KinecueError(f"VGG16's weights could not be downloaded ({type(error).__name__}). {_MEND}") from error
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() == SHA256:
            return str(path)
    path.resolve().unlink()  # The hub's cache is a link to the content, or the content itself.
    path.unlink(missing_ok=True)
    raise KinecueError(f"VGG16's weights arrived damaged: their checksum is wrong. Try again. {_MEND}")


def calibrated(layers: list[Layer]) -> list[Layer]:
    """`layers` with the range of each one's output, so that they run in int8.

    The ranges come from pictures of made-up movement and not from the user's takes. So they never change, and cached
    features stay valid when a take is added.
    """
    random = np.random.default_rng(0)
    peaks = np.zeros(len(layers))
    for i in range(12):
        joints, window = (17, 25, 33)[i % 3], (20, 40, 60, 40)[i % 4]
        pose, drift = random.normal(size=(joints, 3)), random.normal(size=(window, joints, 3))
        picture = enlarge(pictures(pose.cumsum(axis=0) + 0.1 * drift.cumsum(axis=0), window)[0], RESIZES[i % 2])
        x = torch.from_numpy((picture - MEAN) / STD).permute(2, 0, 1)[None]
        for j, layer in enumerate(layers):
            x = functional.conv2d(x, torch.from_numpy(layer.weight), torch.from_numpy(layer.bias), padding=1).relu_()
            peaks[j] = max(peaks[j], x.max().item())
            if j in POOLED:
                x = functional.max_pool2d(x, 2)
    # Three digits, because the last ones vary with the number of threads and would change the cache's key.
    return [replace(layer, peak=float(f"{_HEADROOM * peak:.3g}")) for layer, peak in zip(layers, peaks, strict=True)]


def fingerprint(layers: list[Layer], resize: str) -> str:
    """Everything but the picture that its features depend on, as a digest."""
    digest = hashlib.sha256(MEAN.tobytes() + STD.tobytes() + resize.encode())
    for layer in layers:
        digest.update(layer.weight.tobytes() + layer.bias.tobytes() + repr(layer.peak).encode())
    return digest.hexdigest()
