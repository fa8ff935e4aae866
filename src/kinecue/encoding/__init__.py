"""The paper's picture of a window of joints."""

from kinecue.encoding.api import encode

__all__ = ["encode"]
