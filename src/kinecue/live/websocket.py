"""A WebSocket server that takes frames, gives events, or both. It has an event loop on a thread of its own."""

import asyncio
import json
import logging
import threading
from concurrent.futures import Future
from http import HTTPStatus
from itertools import count
from urllib.parse import parse_qs, urlsplit

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from kinecue.core.errors import KinecueError
from kinecue.core.events import Message
from kinecue.live.frames import MAX_MESSAGE_BYTES, PLAIN, FrameParser, Habits, Hangup, Skeleton
from kinecue.live.guard import Address, Guard
from kinecue.live.sink import Sink
from kinecue.live.source import Reporter, Source

MAX_CLIENTS = 128
BACKLOG_BYTES = 2**20
"""What may wait for a slow receiver. Past half of it scores and progress are dropped, and past all, the receiver."""

# The library logs a traceback for each client that is not speaking WebSocket.
_QUIET = logging.Logger("websockets", logging.CRITICAL)


class Server(Sink):
    def __init__(self, address: Address, guard: Guard) -> None:
        self._socket, self._guard = guard.bind(address), guard
        super().__init__(f"ws://{address._replace(port=self._socket.getsockname()[1])}")
        self._source: Source | None = None
        self._clients: dict[ServerConnection, bool] = {}
        """Whether each has sent anything."""
        self._receivers: set[ServerConnection] = set()
        self._open: dict[int, str] = {}
        """The starts that have no end yet, for receivers that come in the middle."""
        self._senders, self._report = count(), Reporter()
        self._thread: threading.Thread | None = None

    def source(self, skeleton: Skeleton, habits: Habits = PLAIN) -> Source:
        self._parser = FrameParser(skeleton)
        self._source = Source(self.name, skeleton, "sensor", habits=habits)
        self._start()
        return self._source

    def sink(self) -> Sink:
        self._start()
        return self

    def send(self, message: Message) -> None:
        self._loop.call_soon_threadsafe(self._deliver, message)

    def close(self) -> None:
        if self._thread and self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()
        self._socket.close()

    def _start(self) -> None:
        if self._thread is None:
            ready: Future[None] = Future()
            self._thread = threading.Thread(target=asyncio.run, args=[self._serve(ready)], name=self.name, daemon=True)
            self._thread.start()
            ready.result(timeout=30)

    async def _serve(self, ready: Future[None]) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await serve(
            self._handle,
            sock=self._socket,
            process_request=self._check,
            compression=None,
            max_size=MAX_MESSAGE_BYTES,
            max_queue=4,
            # A sender that never reads answers no ping, and is still welcome.
            ping_timeout=None,
            logger=_QUIET,
        )
        ready.set_result(None)
        await self._stop.wait()
        server.close()
        await asyncio.wait([asyncio.ensure_future(server.wait_closed())], timeout=1)
        for client in list(self._clients):
            client.transport.abort()
        await asyncio.sleep(0)

    def _check(self, client: ServerConnection, request: Request) -> Response | None:
        host, origin, bearer = (
            ", ".join(request.headers.get_all(name)) for name in ("Host", "Origin", "Authorization")
        )
        token = parse_qs(urlsplit(request.path).query).get("token", [bearer.removeprefix("Bearer ")])[0]
        if refusal := self._guard.refusal(host, origin or None, token):
            self._refused(refusal + f" To allow it: --allow-origin {origin[:100]!r}" * ("Origin" in refusal))
            return client.respond(HTTPStatus.FORBIDDEN, refusal + "\n")
        if len(self._clients) >= MAX_CLIENTS:
            self._refused(f"The limit is {MAX_CLIENTS} clients.")
            return client.respond(HTTPStatus.SERVICE_UNAVAILABLE, f"The limit is {MAX_CLIENTS} clients.\n")
        return None

    def _refused(self, reason: str) -> None:
        self._report(f"{self.name}: refused a client. {reason}")

    async def _handle(self, client: ServerConnection) -> None:
        sender = next(self._senders)
        self._clients[client] = False
        self._receivers.add(client)
        for start in self._open.values():
            broadcast([client], start)
        try:
            for number in count(1):
                message = await client.recv(decode=False)
                if source := self._source:
                    self._clients[client] = True
                    while source.full:
                        await asyncio.sleep(0.01)
                    try:
                        source.put(self._parser.parse(message, sender))
                    except KinecueError as error:
                        source.skip(f"message {number}", error)
        except ConnectionClosed as closed:
            if self._source and closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                self._source.skip(f"message {number}", f"it is longer than {MAX_MESSAGE_BYTES} bytes. Disconnected.")
        finally:
            self._receivers.discard(client)
            if self._clients.pop(client) and self._source:
                self._source.put(Hangup(sender))

    def _deliver(self, message: Message) -> None:
        text = json.dumps(message.to_dict())
        if message.type == "start":
            self._open[message.id] = text
        elif message.type == "end":
            self._open.pop(message.id, None)
        is_event = message.type in ("start", "end")
        room = BACKLOG_BYTES if is_event else BACKLOG_BYTES // 2
        behind = {client for client in self._receivers if client.transport.get_write_buffer_size() > room}
        broadcast(self._receivers - behind, text)
        self.dropped += len(behind)
        for client in behind if is_event else ():
            self._report(f"{self.name}: a receiver fell {BACKLOG_BYTES} bytes behind, and gets no more.")
            self._receivers.discard(client)
            if not self._clients[client]:
                client.transport.abort()
