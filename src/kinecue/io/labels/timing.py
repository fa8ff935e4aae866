"""From the clock of a labelling tool to the seconds of a recording."""

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.io.labels.label import Label
from kinecue.io.recordings.assembly import Reading


def in_seconds(labels: list[Label], fps: float | None, reading: Reading | None = None) -> list[Label]:
    """Frame numbers become the recording's own times. Without a recording, frame 0 is at 0 s."""
    if not any(label.in_frames for label in labels):
        return labels
    edges = np.array([(label.start, label.end + 1) for label in labels])
    if reading and len(times := reading.recording.times) > 1:
        numbers = np.arange(len(times)) if reading.numbers is None else reading.numbers
        if (np.diff(numbers) < 0).any():
            raise KinecueError(
                f"{labels[0].place}: the labels count frames, but the recording's frame numbers go back."
            )
        edges = edges - (labels[0].first_frame if numbers[0] != labels[0].first_frame else 0)
        beyond = edges - edges.clip(numbers[0], numbers[-1])
        edges = np.interp(edges, numbers, times) + beyond * times[-1] / max(numbers[-1] - numbers[0], 1)
    elif fps:
        edges = (edges - labels[0].first_frame) / fps
    else:
        raise ask(None, f"{labels[0].place}: the labels count frames, and the file gives no rate.", "fps", example=30)
    spans = zip(labels, edges.tolist(), strict=True)
    return [
        label._replace(start=start, end=end, in_frames=False) if label.in_frames else label
        for label, (start, end) in spans
    ]
