"""JSON files, for poses and for labels."""

import gc
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import read_text

MAX_DEPTH = 32
_SPACE = re.compile(r"\s*")


def too_deep(path: Path) -> KinecueError:
    return KinecueError(f"{path}: its JSON is nested more than {MAX_DEPTH} deep, which no recording or labels are.")


def load_json(path: Path) -> Any:
    """The file's value, or the list of its values if it has one on each line."""
    text, decoder, values, end = read_text(path), json.JSONDecoder(), [], 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise KinecueError(
            f"{path}, line {error.lineno}, column {error.colno}: this is not JSON ({error.msg}). "
            "The file is cut short or damaged."
        ) from None
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        raise KinecueError(f"{path}: this is not JSON: {error}.") from None
    if not values:
        raise KinecueError(f"{path}: it is empty.")
    return values[0] if len(values) == 1 else values


@contextmanager
def without_collection() -> Iterator[None]:
    """A parsed file has no cycles, and searching its millions of objects for them would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
