"""The live command in a process of its own, and frames to send it."""

import json
import queue
import re
import subprocess
import sys
import threading
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

import kinecue
from kinecue.live.frames import Skeleton
from kinecue.synthetic import perform

PATIENCE = 60
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def fake_clock(monkeypatch, module):
    """Gives a module a clock that moves only when told to, or slept on."""
    clock = SimpleNamespace(now=0.0)
    clock.perf_counter = clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds + 1e-9)
    monkeypatch.setattr(module, "time", clock)
    return clock


@cache
def squat_and_wave():
    return perform(0, script=[("squat", 2.0), ("wave", 2.0)], tempo=1)


def skeleton():
    return Skeleton(squat_and_wave().recording.layout, 3, "+y")


def until_mid_wave():
    take = squat_and_wave()
    return take.recording.slice(0, int((take.segments[1].end - 0.2) * 30))


def frames(recording):
    """`(time, {body: joints})` for each frame."""
    for time, ids, poses in zip(recording.times.tolist(), recording.body_ids.tolist(), recording.joints, strict=True):
        yield time, {body: pose for body, pose in zip(ids, poses, strict=True) if body}


def messages(recording, offset=0.0):
    def listed(pose):
        return [None if np.isnan(joint).any() else joint.tolist() for joint in pose]

    return [
        json.dumps({"time": time + offset, "bodies": {body: listed(pose) for body, pose in bodies.items()}})
        for time, bodies in frames(recording)
    ]


def lines(recording):
    return "".join(message + "\n" for message in messages(recording)).encode()


def packet(time, *arguments, address="/kinecue/frame", time_type="d"):
    from pythonosc.osc_message_builder import OscMessageBuilder

    builder = OscMessageBuilder(address)
    builder.add_arg(time, time_type)
    for argument in arguments:
        builder.add_arg(argument)
    return builder.build().dgram


def detected(model, recording):
    found = [(s.start, s.end, s.label, s.body, s.detected_at) for s in kinecue.Detector(model).detect(recording)]
    assert found
    return found


def finished(events):
    """Like `detected`, after checking that every start has exactly one end."""
    starts, ends = ([e for e in events if e["type"] == kind] for kind in ("start", "end"))
    assert len({e["id"] for e in starts}) == len(starts)
    assert sorted((e["id"], e["label"]) for e in starts) == sorted((e["id"], e["label"]) for e in ends)
    return sorted((e["start"], e["end"], e["label"], e["body"], e["detected_at"]) for e in ends)


def command(model, *arguments):
    return [sys.executable, "-m", "kinecue", "live", *map(str, (model, *arguments))]


def piped(model, data, *arguments):
    done = subprocess.run(command(model, *arguments), input=data, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()


class Live(subprocess.Popen):
    def __init__(self, model, *arguments):
        super().__init__(
            command(model, *arguments), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
        )
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=lambda: [self._lines.put(line) for line in self.stdout], daemon=True)
        self._reader.start()
        self.addresses = re.findall(r"\w+://[\d.]+:\d+", self.stderr.readline().decode()) if arguments else []

    def events(self, count):
        return [json.loads(self._lines.get(timeout=PATIENCE)) for _ in range(count)]

    def rest(self):
        assert self.wait(PATIENCE) == 0, self.stderr.read()
        self._reader.join()
        return self.events(self._lines.qsize())

    def __exit__(self, *error):
        self.kill()
        self._reader.join()
        super().__exit__(*error)
