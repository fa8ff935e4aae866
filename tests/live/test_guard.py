import pytest

from kinecue import KinecueError
from kinecue.live.guard import Address, Guard

HERE = "127.0.0.1:8765"


@pytest.mark.parametrize("spec", ["ws://127.0.0.1:8765", "ws://localhost:8765/frames", "ws://:8765", "ws:8765"])
def test_an_address_is_loopback_unless_it_says_otherwise(spec):
    assert Address.parse(spec) == ("127.0.0.1", 8765)


@pytest.mark.parametrize("spec", ["ws", "ws://127.0.0.1", "ws://127.0.0.1:65536", "ws://[::1:5", "ws://:x"])
def test_an_address_needs_a_port(spec):
    with pytest.raises(KinecueError, match="needs a port"):
        Address.parse(spec)


@pytest.mark.parametrize(
    ("guard", "host", "origin", "token", "cause"),
    [
        (Guard(), HERE, None, None, None),
        (Guard(), "[::1]:8765", "http://[::1]:8765", None, None),
        (Guard(), "rebound.example:8765", "http://rebound.example:8765", None, "Host"),
        (Guard(), "127.0.0.1.example", None, None, "Host"),
        (Guard(), None, None, None, "Host"),
        (Guard(), HERE, "http://127.0.0.1:8000", None, "Origin"),
        (Guard(local_pages=True), HERE, "http://localhost:8000", None, None),
        (Guard(local_pages=True), HERE, "http://localhost.example", None, "Origin"),
        (Guard(local_pages=True), HERE, "null", None, "Origin"),
        (Guard(origins=("https://Game.example/",)), HERE, "https://game.example", None, None),
        (Guard("secret"), "studio.example", None, "secret", None),
        (Guard("secret"), HERE, "https://game.example", "secret", "Origin"),
        (Guard("secret"), HERE, None, "sécret", "token"),
        (Guard("secret"), HERE, None, None, "token"),
    ],
)
def test_who_is_refused(guard, host, origin, token, cause):
    refusal = guard.refusal(host, origin, token)
    assert refusal is None if cause is None else cause in refusal


def test_a_port_in_use_is_explained():
    with Guard().bind(Address("127.0.0.1", 0)) as taken, pytest.raises(KinecueError, match="free port"):
        Guard().bind(Address(*taken.getsockname()))
