import numpy as np
import pytest

from kinecue import KinecueError
from kinecue.models.vgg16.feature_cache import cached

PICTURES = np.arange(5 * 18, dtype=np.uint8).reshape(5, 2, 3, 3)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def computed(pictures, settings="a", fail_after=None):
    """How many of `pictures` had to go through the network."""
    calls = []

    def network(picture):
        if len(calls) == fail_after:
            raise KeyboardInterrupt
        calls.append(picture)
        return picture.ravel() / 2

    with cached(network, settings) as features:
        loaded = features.load([features.add(picture) for picture in pictures])
    assert np.array_equal(loaded, pictures.reshape(len(pictures), -1) / 2)
    return len(calls)


def test_an_interrupted_run_resumes():
    with pytest.raises(KeyboardInterrupt):
        computed(PICTURES, fail_after=3)
    assert computed(PICTURES) == 2
    assert computed(PICTURES[::-1]) == 0


def test_other_settings_and_other_shapes_are_computed_again():
    assert computed(PICTURES) == computed(PICTURES, "b") == computed(PICTURES.reshape(5, 3, 2, 3)) == 5


@pytest.mark.parametrize("obstacle", ["", "features.sqlite"])
def test_a_cache_that_cannot_be_used_says_what_to_do(folder, obstacle):
    (folder / obstacle).parent.mkdir(exist_ok=True)
    (folder / obstacle).write_text("not a database" * 100)
    with pytest.raises(KinecueError, match="KINECUE_CACHE"):
        computed(PICTURES)
