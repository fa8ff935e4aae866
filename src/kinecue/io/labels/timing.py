"""From the clock of a labelling tool to seconds from a recording's first frame."""

from pathlib import Path

import numpy as np

from kinecue.core.arrays import median
from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.recording import Recording
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.assembly import Reading

OVERHANG_SECONDS = 0.25
"""How far a label may stick out of its recording before that is an error. A video often outlasts its poses a little."""
_NEGLIGIBLE_SECONDS = 0.1


def in_seconds(labels: list[Label], path: Path, options: ReadOptions, reading: Reading | None = None) -> list[Label]:
    """The labels of the file `path` in the recording's own times. Without a recording, frame 0 is at 0 s."""
    if not labels:
        return labels
    counted = np.array([label.in_frames for label in labels])
    edges = np.array([(label.start, label.end) for label in labels], dtype=float)
    if all(label.is_bare for label in labels):
        _doubt_unit(edges, path, reading and reading.recording.duration)
    placed = False
    if counted.any():
        edges[counted], placed = _from_frames(edges[counted] + (0, 1), labels[counted.argmax()], path, options, reading)
    edges += options.label_offset or 0
    if reading and not placed:
        edges -= _origin(edges, path, options, reading)
    spans = zip(labels, edges.tolist(), strict=True)
    return [label._replace(start=start, end=end, in_frames=False) for label, (start, end) in spans]


def outside(edges: np.ndarray, recording: Recording) -> np.ndarray:
    """Which of the spans `(labels, 2)` do not fit the recording."""
    duration, (start, end) = recording.duration, edges.T
    overhang = max(OVERHANG_SECONDS, duration - recording.times[-1])
    return (start < -overhang) | (start >= duration) | (end > duration + overhang) | (end < 0)


def _doubt_unit(edges: np.ndarray, path: Path, duration: float | None) -> None:
    """A spreadsheet saves times as fractions of a day, and people type 1.30 for a minute and a half."""
    length, spread = float(median(edges[:, 1] - edges[:, 0])), np.ptp(edges)
    is_a_day = edges.max() < 1 or edges.min() > 25_000  # With a date, it counts days from 1900.
    if is_a_day and length < 0.04 and 0 < spread < (1 if length else 0.04):
        raise ask(path, "as seconds, its labels are shorter than a frame.", "label_unit", ["days", "min", "s"])
    hundredths = np.round(edges * 100)
    if np.abs(hundredths - edges * 100).max() > 1e-6 or (hundredths % 100 >= 60).any() or not (hundredths % 10).any():
        return
    # Six times in ten, a time in seconds looks like that by chance.
    is_unlikely = (len(edges) > 2 and 0 < length < 0.3) or len(np.unique(hundredths % 100)) >= 10
    if from_minutes_and_seconds(edges.max()) <= duration + 1 if duration else is_unlikely:
        problem = "every time has two decimals below 60, so it may be minutes.seconds."
        raise ask(path, problem, "label_unit", ["min.sec", "s"])


def from_minutes_and_seconds(time: float) -> float:
    """1.30 as 90."""
    return round(time // 1 * 60 + time % 1 * 100, 6)


def _from_frames(
    frames: np.ndarray, first: Label, path: Path, options: ReadOptions, reading: Reading | None
) -> tuple[np.ndarray, bool]:
    """Seconds, and whether the recording's own frame numbers have placed them."""
    if options.label_fps or not reading or len(times := reading.recording.times) < 2:
        if not (rate := options.label_fps or options.fps):
            raise ask(path, "the labels count frames, and the file gives no rate.", "fps", example=30)
        return (frames - first.first_frame) / rate, False
    numbers = np.arange(len(times)) if reading.numbers is None else reading.numbers
    if (np.diff(numbers) < 0).any():
        raise KinecueError(f"{first.place}: the labels count frames, but the recording's frame numbers go back.")
    rate = max(numbers[-1] - numbers[0], 1) / times[-1]
    latest = reading.recording.duration + OVERHANG_SECONDS + reading.origin * (options.label_origin != "first-frame")
    if first.tool_rate and abs(rate / first.tool_rate - 1) > 0.002 and (frames.max() - 1) / first.tool_rate <= latest:
        problem = (
            f"Label Studio counts {first.tool_rate:g} frames/s by default, whatever the video's rate. The export does "
            f"not say if frameRate was set, and {reading.recording.name} has {rate:.4g}."
        )
        raise ask(path, problem, "label_fps", [f"{first.tool_rate:g}", f"{rate:.4g}"], first.tool_rate)
    frames = frames - (first.first_frame if numbers[0] != first.first_frame else 0)
    beyond = frames - frames.clip(numbers[0], numbers[-1])
    return np.interp(frames, numbers, times) + beyond / rate, reading.numbers is not None


def _origin(edges: np.ndarray, path: Path, options: ReadOptions, reading: Reading) -> float:
    """The time that the labels give to the first frame: 0, or its time on the recording's own clock."""
    recording, origin = reading.recording, reading.origin
    if options.label_origin:
        return origin * (options.label_origin == "clock")
    if abs(origin) <= max(_NEGLIGIBLE_SECONDS, 1.5 / (recording.fps or np.inf)):
        return 0.0
    from_first, on_clock = (outside(edges - zero, recording).sum() for zero in (0, origin))
    if not (from_first or on_clock):
        problem = (
            f"the clock of {recording.name} starts at {origin:.6g} s. The labels fit both on that clock and counted "
            "from the first frame."
        )
        raise ask(path, problem, "label_origin", ["first-frame", "clock"])
    return origin * bool(on_clock < from_first)
