"""Who may talk to a server. Any web page can try a port on this machine, so loopback alone is no protection."""

import hmac
import ipaddress
import re
import socket
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from kinecue.core.errors import KinecueError

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, spec: str) -> Address:
        """From `scheme://HOST:PORT`, `scheme://:PORT` or `scheme:PORT`."""
        scheme, _, rest = spec.partition(":")
        rest = rest.strip("/")
        try:
            url = urlsplit(f"//:{rest}" if rest.isdigit() else f"//{rest}")
            host, port = url.hostname or LOOPBACK, url.port
        except ValueError:
            port = None
        if port is None:
            raise KinecueError(f"{spec}: an address needs a port up to 65535, as in {scheme}://{LOOPBACK}:8765.")
        return cls(LOOPBACK if host == "localhost" else host, port)

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if ":" in self.host else socket.AF_INET

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Guard:
    token: str | None = None
    """The secret that every client must show. Without one, a server stays on loopback."""
    origins: tuple[str, ...] = ()
    """Web pages that may connect, besides the server's own."""
    local_pages: bool = False
    """Whether pages from any port of the client's own machine may connect too."""

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch(r"[A-Za-z0-9_.~-]{1,256}", self.token):
            raise KinecueError("--token may hold only letters, digits and _ . ~ -, as it is sent in addresses.")

    def bind(self, address: Address, kind: socket.SocketKind = socket.SOCK_STREAM) -> socket.socket:
        """A listening TCP socket, or a bound UDP one. Port 0 takes a free port."""
        if not (self.token or is_loopback(address.host)):
            raise KinecueError(
                f"{address} can be reached from other machines, so it needs --token SECRET. Or use {LOOPBACK}."
            )
        try:
            if kind == socket.SOCK_STREAM:
                bound = socket.create_server(address, family=address.family)
                # Connections inherit this. Without it, a second small message waits 40 ms for an acknowledgement.
                bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return bound
            with socket.socket(address.family, kind) as bound:
                bound.bind(address)
                return bound.dup()
        except (OSError, UnicodeError, TypeError, OverflowError) as error:
            raise KinecueError(
                f"cannot listen on {address}: {getattr(error, 'strerror', error)}. Kinecue is the server here, and "
                "other programs connect to it. Choose a free port on this machine."
            ) from error

    def accepts(self, token: str | None) -> bool:
        return not self.token or hmac.compare_digest((token or "").encode(errors="replace"), self.token.encode())

    def refusal(self, host: str | None, origin: str | None, token: str | None) -> str | None:
        """Why a request with these `Host` and `Origin` headers and this token is refused, or None if it is welcome."""
        if not self.accepts(token):
            return "The token is missing or wrong. Add ?token=SECRET to the address."
        # A page can point its own name at 127.0.0.1, but then that name is the Host. It cannot know a token.
        if not (self.token or is_loopback(_hostname(f"//{host}"))):
            return f"The Host must be localhost or {LOOPBACK}."
        if origin is None:
            return None
        allowed = (f"http://{host}", f"https://{host}", *self.origins)
        if origin.lower() in (page.lower().rstrip("/") for page in allowed):
            return None
        if self.local_pages and is_loopback(_hostname(origin)):
            return None
        return "Pages from this Origin may not connect."


def _hostname(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
