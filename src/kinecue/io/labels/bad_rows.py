"""A fault in one label stops only the recording and tier that it belongs to, since others may share its file."""

import math

from kinecue.core.errors import KinecueError
from kinecue.io.labels.label import Label


class BadRow(Label):
    """In place of a label that cannot be read. Its `place` is the whole message."""

    __slots__ = ()


def bad_row(error: KinecueError | str, tier: str = "", recording: str = "") -> Label:
    return BadRow(0.0, 0.0, "", str(error), tier=tier, recording=recording)


def checked(labels: list[Label]) -> list[Label]:
    """Refuses the first bad one among the labels that are about to be used."""
    for label in labels:
        if isinstance(label, BadRow):
            raise KinecueError(label.place)
        if not (math.isfinite(label.start) and math.isfinite(label.end) and label.start <= label.end):
            raise KinecueError(
                f"{label.place}: {label.name!r} runs from {label.start:g} to {label.end:g}. It ends before it starts."
            )
    return labels
