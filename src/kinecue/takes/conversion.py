"""Saving any recording or labels in Kinecue's own formats. A file that is there may hold hours of work, and stays."""

import filecmp
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from warnings import catch_warnings

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import Segment
from kinecue.core.files import replacing
from kinecue.core.questions import ask
from kinecue.core.recording import Recording
from kinecue.core.skeletons.axes import confirmed_up
from kinecue.io import read_labels, write_elan, write_labels, write_recording
from kinecue.io.clock import SHORTEST_STEP, USUAL_RATES
from kinecue.io.contents import holds_labels
from kinecue.io.labels.reading import load_labels, without_background
from kinecue.io.labels.timing import in_seconds
from kinecue.io.options import NOTHING_STATED, ReadOptions
from kinecue.io.recordings.assembly import Reading
from kinecue.io.recordings.reading import complete, examine
from kinecue.takes.pairing import Pairing
from kinecue.takes.source import TakeSource

type Written = dict[str, dict[str, Any]]
"""Each file, with the keywords for `mark_own`. Workers leave that call to one process, as they share the file."""


def convert(path: Path, output: Path, options: ReadOptions, source: TakeSource | None, overwrite: bool) -> Written:
    """Save a recording with the labels of `source` beside it, or labels alone."""
    is_labels = holds_labels(path, options, named=True)
    if _is_filled(output) and holds_labels(output, options) != is_labels:
        raise KinecueError(f"{output}: it holds {'no ' * is_labels}labels, so it is kept. Give -o another name.")
    if is_labels:
        labels = _all_labels(path, options.at(path))
        save_labels(labels, output, overwrite, body=any(label.body for label in labels))
        return {str(output): {}}
    if output.suffix.lower() != ".csv":
        raise KinecueError(f"{output}: a recording is saved as CSV. Name a .csv file or a folder.")
    reading = complete(examine(path, options))
    segments = source.take_of(reading).segments if source else None
    beside, written = output.with_suffix(".labels.csv"), {str(output): _unsaid(reading.recording)}
    with replacing(output) as scratch:
        write_recording(reading.recording, scratch)
        is_same = output.is_file() and filecmp.cmp(scratch, output, shallow=False)
        if _is_filled(output) and not (is_same or overwrite):
            raise KinecueError(f"{output}: it holds another recording, so it is kept. Give another -o, or --overwrite.")
        if _needs_labels(output, reading, segments, source, is_same, overwrite) and segments is not None:
            write_labels(segments, beside, body=len(reading.recording.bodies) > 1)
            written[str(beside)] = {}
    return written


def _is_filled(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _needs_labels(
    output: Path,
    reading: Reading,
    segments: Sequence[Segment] | None,
    source: TakeSource | None,
    is_same: bool,
    overwrite: bool,
) -> bool:
    """Whether the take's labels are to be written. Refuses to put a new take beside the labels of another."""
    old = Pairing(NOTHING_STATED).source(output)
    if not (old and isinstance(file := old.labels, Path)):
        return True
    is_own = file == output.with_suffix(".labels.csv")
    is_source = bool(source and isinstance(source.labels, Path) and file.samefile(source.labels))
    if (is_source and not is_own) or (is_own and overwrite and not is_source and segments is not None):
        return True
    with suppress(KinecueError), catch_warnings(action="ignore"):
        # The converted take starts at 0, and has lost its frame numbers.
        found = old.take_of(reading._replace(origin=0.0, numbers=None)).segments
        if segments is not None and _spans(found) == _spans(segments):
            return False
    if not (is_same or (segments is None and not _is_filled(output))):
        raise KinecueError(f"{file}: these labels would not fit the new {output.name}. Move them, or give another -o.")
    warn(f"{file}: it is there already, and is kept as the labels of {output.name}.")
    return False


def _spans(segments: Sequence[Segment]) -> list[tuple[str, str, float, float]]:
    return [(each.label, each.body, round(each.start, 4), round(each.end, 4)) for each in segments]


def _unsaid(recording: Recording) -> dict[str, Any]:
    """What a reader could not tell from the CSV file alone."""
    poses = recording.joints[recording.body_ids != ""]
    unusual = not SHORTEST_STEP < 1 / (recording.fps or 30) < 1 / USUAL_RATES[0]
    up = None if confirmed_up(poses, recording.layout) == recording.up else recording.up
    return {"up": up, "time_unit": "s" if unusual else None}


def labels_of(paths: list[Path], options: ReadOptions) -> dict[Path, TakeSource]:
    """Where the labels of each recording are, for those that have any."""
    recordings = [path for path in paths if path.exists() and not holds_labels(path, options, named=True)]
    return Pairing(options).sources(recordings)


def _all_labels(path: Path, options: ReadOptions) -> list[Segment]:
    labels = in_seconds(without_background(load_labels(path, options), options), path, options)
    for what in ("recording", "tier"):
        names = dict.fromkeys(getattr(label, what) for label in labels)
        if len(names) > 1 and (what != "tier" or not options.tier):
            raise ask(path, f"it has labels of several {what}s.", "tier", names)
    return [label.segment for label in labels]


def save_labels(segments: Sequence[Segment], file: Path, overwrite: bool, *, body: bool | None = None) -> None:
    """Write `.csv` or `.eaf`. A file that exists stays, and is an error unless it says the same."""
    write = write_elan if file.suffix.lower() == ".eaf" else partial(write_labels, body=body)
    if overwrite or not file.exists():
        write(segments, file)
        return
    with TemporaryDirectory() as folder:
        write(segments, fresh := Path(folder, file.name))
        if read_labels(fresh, label_unit="s") != read_labels(file, label_unit="s"):
            raise KinecueError(f"{file}: it holds other labels, so it is kept. Give another -o, or --overwrite.")
