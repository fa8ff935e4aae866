"""`kinecue live` through each transport: delay beside a bare echo, throughput, 100 bodies, and a million frames.

Usage: python -m benchmarks.live [latency] [throughput] [crowd] [memory]. It needs Linux, for /proc.
All poses are the synthetic performer's.
"""

import json
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect
from websockets.uri import parse_uri

from benchmarks.measure import KINECUE, Row, duration, print_table, run
from kinecue import Detector
from kinecue.synthetic import DEMO_MODEL, perform

FPS, TRANSPORTS = 30, ("pipe", "WebSocket", "OSC")
Link = tuple[Callable[[bytes], object], Callable[[], bytes | str], int]
"""A function that sends, one that receives, and the id of the process between them."""

_ECHO = {
    "pipe": "import os\nwhile data := os.read(0, 65536): os.write(1, data)",
    "WebSocket": """
import asyncio, sys, websockets
async def echo(client):
    async for message in client:
        await client.send(message)
async def main():
    async with websockets.serve(echo, "127.0.0.1", 0, compression=None) as server:
        print(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", file=sys.stderr)
        await server.serve_forever()
asyncio.run(main())""",
    "OSC": """
import socket, sys
udp = socket.socket(type=socket.SOCK_DGRAM)
udp.bind(("127.0.0.1", 0))
print(f"127.0.0.1:{udp.getsockname()[1]}", file=sys.stderr)
while True: udp.sendto(*udp.recvfrom(65536))""",
}


class _Client:
    """A WebSocket client with no thread or event loop of its own, which would add its delay to the server's."""

    def __init__(self, tcp: socket.socket) -> None:
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._tcp, self._received = tcp, deque()
        self._protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{tcp.getpeername()[1]}"))
        self._protocol.send_request(self._protocol.connect())
        tcp.sendall(b"".join(self._protocol.data_to_send()))
        self._next()

    def send(self, data: bytes) -> None:
        self._tcp.sendall(Frame(Opcode.TEXT, data).serialize(mask=True))

    def receive(self) -> bytes:
        while (frame := self._next()).opcode is not Opcode.TEXT:
            if frame.opcode is Opcode.PING:
                self._tcp.sendall(b"".join(self._protocol.data_to_send()))
        return frame.data

    def _next(self):
        while not self._received:
            if not (data := self._tcp.recv(65536)):
                raise ConnectionError("the server left")
            self._protocol.receive_data(data)
            self._received += self._protocol.events_received()
        return self._received.popleft()


@contextmanager
def link(transport: str, echo: bool = False) -> Iterator[Link]:
    """A two-way connection to the installed command, or to a server that only sends everything back."""
    with ExitStack() as stack:
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(60)
        route = {
            "pipe": ["stdin", "stdout"],
            "WebSocket": ["ws:0", "ws:0"],
            "OSC": ["osc:0", f"osc:{udp.getsockname()[1]}"],
        }[transport]
        live = [KINECUE, "live", DEMO_MODEL, "--from", route[0], "--to", route[1]]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        server = stack.enter_context(
            subprocess.Popen([sys.executable, "-c", _ECHO[transport]] if echo else live, **pipes)
        )
        stack.callback(server.terminate)
        banner = "" if echo and transport == "pipe" else server.stderr.readline().decode()
        if transport == "pipe":
            yield (lambda data: os.write(server.stdin.fileno(), data + b"\n")), server.stdout.readline, server.pid
            return
        port = int(re.findall(r"127\.0\.0\.1:(\d+)", banner)[0])
        if transport == "OSC":
            yield (lambda data: udp.sendto(data, ("127.0.0.1", port))), lambda: udp.recv(65536), server.pid
        else:
            client = _Client(stack.enter_context(socket.create_connection(("127.0.0.1", port), 60)))
            yield client.send, client.receive, server.pid


@cache
def poses() -> np.ndarray:
    return perform(77, seconds=120).recording.joints[:, 0]


@cache
def _text(frame: int) -> str:
    return json.dumps(poses()[frame].tolist())


def message(transport: str, frame: int, bodies: dict[str, int]) -> bytes:
    """A frame in which each body is at the given frame of the performance."""
    if transport != "OSC":
        listed = ",".join(f'"{body}":{_text(at % len(poses()))}' for body, at in bodies.items())
        return f'{{"time":{frame / FPS},"bodies":{{{listed}}}}}'.encode()
    head = b"/kinecue/frame\0\0,ds" + b"f" * 75 + b"\0\0" + struct.pack(">d", frame / FPS)
    parts = [
        head + body.encode() + bytes(4 - len(body) % 4) + poses()[at % len(poses())].astype(">f4").tobytes()
        for body, at in bodies.items()
    ]
    return b"#bundle\0" + bytes(8) + b"".join(struct.pack(">i", len(part)) + part for part in parts)


def events_by_frame(script: list[dict[str, int]]) -> list[int]:
    """How many events each frame fires."""
    detector = Detector(DEMO_MODEL)
    return [
        len(detector.push_bodies({body: poses()[at % len(poses())] for body, at in bodies.items()}, frame / FPS))
        for frame, bodies in enumerate(script)
    ]


def latency(events: int = 400) -> Iterator[Row]:
    """From sending the frame that fires an event until the event is back. The server idles first, as at 30 fps."""
    fired = events_by_frame([{"a": frame} for frame in range(events * 100)])
    for transport in TRANSPORTS:
        with link(transport) as live, link(transport, echo=True) as echo:
            seconds: tuple[list[float], list[float]] = ([], [])
            for frame, count in enumerate(fired):
                data = message(transport, frame, {"a": frame})
                if not count:
                    live[0](data)
                    time.sleep(0.0003)
                    continue
                for (send, receive, _), log in zip((live, echo), seconds, strict=True):
                    time.sleep(1 / FPS)
                    began = time.perf_counter()
                    send(data)
                    receive()
                    log.append(time.perf_counter() - began)
                for _ in range(count - 1):
                    live[1]()
                if len(seconds[0]) == events:
                    break
        (median, p99), (bare, bare_p99) = (np.percentile(log, [50, 99]) for log in seconds)
        note = f"p99 {duration(p99)}; bare echo {duration(bare)}, p99 {duration(bare_p99)}"
        yield Row(f"live: frame to event and back, {transport}", f"{len(seconds[0])} events", median, None, note)


def throughput() -> Iterator[Row]:
    for frames in (1800, 108_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "frames.jsonl")
            path.write_bytes(b"\n".join(message("pipe", frame, {"a": frame}) for frame in range(frames)))
            seconds, peak = run(["sh", "-c", 'exec "$0" live "$1" < "$2"', KINECUE, DEMO_MODEL, path])
        yield Row("`kinecue live` < file", f"{frames:,} frames", seconds, peak, f"{frames / seconds:,.0f} frames/s")


def crowd(bodies: int = 100, seconds: int = 10) -> Iterator[Row]:
    """Bodies at their true rate. Every event must arrive, and each is timed from when its frame was due."""
    script = [{str(body): frame + 36 * body for body in range(bodies)} for frame in range(seconds * FPS)]
    due = np.repeat(np.arange(len(script)) / FPS, events_by_frame(script))
    for transport, apart in [*((transport, False) for transport in TRANSPORTS), ("WebSocket", True), ("OSC", True)]:
        frames = [
            [message(transport, frame, dict(part)) for part in (zip(poses.items()) if apart else [poses])]
            for frame, poses in enumerate(script)
        ]
        with link(transport) as (send, receive, pid):
            arrived: list[float] = []
            reader = threading.Thread(target=_note_arrivals, args=(receive, len(due), arrived), daemon=True)
            reader.start()
            used, began = _cpu_seconds(pid), time.perf_counter()
            for frame, parts in enumerate(frames):
                time.sleep(max(0, began + frame / FPS - time.perf_counter()))
                for part in parts:
                    send(part)
            reader.join()
            share, peak = (_cpu_seconds(pid) - used) / (time.perf_counter() - began), _memory(pid, "VmHWM")
        median, p99 = np.percentile(np.array(arrived) - began - due, [50, 99])
        case = f"live: {bodies} bodies at {FPS} fps, {transport}, a message for each {'body' if apart else 'frame'}"
        yield Row(case, f"{len(due)} events", median, peak, f"p99 {duration(p99)}; {share:.0%} of a core")


def memory(frames: int = 1_000_000) -> Iterator[Row]:
    """A new body every 5 s, and a new connection with a new clock every 10,000 frames."""
    arguments = [KINECUE, "live", DEMO_MODEL, "--from", "ws:0", "--to", "ws:0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.findall(r"ws://[\d.]+:\d+", server.stderr.readline())[0]
            began, resident, events = time.perf_counter(), [], 0
            for first in range(0, frames, 10_000):
                with connect(url, proxy=None, max_queue=None) as client:
                    for frame in range(10_000):
                        client.send(message("WebSocket", frame, {str((first + frame) // 150): first + frame}))
                    # The last event shows that the server has caught up.
                    for frame in range(10_000, 10_300):
                        client.send(message("WebSocket", frame, {f"last {first}": frame - 10_000}))
                    while json.loads(client.recv(60))["body"] != f"last {first}":
                        events += 1
                resident.append(_memory(server.pid, "VmRSS"))
            seconds, peak = time.perf_counter() - began, _memory(server.pid, "VmHWM")
        finally:
            server.terminate()
        losses = server.stderr.read().strip() or "no frame dropped"
    tenths = ", ".join(f"{resident[len(resident) * i // 10 - 1] / 1e6:.1f}" for i in (1, 5, 10))
    note = f"resident after a tenth, half and all: {tenths} MB; {events:,} events; {losses}"
    yield Row("live: bodies coming and going, WebSocket", f"{frames:,} frames", seconds, peak, note)


def _note_arrivals(receive: Callable[[], object], count: int, arrived: list[float]) -> None:
    for _ in range(count):
        receive()
        arrived.append(time.perf_counter())


def _cpu_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def _memory(pid: int, field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024


def rows() -> Iterator[Row]:
    """Shorter runs than the command line's, and without the million frames."""
    yield from latency(events=200)
    yield from throughput()
    yield from crowd(seconds=5)


if __name__ == "__main__":
    cases = {case.__name__: case for case in (latency, throughput, crowd, memory)}
    print_table(row for name in sys.argv[1:] or cases for row in cases[name]())
