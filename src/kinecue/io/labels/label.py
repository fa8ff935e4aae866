"""What a format of labels hands over."""

from typing import NamedTuple


class Label(NamedTuple):
    """A label as its file has it."""

    start: float
    end: float
    """In seconds, or in frame numbers with the end's frame included."""
    name: str
    place: str
    """For messages: the file and the line."""
    in_frames: bool = False
    body: str = ""
    tier: str = ""
    recording: str = ""
    """In a file of labels for several recordings: the name of this one's."""
    first_frame: int = 0
    """The number that the labelling tool gives to a video's first frame."""
