"""Where the studio's live events go: the command line's sinks, and those that the page switches on and off."""

import threading
from dataclasses import replace
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import Event
from kinecue.live.endpoints import Endpoints
from kinecue.live.guard import LOOPBACK
from kinecue.live.sink import Sink
from kinecue.studio.prompts import number


class Outputs:
    """A receiver gets one end for each start, and ids that never repeat, however often the model or source changes."""

    def __init__(self, given: list[Sink]) -> None:
        self._given = given
        self._chosen: dict[str, tuple[Sink, Endpoints]] = {}
        self._lock = threading.Lock()
        self._open: dict[int, int] = {}
        """Our ids, by the detector's."""
        self._count = 0

    def send(self, event: Event) -> Event:
        """Returns the event as it was sent."""
        with self._lock:
            if event.type == "start":
                self._count += 1
                self._open[event.id] = self._count
            event = replace(event, id=self._count if event.type == "start" else self._open.pop(event.id))
            for sink in (*self._given, *(sink for sink, _ in self._chosen.values())):
                sink.send(event)
        return event

    def switch(self, fields: dict[str, Any]) -> None:
        """Turn the page's `osc` or `ws` output on, with a `port`, or off. Both stay on this machine."""
        kind = fields.get("kind")
        if kind not in ("osc", "ws"):
            raise KinecueError("an output is osc or ws.")
        self._remove(kind)
        if fields.get("on"):
            endpoints = Endpoints()
            sink = endpoints.sink(f"{kind}://{LOOPBACK}:{int(number(fields, 'port', int(kind == 'osc'), 65535))}")
            with self._lock:
                self._chosen[kind] = sink, endpoints

    def status(self) -> dict[str, Any]:
        chosen = {kind: sink.name for kind, (sink, _) in list(self._chosen.items())}
        return {"given": [sink.failure or sink.name for sink in self._given], **chosen}

    def close(self) -> None:
        for kind in list(self._chosen):
            self._remove(kind)
        for sink in self._given:
            sink.wait(1, until_sent=True)

    def _remove(self, kind: str) -> None:
        with self._lock:
            chosen = self._chosen.pop(kind, None)
        if chosen:
            chosen[1].close()
