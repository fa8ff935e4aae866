import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kinecue

settings.register_profile(
    "kinecue", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("kinecue")


@pytest.fixture(scope="session")
def real_data(tmp_path_factory):
    """`real_data("oad")` is the path of a real file or unpacked archive. It skips the test where that is absent.

    The folder is `$KINECUE_DATA`, by default `../shared/data` beside the checkout.
    """
    source = Path(os.environ.get("KINECUE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    unpacked = tmp_path_factory.mktemp("real-data")

    def find(name):
        for folder in (source, unpacked):
            if (folder / name).exists():
                return folder / name
        archive = source / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"{name} is not redistributable and is not in {source}")
        with tarfile.open(archive) as tar:
            tar.extractall(unpacked, filter="data")
        return unpacked / name

    return find


@pytest.fixture(scope="session")
def model():
    """The bundled model, which knows the gestures of `kinecue.synthetic.perform`."""
    return Path(kinecue.__file__).parent / "synthetic" / "demo.onnx"


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["KINECUE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def save(tmp_path):
    def write(text, name="take.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write
