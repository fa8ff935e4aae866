"""A task's result on disk, valid only while everything that went into it is unchanged."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kinecue.core.files import StrPath, replacing


def digest(paths: Iterable[StrPath]) -> str:
    """A fingerprint of the content of files and folders. Sizes and dates would miss a file restored from a backup."""
    total = hashlib.sha256()
    for path in map(Path, paths):
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                with file.open("rb") as content:
                    total.update(os.fsencode(file.relative_to(path)) + hashlib.file_digest(content, "sha256").digest())
        total.update(b"\0")
    return total.hexdigest()


@cache
def program() -> str:
    """A fingerprint of Kinecue's code. A version number would miss the changes between two installs from git."""
    return digest(sorted(Path(__file__).parents[1].rglob("*.py")))


class Receipt:
    def __init__(self, folder: StrPath, call: str, inputs: Sequence[StrPath], outputs: Sequence[StrPath]) -> None:
        key = hashlib.sha256(json.dumps([program(), call, digest(inputs)]).encode()).hexdigest()
        self._path, self._outputs = Path(folder, f"{key[:32]}.result"), outputs

    def load(self) -> Any:
        """What was saved, or None if nothing was, it is damaged, or an output has changed since."""
        try:
            kept = json.loads(self._path.read_bytes())
            return kept["result"] if kept["outputs"] == digest(self._outputs) else None
        except OSError, ValueError, KeyError, TypeError:
            return None

    def save(self, result: Any) -> None:
        with replacing(self._path) as scratch:
            scratch.write_text(json.dumps({"result": result, "outputs": digest(self._outputs)}))
