import errno
import io
import json
import threading

import pytest

from kinecue.core.events import Event, TickScores
from kinecue.live import lines
from kinecue.live.lines import LineSink


class Stuck(io.BytesIO):
    """Takes a few bytes at a time, and none until it is freed."""

    def __init__(self):
        super().__init__()
        self.tried, self.freed = threading.Event(), threading.Event()

    def write(self, data):
        self.tried.set()
        self.freed.wait()
        return super().write(data[:7])


def message(kind, number):
    return TickScores(number, "a", {}) if kind == "scores" else Event(kind, number, "wave", "a", 0, None, 1, 0)


def flood(monkeypatch, patient):
    monkeypatch.setattr(lines, "BACKLOG", 20)
    stream = Stuck()
    sink = LineSink("test", stream, patient)
    sink.send(message("scores", 0))
    stream.tried.wait()
    for i in range(100):
        for kind in ("start", "scores", "end"):
            sink.send(message(kind, i))
    ready = sink.wait(0)
    stream.freed.set()
    assert sink.wait(60, until_sent=True)
    sink.close()
    return ready, sink.dropped, list(map(json.loads, stream.getvalue().splitlines()))[1:]


def test_a_stuck_reader_loses_scores_first_and_never_half_an_event(monkeypatch):
    ready, dropped, got = flood(monkeypatch, patient=False)
    starts, scores, ends = ([m.get("id") for m in got if m["type"] == kind] for kind in ("start", "scores", "end"))
    assert ready
    assert starts == ends
    assert len(scores) < len(starts) < 20
    assert dropped == 300 - len(got)


def test_a_patient_sink_asks_to_wait_and_loses_nothing(monkeypatch):
    ready, dropped, got = flood(monkeypatch, patient=True)
    assert (ready, dropped, len(got)) == (False, 0, 300)


@pytest.mark.parametrize(("code", "failed"), [(errno.EPIPE, False), (errno.EINVAL, False), (errno.ENOSPC, True)])
def test_a_full_disk_is_a_failure_and_a_closed_pipe_is_not(code, failed):
    class Broken:
        def write(self, data):
            raise OSError(code, "broken")

    sink = LineSink("test", Broken())
    sink.send(message("start", 1))
    assert sink.wait(60, until_sent=True)
    assert (sink.dead, bool(sink.failure)) == (True, failed)
    sink.close()
