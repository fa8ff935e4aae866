"""Where the studio's live events go: the command line's sinks, and those that the page switches on and off."""

import threading
import time
from dataclasses import dataclass, field, replace
from typing import Any

from kinecue.core.events import Event
from kinecue.live.endpoints import Endpoints
from kinecue.live.guard import LOOPBACK
from kinecue.live.sink import Sink

KINDS = ("osc", "ws")


@dataclass
class _Chosen:
    sink: Sink
    endpoints: Endpoints
    open: dict[int, tuple[Event, float]] = field(default_factory=dict)
    """The starts that it has had no end for, each with when it was sent."""

    def send(self, event: Event) -> None:
        if event.type == "start":
            self.open[event.id] = event, time.monotonic()
        elif not self.open.pop(event.id, None):
            return
        self.sink.send(event)

    def close(self) -> None:
        for start, sent in self.open.values():
            now = round(start.detected_at + time.monotonic() - sent, 6)
            self.sink.send(replace(start, type="end", end=now, ended_at=now))
        self.sink.wait(1, until_sent=True)
        self.endpoints.close()


class Outputs:
    """A receiver gets one end for each start, and ids that never repeat, however often the model or source changes."""

    def __init__(self, given: list[Sink]) -> None:
        self._given = given
        self._chosen: dict[str, _Chosen] = {}
        self._lock = threading.Lock()
        self._open: dict[int, int] = {}
        """Our ids, by the detector's."""
        self._count = 0
        self.problem = ""
        """Why an output of the last run could not be switched on again."""

    def send(self, event: Event) -> Event:
        """Returns the event as it was sent."""
        with self._lock:
            if event.type == "start":
                self._count += 1
                self._open[event.id] = self._count
            event = replace(event, id=self._count if event.type == "start" else self._open.pop(event.id))
            for sink in self._given:
                sink.send(event)
            for chosen in self._chosen.values():
                chosen.send(event)
        return event

    def id_of(self, detected: int) -> int:
        """The id under which an open event was sent."""
        return self._open[detected]

    def switch(self, kind: str, port: int | None) -> None:
        """Turn an output on, on this machine, or off. If the new port is of no use, the old one carries on."""
        old, new = self._chosen.get(kind), None
        if port is not None:
            address = f"{kind}://{LOOPBACK}:{port}"
            if old and old.sink.name == address:
                return
            endpoints = Endpoints()
            new = _Chosen(endpoints.sink(address), endpoints)
        with self._lock:
            old = self._chosen.pop(kind, None)
            if new:
                self._chosen[kind] = new
        if old:
            old.close()

    def status(self) -> dict[str, Any]:
        chosen = {kind: each.sink.name for kind, each in list(self._chosen.items())}
        return {"given": [sink.failure or sink.name for sink in self._given], "problem": self.problem, **chosen}

    def close(self) -> None:
        for kind in KINDS:
            self.switch(kind, None)
        for sink in self._given:
            sink.wait(1, until_sent=True)
