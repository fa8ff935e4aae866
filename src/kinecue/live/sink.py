"""Where events go."""

from abc import ABC, abstractmethod

from kinecue.core.events import Message


class Sink(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self.dropped = 0
        """How many messages a receiver did not get."""
        self.dead = False
        """True once nobody can ever receive again, as when a pipe is closed."""
        self.failure = ""
        """Why it is dead, unless the receiver just left."""

    @abstractmethod
    def send(self, message: Message) -> None:
        """Never blocks, and never raises for a receiver's fault."""

    def wait(self, timeout: float, *, until_sent: bool = False) -> bool:
        """True once it can take more, or with `until_sent` once all has been written. False after `timeout` seconds."""
        return True

    @abstractmethod
    def close(self) -> None: ...
