"""Saving any recording or labels in Kinecue's own formats."""

from pathlib import Path

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Segment
from kinecue.core.questions import ask
from kinecue.io import write_elan, write_labels, write_recording
from kinecue.io.contents import holds_labels
from kinecue.io.labels.reading import load_labels, without_background
from kinecue.io.labels.timing import in_seconds
from kinecue.io.options import ReadOptions
from kinecue.io.recordings.reading import complete, examine
from kinecue.takes.pairing import Pairing
from kinecue.takes.source import TakeSource


def convert(path: Path, output: Path, options: ReadOptions, source: TakeSource | None = None) -> list[str]:
    """Save a recording with the labels of `source` beside it, or labels alone. Gives the files written."""
    is_labels = holds_labels(path, options, named=True)
    if output.is_file() and output.stat().st_size and holds_labels(output, options) != is_labels:
        raise KinecueError(f"{output}: it holds {'no ' * is_labels}labels, so it is kept. Give -o another name.")
    if is_labels:
        _convert_labels(path, output, options.at(path))
        return [str(output)]
    if output.suffix.lower() != ".csv":
        raise KinecueError(f"{output}: a recording is saved as CSV. Name a .csv file or a folder.")
    reading = complete(examine(path, options))
    write_recording(reading.recording, output)
    beside = output.with_suffix(".labels.csv")
    if not source:
        return [str(output)]
    try:
        segments = source.take_of(reading).segments
        if not beside.exists():
            write_labels(segments, beside, body=len(reading.recording.bodies) > 1)
            return [str(output), str(beside)]
        if not (isinstance(source.labels, Path) and beside.samefile(source.labels)):
            warn(f"{beside}: it is there already, and is kept. Delete it to convert the labels again.")
    except KinecueError as error:
        warn(f"{path}: its labels were not converted. {error}")
    return [str(output)]


def labels_of(paths: list[Path], options: ReadOptions) -> dict[Path, TakeSource]:
    """Where the labels of each recording are, for those that have any."""
    pairing, sources = Pairing(options), {}
    for path in paths:
        try:
            if path.exists() and not holds_labels(path, options, named=True) and (source := pairing.source(path)):
                sources[path] = source
        except KinecueError as error:
            warn(f"{path}: its labels were not converted. {error}")
    return sources


def _convert_labels(path: Path, output: Path, options: ReadOptions) -> None:
    labels = without_background(in_seconds(load_labels(path, options), options.fps), options)
    for what in ("recording", "tier"):
        names = dict.fromkeys(getattr(label, what) for label in labels)
        if len(names) > 1 and (what != "tier" or not options.tier):
            raise ask(path, f"it has labels of several {what}s.", "tier", names)
    segments = [Segment(label.start, label.end, label.name, label.body) for label in labels]
    if output.suffix.lower() == ".eaf":
        write_elan(segments, output)
    else:
        write_labels(segments, output, body=any(segment.body for segment in segments))
