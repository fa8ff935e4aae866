"""Frames in, as OSC over UDP."""

import re
import select
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count

from pythonosc.osc_bundle import OscBundle

from kinecue.core.errors import KinecueError
from kinecue.live.frames import PLAIN, Frame, FrameParser, Habits, Skeleton
from kinecue.live.guard import Address, Guard
from kinecue.live.source import Source
from kinecue.runtime.engine import RESTART

_HEAD = re.compile(rb"(/[^\0]*)\0+,([dfih]s?[dfihN]*)\0")
# From here on a 32-bit float's steps are 4 ms or more.
_LATEST_SINGLE_TIME = 2**15
_ADDRESSES = 128


def listen(address: Address, skeleton: Skeleton, guard: Guard, habits: Habits = PLAIN) -> Source:
    udp = guard.bind(address, socket.SOCK_DGRAM)
    with suppress(OSError):
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**22)
    source = Source(f"osc://{address._replace(port=udp.getsockname()[1])}", skeleton, "sensor", habits=habits)
    source.resources.enter_context(udp)
    return source.start(_receive(udp, source, OscParser(skeleton, guard, habits), Senders(habits.per_second)))


def _receive(udp: socket.socket, source: Source, parser: OscParser, senders: Senders) -> Iterator[Frame]:
    number = 0
    while not source.closed:
        if select.select([udp], [], [], 0.1)[0]:
            number += 1
            try:
                packet, address = udp.recvfrom(2**16)
                yield from (frame._replace(sender=senders.of(address, frame.time)) for frame in parser.parse(packet))
            except KinecueError as error:
                source.skip(f"packet {number}", error)


class Senders:
    """UDP has no connections, and a program may use a new port for each packet. So senders are told by their clocks."""

    def __init__(self, per_second: float) -> None:
        self._near, self._numbers = RESTART * per_second, count()
        self._latest: dict[object, tuple[int, float]] = {}
        """By address, its sender and last time."""

    def of(self, address: object, time: float) -> int:
        if known := self._latest.pop(address, None):
            sender = known[0]
        else:
            near = (sender for sender, latest in reversed(self._latest.values()) if abs(time - latest) <= self._near)
            sender = next(chain(near, self._numbers))
        self._latest[address] = sender, time
        if len(self._latest) > _ADDRESSES:
            del self._latest[next(iter(self._latest))]
        return sender


class OscParser:
    def __init__(self, skeleton: Skeleton, guard: Guard, habits: Habits = PLAIN) -> None:
        self._frames, self._guard, self._per_second = FrameParser(skeleton), guard, habits.per_second
        self._numbers = len(skeleton.layout.joints) * skeleton.dims

    def parse(self, packet: bytes) -> list[Frame]:
        """A message's frame, or a bundle's frames: one for each time in it."""
        by_time: dict[float, dict] = {}
        for message in _messages(packet):
            time, *values = self._arguments(message)
            bodies = by_time.setdefault(time, {})
            if values:
                named = isinstance(values[0], str) or (len(values) == self._numbers + 1 and type(values[0]) is int)
                bodies[values[0] if named else None] = values[named:] or None
        return [self._frames.frame(time, bodies) for time, bodies in by_time.items()]

    def _arguments(self, message: bytes) -> list:
        head = _HEAD.match(message)
        if not head:
            raise KinecueError("it is not an OSC message of a time, optionally a body, and coordinates.")
        path = head[1].decode(errors="replace")
        token = re.fullmatch(r"(?:/([^/]+))?/kinecue/frame", path)
        if not token or not self._guard.accepts(token[1]):
            raise KinecueError(f"its address must be {'/TOKEN' * bool(self._guard.token)}/kinecue/frame.")
        try:
            arguments = _unpack(head[2].decode(), message[-(-head.end() // 4) * 4 :])
        except struct.error, UnicodeError:
            raise KinecueError("its arguments do not match their OSC type tags.") from None
        if head[2].startswith(b"f") and abs(arguments[0]) >= _LATEST_SINGLE_TIME * self._per_second:
            raise KinecueError("its time is a 32-bit float, too coarse at this size. Send a double, or count from 0.")
        return arguments


def _unpack(tags: str, data: bytes) -> list:
    """A message's arguments. python-osc's own reader fills a message that is cut short with zeros."""
    codes = ">" + tags.replace("h", "q").replace("N", "")
    text_bytes = len(data) - struct.calcsize(codes.replace("s", ""))
    arguments = list(struct.unpack(codes.replace("s", f"{text_bytes}s"), data))
    if "s" in tags:
        if text_bytes != arguments[1].find(0) // 4 * 4 + 4 or not text_bytes:
            raise struct.error
        arguments[1] = arguments[1].rstrip(b"\0").decode()
    if "N" in tags:
        given = iter(arguments)
        return [None if tag == "N" else next(given) for tag in tags]
    return arguments


def _messages(packet: bytes) -> Iterator[bytes]:
    """The messages of a packet, in order. python-osc's own reader of bundles never returns if a size is negative."""
    waiting = [packet]
    while waiting:
        element = waiting.pop()
        if not OscBundle.dgram_is_bundle(element):
            yield element
            continue
        parts, at = [], 16
        while at < len(element):
            start, at = at + 4, at + 4 + int.from_bytes(element[at : at + 4], "big")
            if at > len(element):
                raise KinecueError("its OSC bundle is cut short.")
            parts.append(element[start:at])
        waiting += reversed(parts)
