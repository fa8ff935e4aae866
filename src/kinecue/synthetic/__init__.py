"""A procedural performer, for the demo and the tests. Nothing here was recorded from a person."""

from kinecue.synthetic.moves import GESTURES
from kinecue.synthetic.performer import perform

__all__ = ["GESTURES", "perform"]
