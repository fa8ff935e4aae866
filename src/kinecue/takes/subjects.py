"""`subjects.csv`: who performed each take."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.labels.recording_names import own_names, recording_key, stem
from kinecue.io.text.cells import name_of, usual_spellings
from kinecue.io.text.files import decode, read_bytes
from kinecue.io.text.rows import Row, split_table, unix_lines
from kinecue.takes.source import TakeSource

_LEVELS = 3
"""How many folders above a take its list may be: `train/wave/1.csv` is listed beside `train`."""


def with_subjects(sources: list[TakeSource]) -> list[TakeSource]:
    """Each take with its subject, from the nearest file that lists it."""
    read, claims = cache(_read), dict[tuple[Path, str], Path]()

    def subject_of(source: TakeSource) -> str | None:
        path = source.path
        for file in (folder / "subjects.csv" for folder in (path.parent.resolve() / path.name).parents[:_LEVELS]):
            namesakes = read(file).get(recording_key(path, read(file)), {})
            for name in own_names(path, namesakes, file):
                if (other := claims.setdefault((file, name), path)).parent != path.parent:
                    raise KinecueError(f"{file}: {name!r} fits both {other} and {path}. List each with its folder.")
                if namesakes[name]:
                    return namesakes[name]
        return source.subject

    return [replace(source, subject=subject_of(source)) for source in sources]


def _read(path: Path) -> dict[str, dict[str, str]]:
    """Subjects by the stem, and then the whole name, of their recordings."""
    if not path.is_file():
        return {}
    _, rows, header = split_table(decode(unix_lines(read_bytes(path)), path), path, _find_header)
    if header is None:
        raise KinecueError(f"{path}, line 1: it needs the header recording,subject.")
    columns = [[squash(cell) for cell in rows[header][1]].index(name) for name in ("recording", "subject")]
    whole = {line: [name_of(row[i]) for i in columns] for line, row in rows[header + 1 :] if len(row) > max(columns)}
    usual, subjects = usual_spellings(subject for _, subject in whole.values()), dict[str, dict[str, str]]()
    for line, (name, subject) in whole.items():
        if subjects.setdefault(stem(name), {}).setdefault(name, usual[subject]) != usual[subject]:
            raise KinecueError(f"{path}, line {line}: {name!r} has two subjects. List each take with its folder.")
    return subjects


def _find_header(rows: list[Row]) -> int | None:
    return next((i for i, (_, cells) in enumerate(rows) if {"recording", "subject"} <= set(map(squash, cells))), None)
