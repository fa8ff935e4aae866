"""Messages out, as OSC over UDP: each one whole, and again as single values for patchers."""

import re
import socket
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pythonosc.osc_message_builder import OscMessageBuilder

from kinecue.core.errors import KinecueError
from kinecue.core.events import Message
from kinecue.live.guard import Address
from kinecue.live.sink import Sink

_FIELDS = {
    "start": ("id", "label", "body", "start", "confidence", "detected_at"),
    "end": ("id", "label", "body", "start", "end", "confidence", "detected_at", "ended_at"),
    "scores": ("time", "body"),
    "progress": ("id", "label", "body", "time", "value"),
}
_TYPES = {"id": "i", "label": "s", "body": "s", "confidence": "f", "value": "f"}


class OscSink(Sink):
    def __init__(self, address: Address) -> None:
        super().__init__(f"osc://{address}")
        try:
            self._address = socket.getaddrinfo(*address, address.family, socket.SOCK_DGRAM)[0][4]
        except (OSError, UnicodeError) as error:
            raise KinecueError(f"{self.name}: this host cannot be found ({error}).") from error
        self._socket = socket.socket(address.family, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._progressing: set[int] = set()

    def send(self, message: Message) -> None:
        whole = [(getattr(message, field), _TYPES.get(field, "d")) for field in _FIELDS[message.type]]
        whole += [(value, "f") for value in message.scores.values()] if message.type == "scores" else []
        whole += [(message.partner, "s")] if message.partner else []
        sent = self._send(f"/kinecue/{message.type}", whole)
        who = (
            f"pair/{_part(message.body)}/{_part(message.partner)}" if message.partner else f"body/{_part(message.body)}"
        )
        for label, name, value in self._values(message):
            sent &= self._send(f"/kinecue/{who}/{_part(label)}/{name}", [(value, "i" if type(value) is int else "f")])
        self.dropped += not sent

    def close(self) -> None:
        self._socket.close()

    def _values(self, message: Message) -> Iterator[tuple[str, str, float]]:
        """A class, a name and a value. Pure Data up to 0.55 and Unity's OscJack cannot read a message with a double."""
        if message.type == "scores":
            yield from ((label, "score", float(value)) for label, value in message.scores.items())
        elif message.type == "progress":
            self._progressing.add(message.id)
            yield message.label, "progress", float(message.value)
        elif message.type == "start":
            # `active` comes last, so that a patch which it triggers already has the numbers.
            yield from (
                (message.label, *each) for each in (("set", message.set), ("count", message.count), ("active", 1))
            )
        else:
            if message.id in self._progressing:
                self._progressing.remove(message.id)
                yield message.label, "progress", 0.0
            yield message.label, "active", 0

    def _send(self, address: str, arguments: Iterable[tuple[str | float, str]]) -> bool:
        builder = OscMessageBuilder(address)
        for value, tag in arguments:
            builder.add_arg(value, tag)
        try:
            self._socket.sendto(builder.build().dgram, self._address)
        except OSError:
            return False
        return True


@lru_cache(maxsize=1024)
def _part(text: str) -> str:
    """A name as one part of an address, percent-encoded so that it is never a pattern or a path."""
    return re.sub(r"[^A-Za-z0-9_-]+", lambda found: "%" + found[0].encode(errors="replace").hex("%").upper(), text)
