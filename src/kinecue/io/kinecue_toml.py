"""What `kinecue.toml` states for the files in its folder and below."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import read_text

NAME = "kinecue.toml"
type Table = dict[str, Any]


def load(folder: Path) -> Table:
    """The content of a folder's file, which is shared and must not be changed. Empty if there is none."""
    return _parse(read_text(folder / NAME), folder / NAME) if (folder / NAME).is_file() else {}


@lru_cache(maxsize=16)  # Every take of a folder asks for it.
def _parse(text: str, file: Path) -> Table:
    import tomllib

    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise KinecueError(f"{file}: this is not TOML: {error}.") from None
    tables = content.get("files", {})
    if not (isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values())):
        raise KinecueError(f'{file}: put the options of one file below a line like [files."take1.csv"].')
    return content


def tables_for(path: Path) -> Iterator[tuple[bool, Path, Table]]:
    """Each table that applies, from the outermost folder inwards: whether it names the file, its folder, its keys."""
    place = Path(os.path.normpath(path.absolute()))
    for folder in [*reversed(place.parents), place]:
        if content := load(folder):
            yield False, folder, {key: value for key, value in content.items() if key not in ("files", "studio")}
            name, tables = place.relative_to(folder).as_posix(), content.get("files", {})
            patterns = [key for key in tables if "*" in key and fnmatchcase(name, key)]
            yield from ((True, folder, tables[key]) for key in [*patterns, name] if key in tables)
