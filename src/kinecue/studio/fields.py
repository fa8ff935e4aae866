"""The fields of a request from the page."""

from typing import Any

from kinecue.core.errors import KinecueError

type Fields = dict[str, Any]

_TITLES = {"repeats": "Times each", "seconds": "Gesture, s", "rest": "Rest, s", "countdown": "Countdown, s"}
_TITLES |= {"camera": "Camera number", "lookahead": "Look-ahead, s", "gap": "Pause that ends a set, s"}


class UnfitError(KinecueError):
    """A request that can never succeed, unlike one that meets a locked or damaged file."""


def number(fields: Fields, name: str, low: float, high: float) -> float:
    value = fields.get(name)
    if not isinstance(value, int | float) or not low <= value <= high:
        raise KinecueError(f"“{_TITLES.get(name, name.capitalize())}” must be a number from {low:g} to {high:g}.")
    return value


def plain_values(values: object) -> Fields:
    """A form's values, checked so that they can be kept in a TOML table. None stands for an empty field."""
    if isinstance(values, dict) and len(values) < 50 and all(map(_is_plain, [*values, *values.values()])):
        return values
    raise UnfitError("a form's values are numbers and short lines of text.")


def _is_plain(value: object) -> bool:
    if isinstance(value, str):
        return len(value) < 10_000 and value.isprintable()
    return value is None or (isinstance(value, int | float) and abs(value) < 1e15)
