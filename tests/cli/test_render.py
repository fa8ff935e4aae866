import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageColor

import kinecue
from kinecue.io import write_labels, write_recording
from kinecue.results.overlay import _CLASS_COLOURS
from tests.cli.commands import refusal, run, save_take

av = pytest.importorskip("av")


@pytest.fixture
def short(tmp_path, monkeypatch):
    """The first second of a take, without labels."""
    monkeypatch.chdir(tmp_path)
    write_recording(save_take("take.csv").recording.slice(0, 10), "short.csv")
    return "short.csv"


def frames(path):
    with av.open(str(path)) as file:
        return {frame.time: frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)}


def share(picture, colour):
    return (np.abs(picture.astype(int) - colour).max(axis=-1) < 15).mean()


def test_a_recording_becomes_a_video_for_ordinary_players_without_mediapipe(model, short, tmp_path, monkeypatch):
    for module in ("mediapipe", "cv2"):
        monkeypatch.setitem(sys.modules, module, None)
    assert run("render", model, short, "-o", "a b%d.mp4").stdout == "a b%d.mp4\n"
    stored = (tmp_path / "a b%d.mp4").read_bytes()
    assert stored.index(b"moov") < stored.index(b"mdat")
    with av.open("a b%d.mp4") as file:
        codec = file.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width % 2, codec.height % 2) == ("h264", "yuv420p", 0, 0)
    np.testing.assert_allclose(list(frames("a b%d.mp4")), kinecue.read(short).times, atol=1e-4)


def test_an_event_shows_only_while_it_is_open_and_the_strip_shows_it_under_its_label(model, short):
    take = save_take("take.csv")
    whole, (squat, _) = take.recording, take.segments
    kept = slice(0, int((squat.end + 1.5) * whole.fps), 2)
    part = replace(whole, times=whole.times[kept], joints=whole.joints[kept], body_ids=whole.body_ids[kept])
    write_recording(part, "take.csv")
    write_labels([squat], "take.labels.csv")
    detector = kinecue.Detector(model)
    (event,) = detector.detect(kinecue.read("take.csv"))
    run("render", model, "take.csv", "-o", "check.mp4")
    pictures, colour = frames("check.mp4"), ImageColor.getrgb(_CLASS_COLOURS[detector.info.classes.index("squat")])
    shown = [time for time, picture in pictures.items() if share(picture[:540:4, ::4], colour) > 0.003]
    np.testing.assert_allclose([shown[0], shown[-1]], [event.detected_at, event.ended_at], atol=1e-3)
    for row, segment in (548, squat), (576, event):
        columns = np.flatnonzero(np.abs(pictures[0][row].astype(int) - colour).max(axis=-1) < 40)
        seconds = (columns[[0, -1]] - 92) / (960 - 98) * part.duration
        np.testing.assert_allclose(seconds, [segment.start, segment.end], atol=0.05)


def test_a_long_gap_is_shortened(model, short):
    recording = kinecue.read(short)
    write_recording(replace(recording, times=recording.times + 1e5 * (np.arange(10) > 5)), short)
    run("render", model, short, "-o", "check.mp4")
    assert np.diff(list(frames("check.mp4"))).max() == pytest.approx(10)


def test_only_an_earlier_rendering_is_written_over(model, short, save):
    holiday = save("a user's film", "holiday.mp4")
    assert "so it is kept" in refusal("render", model, short, "-o", holiday)
    assert "own source" in refusal("render", model, holiday, "-o", holiday, "--overwrite")
    assert "MP4" in refusal("render", model, short, "-o", short)
    assert holiday.read_text() == "a user's film"
    run("render", model, short, "-o", holiday, "--overwrite")
    run("render", model, short, "-o", holiday)


def test_labels_that_do_not_fit_are_reported_and_do_not_stop_it(model, short, save):
    save("label,start,end\nsquat,50,60\n", "short.labels.csv")
    assert "its labels are not shown" in run("render", model, short, "-o", "check.mp4").stderr


def test_an_interrupted_rendering_leaves_no_file(model, short, tmp_path):
    from kinecue.io.options import NOTHING_STATED
    from kinecue.results.render import render

    def interrupt(name, done, total):
        if done == 5:
            raise KeyboardInterrupt

    before = set(tmp_path.iterdir())
    with pytest.raises(KeyboardInterrupt):
        render(kinecue.Detector(model), tmp_path / short, tmp_path / "check.mp4", NOTHING_STATED, interrupt)
    assert set(tmp_path.iterdir()) == before
