"""What a format of labels hands over."""

from typing import NamedTuple

from kinecue.core.events import Segment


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
    tool_rate: float = 0.0
    """Where the tool counts frames at a rate of its own, and the file does not give it: the tool's default."""
    is_bare: bool = False
    """Whether its times are plain numbers, which nothing says to be seconds."""
    partner: str = ""

    @property
    def segment(self) -> Segment:
        """Once its times are seconds."""
        return Segment(self.start, self.end, self.name, self.body, partner=self.partner)
