"""From what a user types after `--from` and `--to` to sources and sinks."""

import re
import sys
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from kinecue.core.errors import KinecueError, require
from kinecue.core.skeletons.layouts import given_layout
from kinecue.io.options import NOTHING_STATED, TIME_UNITS, ReadOptions
from kinecue.live.frames import Habits, Skeleton
from kinecue.live.guard import Address, Guard
from kinecue.live.lines import LineSink, read_lines
from kinecue.live.replay import performances, replay
from kinecue.live.sink import Sink
from kinecue.live.source import Source, log

if TYPE_CHECKING:
    from kinecue.live.websocket import Server

_KINDS = {
    "standard": r"-|std(in|out)|jsonl?(:-)?",
    "ws": r"(ws|websocket)(:.*)?",
    "osc": r"(osc|udp|osc[.+]udp)(:.*)?",
    "webcam": r"(webcam|camera)(:(//)?\d{0,3})?|\d",
    "demo": r"demo",
    "unknown": r"[a-z][a-z0-9+.]+://.*|[\w.]*:\d+",
}
_LINES = (".jsonl", ".ndjson")


class Endpoints(ExitStack):
    """Opens sources and sinks, and closes them all at the end. A source and a sink may share a WebSocket address."""

    def __init__(self, guard: Guard | None = None) -> None:
        super().__init__()
        self._guard = guard or Guard(local_pages=True)
        self._servers: dict[Address, Server] = {}

    def source(
        self, spec: str, expected: Skeleton | None = None, speed: float = 1.0, reading: ReadOptions = NOTHING_STATED
    ) -> Source:
        """`expected` is what senders' joints are, unless the `reading` options have a `layout` or `up`."""
        return self.enter_context(self._source(spec, expected, speed, reading))

    def sink(self, spec: str, patient: bool = False) -> Sink:
        """`patient` lets a slow reader of lines hold up the stream, rather than lose any."""
        sink = self._sink(spec, patient)
        self.callback(sink.close)
        return sink

    def _source(self, spec: str, expected: Skeleton | None, speed: float, reading: ReadOptions) -> Source:
        kind, reading = (
            _kind(spec),
            replace(reading, model_layout=reading.model_layout or (expected and expected.layout)),
        )
        if kind == "demo":
            return replay("demo", performances(), speed)
        if kind == "webcam":
            from kinecue.live.webcam import open_webcam

            return open_webcam(int(re.sub(r"\D", "", spec) or 0), reading)
        if kind == "file" and Path(spec).suffix.lower() not in _LINES and not _is_pipe(spec):
            from kinecue.io.recordings.reading import recording_chunks

            return replay(spec, recording_chunks(Path(spec), reading), speed)
        if kind == "file" and not _is_pipe(spec):
            reading = reading.at(Path(spec))
        skeleton, habits = _skeleton(spec, expected, reading), _habits(reading)
        if kind == "ws":
            return self._server(spec).source(skeleton, habits)
        if kind == "osc":
            require("live", "OSC", "pythonosc")
            from kinecue.live.osc import listen

            return listen(Address.parse(spec), skeleton, self._guard, habits)
        if kind == "file":
            source = Source(spec, skeleton, "pipe" if _is_pipe(spec) else "file", speed, habits)
            return source.start(read_lines(source.resources.enter_context(_open(spec, "rb")), source), join=False)
        stream = _unbuffered(sys.stdin)
        if sys.stdin.isatty():
            log.warning("Reading frames as JSON lines from the keyboard. For other sources, see --from in --help.")
        source = Source("standard input", skeleton, "pipe", habits=habits)
        return source.start(read_lines(stream, source), join=False)

    def _sink(self, spec: str, patient: bool) -> Sink:
        kind = _kind(spec)
        if kind == "standard":
            return LineSink("standard output", _unbuffered(sys.stdout), patient)
        if kind == "ws":
            return self._server(spec).sink()
        if kind == "osc":
            require("live", "OSC", "pythonosc")
            from kinecue.live.osc_sink import OscSink

            return OscSink(Address.parse(spec))
        if Path(spec).suffix.lower() not in (*_LINES, ".json", ".txt", ".log", ".out") and not _is_pipe(spec):
            raise KinecueError(f"--to {spec}: a sink is -, a .jsonl file, ws://HOST:PORT or osc://HOST:PORT.")
        return LineSink(spec, self.enter_context(_open(spec, "ab")), patient, after_cut=_ends_mid_line(Path(spec)))

    def _server(self, spec: str) -> Server:
        require("live", "WebSocket", "websockets")
        from kinecue.live.websocket import Server

        address = Address.parse(spec)
        if address not in self._servers:
            self._servers[address] = Server(address, self._guard)
            self.callback(self._servers[address].close)
        return self._servers[address]


def _kind(spec: str) -> str:
    kind = next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, spec, re.IGNORECASE)), "file")
    if kind == "unknown":
        raise KinecueError(f"{spec}: an address is ws://HOST:PORT or osc://HOST:PORT.")
    return kind


def _skeleton(spec: str, expected: Skeleton | None, reading: ReadOptions) -> Skeleton:
    """It has an up axis only if the user states one. Otherwise the detector works that out."""
    layout = given_layout(reading.layout)
    if expected and not (layout and layout.joints != expected.layout.joints):
        layout = expected.layout
    if not layout:
        raise KinecueError(f"{spec}: say which joints the sender has, as in --layout kinect-v2.")
    return Skeleton(layout, expected.dims if expected else 3, reading.up)


def _habits(reading: ReadOptions) -> Habits:
    if per_second := TIME_UNITS[reading.time_unit or "s"] or reading.fps:
        return Habits(per_second, bool(reading.mirror))
    raise KinecueError("--time-unit frames needs the sender's frames a second, as in --fps 30.")


def _is_pipe(spec: str) -> bool:
    """Whether it names a pipe or a device."""
    path = Path(spec)
    return path.exists() and not (path.is_file() or path.is_dir())


def _ends_mid_line(path: Path) -> bool:
    """As a log does after a full disk or a power cut."""
    with suppress(OSError):
        if path.is_file() and (size := path.stat().st_size):
            with path.open("rb") as file:
                file.seek(size - 1)
                return file.read(1) != b"\n"
    return False


def _open(path: str, mode: str) -> Any:
    try:
        return Path(path).open(mode, buffering=0)
    except OSError as error:
        raise KinecueError(f"{path}: cannot be opened: {error.strerror}.") from error


def _unbuffered(stream: TextIO | None) -> BinaryIO:
    """A thread that is blocked in a buffered stream holds its lock, and Python aborts on that when it exits."""
    if stream is None:
        raise KinecueError("standard input or output is closed. Name another with --from or --to.")
    return getattr(stream.buffer, "raw", stream.buffer)
