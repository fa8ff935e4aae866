"""Which labels, and which subject, belong to a recording."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import BACKGROUND
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.contents import has_label_column, holds_labels, text_fault
from kinecue.io.labels.reading import by_recording, recording_key, stem
from kinecue.io.options import ReadOptions
from kinecue.io.registry import LABELS, format_of, is_spreadsheet
from kinecue.io.text.cells import name_of
from kinecue.io.text.files import decode, listed, read_bytes
from kinecue.io.text.rows import Row, split_table, unix_lines
from kinecue.takes.benchmarks import benchmark_take
from kinecue.takes.source import TakeSource

_ENDING = re.compile(r"[._ -](labels?|annotations?)(\.csv)?$")
"""Windows hides endings, so a name typed with its own often gets a second one."""
_FOLDERS = ("labels", "label", "annotations")


class Pairing:
    """Remembers what it has seen of each folder, so that many takes cost no more each than a few."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._by_name, self._shared = cache(self._name_index), cache(self._shared_index)
        self._subjects = cache(_subjects)

    def takes(self, recordings: list[Path], *, required: bool) -> list[TakeSource]:
        recordings = _without_copies(recordings)
        for named, count in Counter(self._options.at(path).labels for path in recordings).items():
            if named and count > 1 and "" in by_recording(Path(named), self._options.at(Path(named))):
                raise KinecueError(f"{named}: its labels do not name their recordings. Add a column `recording`.")
        sources = {recording: self.source(recording) for recording in recordings}
        unlabelled = [recording for recording, source in sources.items() if not source]
        idle = {BACKGROUND, *(name.casefold() for path in unlabelled for name in self._options.at(path).background)}
        roots = {path.absolute().parent.parent for path in unlabelled if path.absolute().parent.name.casefold() in idle}
        for path in unlabelled:
            if path.absolute().parent.parent in roots:  # Trimmed clips, in a folder for each class.
                sources[path] = TakeSource(path, name_of(path.absolute().parent.name), self._options)
        found = [replace(source, subject=self._subject(source)) for source in sources.values() if source]
        left = [path for path, source in sources.items() if not source]
        # Such a table may well have a label column.
        faults = {path: fault for path in left if (fault := text_fault(path))}
        if required and not found:
            if faults:
                raise KinecueError("\n".join(faults.values()))
            clips = len({path.parent for path in recordings}) > 1
            raise KinecueError(
                f"{recordings[0]}: there are no labels for it, or for any other recording. Put label,start,end rows in "
                f"{recordings[0].stem}.labels.csv, or give --labels FILE."
                + clips
                * " If each folder holds clips of one class, add a folder `background` with clips of no action."
            )
        for fault in faults.values():
            warn(f"{fault} It is left out.")
        if left := [path for path in left if path not in faults]:
            warn(f"{listed(map(str, left))}: no labels file, so left out. An empty one means that nothing happens.")
        return found

    def source(self, recording: Path) -> TakeSource | None:
        """In order: `--labels`, a benchmark's own, a file named after it, a file that lists it, and a label column."""
        options, stated = self._options, self._options.at(recording)
        if stated.labels:
            groups = by_recording(Path(stated.labels), options.at(recording, Path(stated.labels)))
            fits = len(groups) <= 1 or stated.tier or recording_key(recording, groups) in groups
            return TakeSource(recording, Path(stated.labels), options) if fits else None
        if source := benchmark_take(recording, options):
            return source
        here = recording.parent
        folders = [here, *(base / name for base in (here, here / "..") for name in _FOLDERS)]
        for index in (self._by_name, self._shared):
            for folder in folders:
                files = index(folder).get(recording_key(recording, index(folder)), [])
                files = [file for file in files if file != recording and _is_labels_file(file, options)]
                if len(files) > 1:
                    raise KinecueError(f"{recording}: both {files[0].name} and {files[1].name} label it. Keep one.")
                if files:
                    return TakeSource(recording, files[0], options)
            if index is self._by_name and has_label_column(recording, options):
                return TakeSource(recording, None, options)
        # Labels in a spreadsheet or in another encoding. Loading the take says how to mend them.
        beside = (file for file in self._by_name(here).get(recording.stem.casefold(), []) if file != recording)
        return next((TakeSource(recording, file, options) for file in beside if text_fault(file)), None)

    def _name_index(self, folder: Path) -> dict[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for file in sorted(folder.iterdir()) if folder.is_dir() else ():
            if format_of(file, LABELS) or (is_spreadsheet(file) and _ENDING.search(file.stem.casefold())):
                index.setdefault(_ENDING.sub("", file.stem.casefold()), []).append(file)
        return index

    def _shared_index(self, folder: Path) -> dict[str, list[Path]]:
        """The files that say which recording each of their labels is for, such as a Label Studio export."""
        index: dict[str, list[Path]] = {}
        for file in (file for files in self._by_name(folder).values() for file in files):
            # Detections name their recordings too, and must not be taken for labels unasked.
            if holds_labels(file, self._options) and b"detected_at" not in read_bytes(file)[:400]:
                with suppress(KinecueError):
                    for name in by_recording(file, self._options.at(file)):
                        index.setdefault(name, []).append(file)
        return index

    def _subject(self, source: TakeSource) -> str | None:
        for folder in (source.path.parent, source.path.parent / ".."):
            subjects = self._subjects(folder / "subjects.csv")
            if subject := subjects.get(recording_key(source.path, subjects)):
                return subject
        return source.subject


def _is_labels_file(file: Path, options: ReadOptions) -> bool:
    named = bool(_ENDING.search(file.stem.casefold()))
    return bool(format_of(file, LABELS)) and (named or not file.stat().st_size or holds_labels(file, options))


def _without_copies(recordings: list[Path]) -> list[Path]:
    """A take beside its conversion would be trained on twice, and might validate itself."""
    tables = {path.with_suffix("") for path in recordings if path.suffix.lower() == ".csv"}
    copies = dict.fromkeys(
        path for path in recordings if path.name and path.suffix.lower() != ".csv" and path.with_suffix("") in tables
    )
    if readable := [path for path in copies if not text_fault(path)]:
        warn(f"{listed(map(str, readable))}: left out in favour of the CSV file of the same name.")
    return [path for path in recordings if path not in copies]


def _subjects(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    _, rows, header = split_table(decode(unix_lines(read_bytes(path)), path), path, _subjects_header)
    if header is None:
        raise KinecueError(f"{path}, line 1: it needs the header recording,subject.")
    name, subject = map([squash(cell) for cell in rows[header][1]].index, ("recording", "subject"))
    whole = (cells for _, cells in rows[header + 1 :] if len(cells) > max(name, subject))
    return {stem(name_of(cells[name])): name_of(cells[subject]) for cells in whole}


def _subjects_header(rows: list[Row]) -> int | None:
    return next((i for i, (_, cells) in enumerate(rows) if {"recording", "subject"} <= set(map(squash, cells))), None)
