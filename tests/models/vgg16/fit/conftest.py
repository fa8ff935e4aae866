import pytest

from kinecue import Segment
from kinecue.core.recording import Take
from kinecue.models.job import Job
from kinecue.models.kinds import train_options
from kinecue.training.tracks import tracks_of
from tests.models.vgg16.toy import LAYOUT, raising


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KINECUE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def job():
    """`job(lengths, **options)`: takes at ten frames a second, with actions of 10 and 16 frames where they fit."""

    def make(lengths=(80,), **options):
        spans = Segment(1, 2, "a", "0"), Segment(4, 5.6, "b", "0")
        takes = [Take(raising([0] * n), tuple(span for span in spans if span.end <= n / 10)) for n in lengths]
        tracks = [track for take in takes for track in tracks_of(take, ("a", "b"), 10)]
        chosen = train_options(model="vgg16", **options)
        return Job(tracks, [], takes, LAYOUT, 3, None, ("a", "b"), (1, 1.6), 10.0, "cpu", chosen, lambda *_: None)

    return make
