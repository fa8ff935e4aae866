"""Changing `kinecue.toml`, with the user's comments and order kept."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kinecue.core.files import replacing
from kinecue.io.kinecue_toml import NAME, load
from kinecue.io.options import NOTHING_STATED, OPTIONS, ReadOptions
from kinecue.io.text.files import read_text

__all__ = ["NAME", "edit", "load", "mark_own", "rename", "set_options"]

_OF_OTHER_FORMATS = (
    "input_format",
    "layout",
    "columns",
    "time_unit",
    "up",
    "mirror",
    "labels",
    "label_unit",
    "label_offset",
)


@contextmanager
def edit(folder: Path) -> Iterator[Any]:
    """Yield the folder's file as a tomlkit document, and save it if the block ends without an error."""
    import tomlkit

    load(folder)  # For its message if the file is damaged.
    document = tomlkit.parse(read_text(folder / NAME) if (folder / NAME).exists() else "")
    yield document
    with replacing(folder / NAME) as scratch:
        scratch.write_bytes(tomlkit.dumps(document).encode())


def set_options(path: Path, *, only: bool = False, **options: Any) -> None:
    """State reading options for a folder of takes, or `only` for the one recording or file. None removes an option."""
    for name, value in options.items():
        if isinstance(value, str) and name in OPTIONS and OPTIONS[name]["takes"] in ("AMOUNT", "NUMBER", "COUNT"):
            with suppress(ValueError):  # A question's choices are text.
                options[name] = int(value) if value.isdecimal() else float(value)
    ReadOptions.of(**options)
    with edit(path.parent if only else path) as document:
        if only and path.name not in document.get("files", {}):
            import tomlkit

            document.setdefault("files", tomlkit.table(is_super_table=True))[path.name] = {}
        table = document["files"][path.name] if only else document
        for name, value in options.items():
            key = name if name in table else name.replace("_", "-")
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value


def rename(old: Path, new: Path) -> None:
    """Let the options that are stated for one file follow it to a new name in its folder."""
    if old.name in load(old.parent).get("files", {}):
        with edit(old.parent) as document:
            document["files"][new.name] = document["files"].pop(old.name).unwrap()


def mark_own(path: Path, up: str | None = None, time_unit: str | None = None) -> None:
    """Keep what a file in Kinecue's format cannot say, and take back what its folder states about other formats."""
    stated, wanted = NOTHING_STATED.at(path), dict.fromkeys(_OF_OTHER_FORMATS, "")
    wanted |= {"up": up or "", "time_unit": time_unit or "", "label_origin": "first-frame" * bool(stated.label_origin)}
    if changes := {name: value for name, value in wanted.items() if (getattr(stated, name) or "") != value}:
        set_options(path, only=True, **changes)
