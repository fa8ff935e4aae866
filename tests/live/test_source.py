import pytest

from kinecue import KinecueError
from kinecue.live import source as module
from kinecue.live.frames import Frame
from kinecue.live.source import CAPACITY, Source
from tests.live.wire import fake_clock


@pytest.fixture
def clock(monkeypatch):
    return fake_clock(monkeypatch, module)


def consume(kind, clock, times, cost):
    source, got = Source("test", None, kind), []
    for moment in times:
        source.put(Frame(moment, {}))
    while frame := source.get(0):
        got.append((frame.time, clock.now))
        clock.now += cost
    assert source.stale == len(times) - len(got)
    return got


def test_a_slow_consumer_stays_within_a_second_of_a_sensor(clock):
    got = consume("sensor", clock, [i / 30 for i in range(300)], cost=0.1)
    assert 90 < len(got) < 120
    assert max(handled - moment for moment, handled in got) <= 1


def test_a_burst_and_a_restarted_clock_lose_nothing(clock):
    assert len(consume("sensor", clock, [i / 30 for i in range(600)] * 2, cost=0.01)) == 1200


def test_a_pipe_loses_nothing_to_a_slow_consumer(clock):
    assert len(consume("pipe", clock, [i / 30 for i in range(300)], cost=0.1)) == 300


def test_the_oldest_frames_give_way_to_a_sensor_that_cannot_wait(clock):
    got = consume("sensor", clock, range(3 * CAPACITY), cost=0)
    assert [moment for moment, _ in got] == list(range(CAPACITY, 3 * CAPACITY))


def test_a_pipe_is_read_only_as_fast_as_it_is_consumed():
    read, got = [], 0
    frames = (read.append(i) or Frame(i, {}) for i in range(3 * CAPACITY))
    with Source("test", None, "pipe").start(frames) as source, pytest.raises(EOFError):
        while True:
            assert source.get(60).time == got
            got += 1
            assert len(read) - got <= CAPACITY + 1
    assert got == 3 * CAPACITY


def test_a_file_keeps_its_pace_but_skips_a_wild_gap(clock):
    source, handled = Source("test", None, "file", speed=2), []
    for moment in (10, 11, 14, 1e9, 1e9 + 1):
        source.put(Frame(moment, {}))
    while len(handled) < 5:
        handled += [clock.now] * bool(source.get(0.3))
    assert handled == pytest.approx([0, 0.5, 2, 2, 2.5], abs=1e-3)


def test_a_producers_error_comes_after_its_frames():
    def frames():
        yield Frame(0, {})
        raise KinecueError("unplugged")

    with Source("test", None, "pipe").start(frames()) as source:
        assert source.get(60).time == 0
        with pytest.raises(KinecueError, match="unplugged"):
            source.get(60)


def test_a_broken_sender_cannot_flood_standard_error(caplog):
    source = Source("test", None, "pipe")
    for i in range(1000):
        source.skip(f"line {i}", "it is bad.")
    assert (source.skipped, len(caplog.records)) == (1000, 50)
