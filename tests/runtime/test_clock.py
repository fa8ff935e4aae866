from dataclasses import replace

import numpy as np
import pytest

from kinecue import KinecueError, KinecueWarning
from tests.runtime.streams import detector, found, pushed, summary, take

RECORDING = take().recording
COUNT = len(RECORDING.times)
JITTER = np.random.default_rng(0).normal(size=COUNT)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (np.arange(COUNT), "--time-unit frames"),
        (RECORDING.times * 1000, "--time-unit ms"),
        (np.float32(1.8e9 + RECORDING.times), "32-bit"),
        (np.full(COUNT, 1 / 30), "duration"),
        (1 / 30 + JITTER / 1000, "duration"),
        ((33 + JITTER).round(), "duration"),
    ],
)
def test_a_time_that_is_no_clock_is_refused(times, message):
    with pytest.raises(KinecueError, match=message):
        pushed(detector(), replace(RECORDING, times=times))


def test_a_loop_that_polls_faster_than_its_sensor_is_no_fault():
    repeated = np.arange(COUNT).repeat(np.where(np.arange(COUNT) < 3, 200, 2))
    polled = replace(
        RECORDING, **{name: getattr(RECORDING, name)[repeated] for name in ("times", "joints", "body_ids")}
    )
    assert summary(pushed(detector(), polled)) == found(RECORDING)


def test_a_clock_that_stops_ends_the_open_event():
    wave, stream, events = take().segments[2], detector(), []
    with pytest.warns(KinecueWarning, match="has stopped"):
        for time, frame in zip(RECORDING.times.clip(max=wave.end - 0.3), RECORDING.joints[:, 0], strict=True):
            events += stream.push(frame, time)
    assert [(event.type, event.label) for event in events[-2:]] == [("start", "wave"), ("end", "wave")]
