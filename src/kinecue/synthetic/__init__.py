"""A procedural performer, for the demo and the tests. Nothing here was recorded from a person."""

from pathlib import Path

from kinecue.synthetic.moves import GESTURES
from kinecue.synthetic.performer import perform

DEMO_MODEL = Path(__file__).with_name("demo.onnx")
"""A model of the performer's gestures."""

__all__ = ["DEMO_MODEL", "GESTURES", "perform"]
