import hashlib

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file

from kinecue import KinecueError
from kinecue.models.vgg16.fit import backbone
from kinecue.models.vgg16.fit.graph import Layer


def test_no_network_says_how_to_pass_a_local_file(monkeypatch):
    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(KinecueError, match=r"could not be downloaded.*--weights FILE"):
        backbone.load(None)


def test_files_that_are_not_vgg16_are_refused(tmp_path):
    (tmp_path / "pickle").write_bytes(b"PK" * 100)
    save_file({"other": np.zeros(1)}, tmp_path / "other")
    parts = [f"features.{place}.{part}" for place in backbone.CHANNELS for part in ("weight", "bias")]
    save_file({name: np.zeros(1) for name in parts}, tmp_path / "narrow")
    for name in ("absent", "pickle", "other", "narrow"):
        with pytest.raises(KinecueError, match=rf"{name}: .*--weights FILE"):
            backbone.load(tmp_path / name)


def test_the_fingerprint_tells_weights_precisions_and_resizings_apart():
    one, two = np.ones(3), np.full(3, 2.0)
    layers = [Layer(one, one), Layer(two, one), Layer(one, two), Layer(one, one, 5.0)]
    assert len({backbone.fingerprint([layer], resize) for layer in layers for resize in ("area", "bilinear")}) == 8


def test_a_download_with_another_checksum_is_not_kept(save, monkeypatch):
    file = save("weights", "model.safetensors")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: str(file))
    with monkeypatch.context() as published:
        published.setattr(backbone, "SHA256", hashlib.sha256(b"weights").hexdigest())
        assert backbone.download() == str(file)
    with pytest.raises(KinecueError, match="checksum"):
        backbone.download()
    assert not file.exists()
