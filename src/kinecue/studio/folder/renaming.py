"""Renaming and deleting takes, with all that goes by their names, and renaming a gesture in every take."""

import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io import settings
from kinecue.io.options import NOTHING_STATED, OPTIONS, ReadOptions
from kinecue.io.registry import RECORDINGS, format_of
from kinecue.studio.folder import labels, rejections
from kinecue.studio.folder.project import Project, file_errors, stem_of
from kinecue.takes.discovery import find_takes

# No dot, so that a take cannot pass for a labels file or hide, and nothing that Windows refuses.
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w([\w ()+,-]{0,98}[\w)])?", re.IGNORECASE)


def rename_take(project: Project, take: Path, stem: str) -> Path:
    """A take's name can decide its format, labels, subject and split. It keeps them all, or else it keeps its name."""
    if not _NAME.fullmatch(stem):
        raise KinecueError(f"{stem!r} cannot name a take. Use letters, digits, spaces, - and _.")
    with project.changing, file_errors(take), ExitStack() as undo:
        moves = {path: path.with_name(stem + path.name[len(stem_of(take)) :]) for path in _files_of(project, take)}
        others = (path.name.casefold() for path in take.parent.iterdir() if path not in moves)
        if any(f"{name}.".startswith(f"{stem.casefold()}.") for name in others):
            raise KinecueError(f"{stem}: the folder has files of that name already. Choose another.")
        target, roles, source = moves[take], _roles(project, take), project.source(take)
        stays = source and isinstance(source.labels, Path) and source.labels not in moves
        segments = labels.load(project, take) if stays else None
        stated, kind = {path: NOTHING_STATED.at(path) for path in moves}, format_of(take, RECORDINGS)
        undo.callback(_put_back, toml := take.with_name(settings.NAME), toml.read_bytes() if toml.exists() else None)
        for old, new in moves.items():
            old.rename(new)
            undo.callback(new.rename, old)
            _forget_options(old)
            _state_options(new, stated[old])
        if format_of(target, RECORDINGS) != kind:
            settings.set_options(target, only=True, input_format=kind)
        if project.name(target) not in project.takes():
            raise KinecueError(f"{stem!r} cannot name a take: the commands would take it for another kind of file.")
        if segments is not None:
            undo.callback(project.labels(target).unlink, missing_ok=True)
            labels.save(project, target, segments)
        if roles - _roles(project, target):
            raise KinecueError(
                f"{take.name} keeps its name, by which the commands know its subject or its place in a benchmark. "
                "If subjects.csv lists it, first add a row there for the new name."
            )
        undo.pop_all()
    return target


def discard_take(project: Project, take: Path) -> None:
    """Move a take and its labels to the trash."""
    with project.changing, file_errors(take):
        paths, folder = _files_of(project, take), project.new_trash()
        for path in paths:
            path.rename(folder / path.name)
            _forget_options(path)


def rename_gesture(project: Project, old: str, new: str) -> str:
    """Returns the name as it was saved: that of another gesture, in any letter case, merges the two."""
    with project.changing:
        takes = [project.file(name) for name in project.takes()]
        counts = {take: labels.counts(project, take) or {} for take in takes}
        names = {name.casefold(): name for each in counts.values() for name in each}
        if not names.pop(old.casefold(), None):
            raise KinecueError(f"no label has the name {old!r}.")
        new = labels.gesture_name(new)
        new = names.get(new.casefold(), new)
        # All are read before any is written, so that a damaged file leaves no gesture half renamed.
        having = [take for take in takes if old.casefold() in map(str.casefold, counts[take])]
        found = {take: labels.load(project, take) or () for take in having}
        project.keep_copy(*map(project.labels, having))
        for take in takes:
            for store, segments in ((labels, found.get(take, ())), (rejections, rejections.load(project, take))):
                if gone := [each for each in segments if each.label.casefold() == old.casefold()]:
                    store.change(project, take, [replace(each, label=new) for each in gone], gone)
    return new


def _files_of(project: Project, take: Path) -> list[Path]:
    """The take, and the labels files that are named after it and no other."""
    takes, files = project.takes(), [take, project.labels(take)]
    if not project.shares_stem(take):
        named = re.compile(rf"{re.escape(stem_of(take))}(\.eaf|[._ -](labels?|annotations?)\.\w+)", re.IGNORECASE)
        files += [path for path in take.parent.iterdir() if named.fullmatch(path.name)]
    return [
        path for path in dict.fromkeys(files) if path == take or (path.exists() and project.name(path) not in takes)
    ]


def _roles(project: Project, take: Path) -> set[tuple[str, str | None]]:
    """The splits in which the commands find the take, each with its subject."""
    roles = set()
    for split in ("train", "test"):
        with suppress(KinecueError):
            sources = find_takes(project.folder, split, project.reading)
            roles |= {(split, source.subject) for source in sources if source.path == take}
    return roles


def _state_options(path: Path, wanted: ReadOptions) -> None:
    stated = NOTHING_STATED.at(path)
    values = {name: getattr(wanted, name) for name in OPTIONS if getattr(wanted, name) != getattr(stated, name)}
    for name, value in values.items():
        if isinstance(value, Path):
            values[name] = value.relative_to(path.parent, walk_up=True).as_posix()
        elif value in (None, ()):
            values[name] = ""
    if values:
        settings.set_options(path, only=True, **values)


def _forget_options(path: Path) -> None:
    """Or the next file of that name would be read with them."""
    if path.name in settings.load(path.parent).get("files", {}):
        with settings.edit(path.parent) as document:
            del document["files"][path.name]


def _put_back(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        path.write_bytes(content)
