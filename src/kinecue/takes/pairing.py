"""Which labels belong to a recording."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from kinecue.core.errors import KinecueError, warn
from kinecue.core.events import BACKGROUND
from kinecue.io.contents import has_behaviour_columns, has_label_column, holds_labels, text_fault
from kinecue.io.labels.reading import by_recording, labels_for
from kinecue.io.labels.recording_names import folded, recording_key, stem
from kinecue.io.options import ReadOptions
from kinecue.io.registry import LABELS, format_of, is_recording
from kinecue.io.text.cells import name_of
from kinecue.io.text.files import bare_stem, listed, read_bytes
from kinecue.io.text.table_file import CONTAINERS
from kinecue.takes.benchmarks import benchmark_take
from kinecue.takes.source import TakeSource
from kinecue.takes.subjects import with_subjects

_ENDING = re.compile(r"[._ -](labels?|annotations?)(\.csv)?$")
"""Windows hides endings, so a name typed with its own often gets a second one."""
_FOLDERS = ("labels", "label", "annotations")
_SECOND_CHOICE = (*CONTAINERS, ".srt", ".vtt", ".textgrid", ".xml")
"""A workbook often lies beside its export, and a transcript beside a video that has other labels."""


class Pairing:
    """Remembers what it has seen of each folder, so that many takes cost no more each than a few."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._by_name, self._shared = cache(self._name_index), cache(self._shared_index)

    def takes(self, recordings: list[Path], *, required: bool) -> list[TakeSource]:
        recordings = self._without_copies(recordings)
        sources = dict.fromkeys(recordings) | self.sources(recordings)
        unlabelled = [recording for recording, source in sources.items() if not source]
        idle = {BACKGROUND, *(name.casefold() for path in unlabelled for name in self._options.at(path).background)}
        roots = {path.absolute().parent.parent for path in unlabelled if path.absolute().parent.name.casefold() in idle}
        for path in unlabelled:
            if path.absolute().parent.parent in roots:  # Trimmed clips, in a folder for each class.
                sources[path] = TakeSource(path, name_of(path.absolute().parent.name), self._options)
        found = with_subjects([source for source in sources.values() if source])
        left = [path for path, source in sources.items() if not source]
        # Such a table may well have a label column.
        faults = {path: fault for path in left if (fault := text_fault(path, self._options))}
        if required and not found:
            if faults:
                raise KinecueError("\n".join(faults.values()))
            clips = len({path.parent for path in recordings}) > 1
            raise KinecueError(
                f"{recordings[0]}: there are no labels for it, or for any other recording. Put label,start,end rows in "
                f"{bare_stem(recordings[0])}.labels.csv, or give --labels FILE."
                + clips
                * " If each folder holds clips of one class, add a folder `background` with clips of no action."
            )
        for fault in faults.values():
            warn(f"{fault} It is left out.")
        if left := [path for path in left if path not in faults]:
            warn(f"{listed(map(str, left))}: no labels file, so left out. An empty one means that nothing happens.")
        return found

    def sources(self, recordings: list[Path]) -> dict[Path, TakeSource]:
        """Those of `recordings` that have labels."""
        found = [source for path in recordings if (source := self.source(path, alone=len(recordings) == 1))]
        _refuse_shared_labels(found)
        return {source.path: source for source in found}

    def source(self, recording: Path, *, alone: bool = True) -> TakeSource | None:
        """In order: `--labels`, its own file, a benchmark's, one named after it, a label column, a file that lists it.

        `alone`: it is the only recording, so `--labels` is meant for it whatever name the file gives.
        """
        options, stated = self._options, self._options.at(recording)
        if stated.labels:
            groups = by_recording(file := Path(stated.labels), options.at(recording, file))
            for_any = "" in groups or not groups or (alone and len(groups) == 1)
            picked = stated.tier and (alone or any(stem(name) in groups for name in stated.tier))
            fits = for_any or picked or labels_for(recording, groups, file)
            return TakeSource(recording, file, options) if fits else None
        if source := benchmark_take(recording, options):
            return self.edited(source)
        here = recording.parent
        folders = [here, *(base / name for base in (here, here / "..") for name in _FOLDERS)]
        for index in (self._by_name, self._shared):
            for folder in folders:
                files = index(folder).get(recording_key(recording, index(folder)), [])
                files = [file for file in files if file != recording and _is_labels_file(file, options)]
                if index is self._shared:
                    files = [at for at in files if labels_for(recording, by_recording(at, options.at(at)), at)]
                if files:
                    return TakeSource(recording, _one_of(files, recording), options)
            if index is self._by_name and has_behaviour_columns(recording, options):
                return TakeSource(recording, recording, options)
            if index is self._by_name and has_label_column(recording, options):
                return TakeSource(recording, None, options)
        # Labels in a damaged workbook or in another encoding. Loading the take says how to mend them.
        beside = (file for file in self._by_name(here).get(folded(bare_stem(recording)), []) if file != recording)
        return next((TakeSource(recording, file, options) for file in beside if text_fault(file, options)), None)

    def edited(self, source: TakeSource) -> TakeSource:
        """A benchmark's take, with the labels beside it if it has been given any."""
        index = self._by_name(source.path.parent)
        own = [file for file in index.get(recording_key(source.path, index), []) if _is_own(file)]
        return TakeSource(source.path, own[0], self._options, source.subject) if own else source

    def _without_copies(self, recordings: list[Path]) -> list[Path]:
        """A take beside its conversion would be trained on twice, and might validate itself."""
        tables = {path.with_suffix("") for path in recordings if path.suffix.lower() == ".csv"}
        others = (path for path in recordings if path.name and path.suffix.lower() != ".csv")
        unlabelled = (path for path in others if not path.suffix or folded(path.name) not in self._by_name(path.parent))
        copies = dict.fromkeys(path for path in unlabelled if path.with_name(bare_stem(path)) in tables)
        if readable := [path for path in copies if not text_fault(path, self._options)]:
            warn(f"{listed(map(str, readable))}: left out in favour of the CSV file of the same name.")
        return [path for path in recordings if path not in copies]

    def _name_index(self, folder: Path) -> dict[str, list[Path]]:
        index: dict[str, list[Path]] = {}
        for file in (
            sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() and not is_recording(folder) else ()
        ):
            if format_of(file, LABELS) or (file.suffix.lower() == ".ods" and _ENDING.search(file.stem.casefold())):
                index.setdefault(labelled_name(file), []).append(file)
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


def _is_labels_file(file: Path, options: ReadOptions) -> bool:
    named = bool(_ENDING.search(bare_stem(file).casefold()))
    return bool(format_of(file, LABELS)) and (named or not file.stat().st_size or holds_labels(file, options))


def labelled_name(file: Path) -> str:
    """The name of the recording that a file of labels is named after."""
    return _ENDING.sub("", folded(bare_stem(file)))


def _is_own(file: Path) -> bool:
    return file.name.lower().endswith(".labels.csv")


def _one_of(files: list[Path], recording: Path) -> Path:
    """The studio saves its edits of any labels as `.labels.csv`. If the original has changed since, both may count."""
    files = [file for file in files if file.suffix.lower() not in _SECOND_CHOICE] or files
    first, *others = sorted(files, key=lambda file: not _is_own(file))
    for other in others:
        if not _is_own(first) or other.stat().st_mtime_ns >= first.stat().st_mtime_ns:
            raise KinecueError(f"{recording}: both {files[0].name} and {files[1].name} label it. Keep one.")
    return first


def _refuse_shared_labels(sources: list[TakeSource]) -> None:
    """One take's labels would otherwise be laid over its namesakes in other folders, or over every take."""
    claims: dict[object, TakeSource] = {}
    for source in sources:
        if isinstance(file := source.labels, Path):
            options = source.label_options
            is_shared = options.labels or labelled_name(file) != recording_key(source.path, {labelled_name(file)})
            groups = by_recording(file, options) if is_shared else {}
            names = {label.recording for label in labels_for(source.path, groups, file)}
            other = claims.setdefault((file.resolve(), options.tier, *sorted(names)), source).path
            if other.parent != source.path.parent or (options.labels and groups and other.stem != source.path.stem):
                raise KinecueError(
                    f"{file}: its labels would go to both {other} and {source.path}. Give it a column `recording`, "
                    "with each take's folder and name."
                )
