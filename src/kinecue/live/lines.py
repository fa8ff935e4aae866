"""JSON lines: frames from a pipe or a file, and messages to one. It needs no extra."""

import json
import threading
import time
from collections.abc import Iterator
from io import Reader, Writer

from kinecue.core.errors import KinecueError
from kinecue.core.events import Message
from kinecue.core.files import is_closed_pipe
from kinecue.live.frames import MAX_MESSAGE_BYTES, Frame, FrameParser
from kinecue.live.sink import Sink
from kinecue.live.source import Source

BACKLOG = 50_000
"""Lines that may wait for a slow reader."""


def read_lines(stream: Reader[bytes], source: Source) -> Iterator[Frame]:
    """The frames of an unbuffered stream. Malformed lines are reported to `source`."""
    parser = FrameParser(source.skeleton)
    try:
        for number, line in enumerate(_lines(stream), 1):
            if line and not line.isspace():
                try:
                    yield parser.parse(line)
                except KinecueError as error:
                    source.skip(f"line {number}", error)
    except OSError as error:
        raise KinecueError(f"{source.name}: cannot be read: {error.strerror}.") from error


def _lines(stream: Reader[bytes]) -> Iterator[bytes]:
    """A line over the limit is cut short, so that it takes no more memory than that."""
    begun = b""
    while (block := stream.read(2**16)) != b"":
        if block is None:  # The other program made the pipe non-blocking.
            time.sleep(0.001)
            continue
        lines = block.split(b"\n")
        lines[0] = begun + lines[0] if len(begun) <= MAX_MESSAGE_BYTES else begun
        begun = lines.pop()
        yield from lines
    yield begun


class LineSink(Sink):
    """Writes to an unbuffered stream on a thread of its own. Unless `patient`, it drops what cannot wait."""

    def __init__(self, name: str, stream: Writer[memoryview], patient: bool = False, after_cut: bool = False) -> None:
        """`after_cut` says that the stream ends in half a line, which the first message must not continue."""
        super().__init__(name)
        self._stream, self._patient = stream, patient
        self._lines = ["\n"] if after_cut else []
        self._unsent: set[int] = set()
        """Events whose start was dropped."""
        self._closing = self._busy = False
        self._changed = threading.Condition()
        threading.Thread(target=self._write, name=name, daemon=True).start()

    def send(self, message: Message) -> None:
        with self._changed:
            if self._admits(message):
                self._lines.append(json.dumps(message.to_dict()) + "\n")
                self._changed.notify_all()
            else:
                self.dropped += 1

    def wait(self, timeout: float, *, until_sent: bool = False) -> bool:
        def ready() -> bool:
            if until_sent:
                return not (self._lines or self._busy)
            return not self._patient or len(self._lines) < BACKLOG

        with self._changed:
            return self._changed.wait_for(lambda: self.dead or ready(), timeout)

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()

    def _admits(self, message: Message) -> bool:
        """Scores and progress give way first. An end is sent exactly if its start was."""
        if self.dead:
            return False
        if message.type == "progress" and message.id in self._unsent:
            return False
        if message.type == "end":
            sent = message.id not in self._unsent
            self._unsent.discard(message.id)
            return sent
        if self._patient or len(self._lines) < (BACKLOG if message.type == "start" else BACKLOG // 2):
            return True
        if message.type == "start":
            self._unsent.add(message.id)
        return False

    def _write(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._lines or self._closing)
                if not self._lines:
                    return
                data, self._lines, self._busy = memoryview("".join(self._lines).encode()), [], True
            try:
                while data:
                    written = self._stream.write(data) or 0
                    data = data[written:]
                    if not written:
                        time.sleep(0.001)
            except (OSError, ValueError) as error:
                if not is_closed_pipe(error):
                    self.failure = f"{self.name}: cannot be written: {getattr(error, 'strerror', error)}."
                self.dead = True
