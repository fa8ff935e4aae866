"""From a source's frames to messages, with a detector for each sender."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kinecue.core.events import BACKGROUND, Event, Message, TickProgress, TickScores
from kinecue.core.files import StrPath
from kinecue.core.recording import MAX_BODIES
from kinecue.live.frames import Frame, Hangup
from kinecue.live.sink import Sink
from kinecue.live.source import Source
from kinecue.models.detector import Detector
from kinecue.runtime.adapter import Adapter
from kinecue.runtime.clock import ClockError
from kinecue.runtime.decoder import Sensitivity
from kinecue.runtime.pairs import members
from kinecue.runtime.sets import Sets

SILENCE = 2.0
"""Seconds without a newer frame that end a sender's stream. Over a body's timeout, so a hiccup changes nothing."""
POLL = 0.1
"""Seconds between looks at the clock and at Ctrl-C, which does not interrupt a wait on Windows."""
SILENT_SENDERS = 128
"""So many senders that have fallen silent keep their counts."""


@dataclass
class _Stream:
    detector: Detector
    silent_for: float = 0.0


class Pipeline:
    """Give `step` whatever `source.get` returns, None included. Every message goes to `emit`, on the same thread.

    `body` follows only the body with that id, or its pairs. `lock` follows whoever comes first, until they are lost.
    """

    def __init__(
        self,
        model: StrPath,
        source: Source,
        emit: Callable[[Message], None],
        *,
        sensitivity: Sensitivity = 0.0,
        set_gap: float | None = None,
        scores: bool = False,
        progress: bool = False,
        body: str | None = None,
        lock: bool = False,
        silence: float = SILENCE,
    ) -> None:
        layout, dims, up = source.skeleton
        self._progress: list[TickProgress] = []
        """What the detector has told, until the events of the same frame are known."""
        self._template = Detector(
            model,
            layout=layout,
            up=up,
            sensitivity=sensitivity,
            set_gap=set_gap,
            on_scores=self._emit_scores if scores else None,
            on_progress=self._progress.append if progress else None,
        )
        self.info = info = self._template.info
        Adapter(source.name, source.skeleton, info.skeleton)
        self.frames = self.events = self.late = 0
        """How many frames were handled, events started, and poses were repeats or late."""
        self._source = source
        self._body, self._lock = body, lock
        self._silence = math.inf if source.kind == "file" else silence
        self._streams: dict[int, _Stream] = {}
        self._silent: dict[int, dict[str, Sets]] = {}
        self._checked, self._had_clock = 0.0, False
        # The model is compiled on first use, for one body and for several. That must not fall on a real frame.
        self._emit: Callable[[Message], None] = lambda message: None
        for names in ("a", "ab"):
            self._template.fork().push_bodies(dict.fromkeys(names, np.ones((len(layout.joints), dims))), 0)
        self._emit = (lambda m: emit(m) if body in (m.body, m.partner) else None) if body and info.pairs else emit
        if info.pairs:
            self._body = None

    def step(self, item: Frame | Hangup | None) -> None:
        if isinstance(item, Frame):
            self._push(item)
        elif item is not None:
            self._end(item.sender)
        elapsed = time.monotonic() - self._checked
        if elapsed >= POLL / 2:
            self._checked += elapsed
            for sender, stream in list(self._streams.items()):
                # Time in which this process did not run says nothing about the sender.
                stream.silent_for += min(elapsed, 2 * POLL)
                if stream.silent_for > self._silence + 2 * POLL:
                    self._send(stream.detector.advance(stream.detector.now + self._silence))
                    # A sender may send nothing while its user rests out of view.
                    self._silent[sender] = stream.detector.away
                    self._end(sender)
                    if len(self._silent) > SILENT_SENDERS:
                        del self._silent[next(iter(self._silent))]

    def set_gap(self, seconds: float | None) -> None:
        """The pause that ends a set. Counts are kept."""
        self._template.set_gap(seconds)

    def set_sensitivity(self, sensitivity: Sensitivity) -> None:
        """Bodies and open events are kept."""
        self._template.set_sensitivity(sensitivity)

    def flush(self) -> None:
        """Close every open event."""
        for sender in list(self._streams):
            self._end(sender)

    def _push(self, frame: Frame) -> None:
        stream = self._streams.get(frame.sender)
        if stream is None:
            stream = self._streams[frame.sender] = _Stream(self._template.fork())
            stream.detector.away.update(self._silent.pop(frame.sender, {}))
        detector, before = stream.detector, stream.detector.now
        others = sum(len(other.detector.bodies) for other in self._streams.values() if other is not stream)
        detector.room = (1 if self._lock else MAX_BODIES) - others
        bodies = {name: joints for name, joints in frame.bodies.items() if self._body in (None, name)}
        try:
            self._send(detector.push_bodies(bodies, frame.time))
        except ClockError as error:
            # One sender must not stop a server, nor a fault in passing a stream that has worked.
            if self._source.kind != "sensor" and not self._had_clock:
                raise ClockError(f"{self._source.name}: {error}") from None
            self._source.skip(f"frame at {frame.time:.9g}", error)
        self._had_clock |= detector.clock.sound
        if detector.now != before:
            stream.silent_for = 0.0
        if detector.refused and not self._lock:
            self._source.skip(f"new bodies at {frame.time:g} s", f"{MAX_BODIES} are followed already.")
        self.frames += 1
        self.late += detector.dropped
        detector.dropped = detector.refused = 0

    def _end(self, sender: int) -> None:
        if stream := self._streams.pop(sender, None):
            self._send(stream.detector.flush())

    def _send(self, events: list[Event]) -> None:
        """An event's progress goes after its start and before its end."""
        for event in events:
            if event.type == "start":
                self.events += 1
            else:
                self._send_progress(event.id)
            self._emit(event)
        if self._progress:
            self._send_progress(None)

    def _send_progress(self, event: int | None) -> None:
        for message in self._progress:
            if event in (None, message.id):
                self._emit(message)
        self._progress[:] = [message for message in self._progress if event not in (None, message.id)]

    def _emit_scores(self, body: str, times: np.ndarray, probabilities: np.ndarray) -> None:
        names = (BACKGROUND, *self.info.classes)
        body, partner = members(body) if self.info.pairs else (body, "")
        for moment, row in zip(times.tolist(), probabilities.astype(float).round(6).tolist(), strict=True):
            scores = dict(zip(names, row, strict=True))
            self._emit(TickScores(round(moment, 6), body, scores, partner))


def run(source: Source, pipeline: Pipeline, sinks: Sequence[Sink], stopped: Callable[[], bool]) -> None:
    """Detect until the source ends, every sink is dead or `stopped()`. Then close open events and deliver them."""
    try:
        while not (stopped() or all(sink.dead for sink in sinks)):
            if all(sink.wait(POLL) for sink in sinks):
                pipeline.step(source.get(POLL))
    except EOFError:
        pass
    finally:
        pipeline.flush()
        for sink in sinks:
            while not sink.wait(0.5, until_sent=True) and not stopped():
                pass
