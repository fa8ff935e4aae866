import json
import socket
from contextlib import ExitStack

import pytest

from kinecue import Event

pytest.importorskip("websockets")

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync import client

from kinecue.live import websocket
from kinecue.live.endpoints import Endpoints
from kinecue.live.frames import MAX_MESSAGE_BYTES, Hangup
from kinecue.live.guard import Address, Guard
from tests.live.wire import PATIENCE, Live, detected, finished, messages, posix, skeleton, until_mid_wave

HERE, EMPTY = "ws://127.0.0.1:0", '{"time": 1, "bodies": {}}'


def connect(url, **options):
    return client.connect(url, proxy=None, open_timeout=PATIENCE, **options)


def handshake(url, host):
    """A client that sends the given Host, and reads no more than the answer."""
    raw = socket.create_connection(Address.parse(url), PATIENCE)
    raw.sendall(
        f"GET / HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
    )
    return raw, int(raw.recv(4096).split()[1])


@posix
def test_one_socket_goes_both_ways_and_hears_the_last_end(model):
    with Live(model, "--from", HERE, "--to", HERE, "--silence", 60) as live, connect(live.addresses[0]) as both:
        for message in messages(until_mid_wave()):
            both.send(message)
        events = [json.loads(both.recv(PATIENCE)) for _ in range(3)]
        with connect(live.addresses[0]) as latecomer:
            assert json.loads(latecomer.recv(PATIENCE)) == events[2]
        live.terminate()
        events += map(json.loads, both)
        assert [found[2] for found in finished(events)] == [found[2] for found in detected(model, until_mid_wave())]
        assert live.rest() == []


def test_a_malformed_message_is_skipped_and_a_huge_one_disconnects_only_its_sender():
    with Endpoints() as endpoints:
        source = endpoints.source(HERE, skeleton())
        with connect(source.name) as first, connect(source.name) as second:
            for message in ("{", b"\xff", "[" * 100_000, EMPTY):
                first.send(message)
            frame = source.get(PATIENCE)
            assert (frame.time, source.skipped) == (1, 3)
            with pytest.raises(ConnectionClosed):
                first.send(" " * (MAX_MESSAGE_BYTES + 1))
                first.recv(PATIENCE)
            assert source.get(PATIENCE) == Hangup(frame.sender)
            assert "longer than" in source.problem
            second.send(EMPTY.encode())
            assert source.get(PATIENCE).sender != frame.sender


def test_a_receiver_that_never_reads_is_dropped_and_the_others_get_everything(caplog):
    with Endpoints() as endpoints:
        sink = endpoints.sink(HERE)
        dead, _ = handshake(sink.name, "localhost")
        with dead, connect(sink.name) as alive:
            for i in range(200):
                sink.send(Event("end", i, "x" * 100_000, "a", 0, 1, 1, 0, 1))
                assert json.loads(alive.recv(PATIENCE))["id"] == i
    assert caplog.text.count("gets no more") == 1


def test_foreign_pages_and_hosts_are_refused():
    with Endpoints() as endpoints:
        url = endpoints.sink(HERE).name
        with pytest.raises(InvalidStatus, match="403"), connect(url, origin="https://game.example"):
            pass
        for host, expected in (("rebound.example", 403), ("localhost", 101)):
            raw, status = handshake(url, host)
            raw.close()
            assert status == expected


def test_a_token_is_taken_from_the_address_or_a_header():
    with Endpoints(Guard("secret")) as endpoints:
        source = endpoints.source(HERE, skeleton())
        with pytest.raises(InvalidStatus, match="403"), connect(f"{source.name}/?token=wrong"):
            pass
        with (
            connect(f"{source.name}/?token=secret") as first,
            connect(source.name, additional_headers={"Authorization": "Bearer secret"}) as second,
        ):
            for sender in (first, second):
                sender.send(EMPTY)
                assert source.get(PATIENCE).time == 1


def test_clients_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(websocket, "MAX_CLIENTS", 2)
    with Endpoints() as endpoints, ExitStack() as clients:
        url = endpoints.sink(HERE).name
        for _ in range(2):
            clients.enter_context(connect(url)).ping().wait(PATIENCE)
        with pytest.raises(InvalidStatus, match="503"), connect(url):
            pass
