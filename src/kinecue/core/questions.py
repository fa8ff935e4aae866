"""What Kinecue asks when a file can be read in two ways."""

import json
from collections.abc import Iterable
from pathlib import Path

from kinecue.core.errors import KinecueError


class Question(KinecueError):
    """An error that one reading option answers. Make it with `ask`."""

    path: Path | None
    """The file to state the option for."""
    problem: str
    option: str
    """Its name in Python, such as `time_unit`."""
    choices: tuple[str, ...]
    """Empty where the answer is a number or free text."""


def ask(
    path: Path | None, problem: str, option: str, choices: Iterable[str] = (), example: str | float | None = None
) -> Question:
    """`problem` is a sentence that follows the file's name. Without `choices`, an `example` shows what to give."""
    choices, key = tuple(choices), option.replace("_", "-")
    value = choices[0] if example is None else example
    offer = " or ".join(filter(None, [", ".join(choices[:-1][:60]), *choices[-1:]])) or value
    advice = f"Give --{key} {offer}, or add a line like {key} = {json.dumps(value, ensure_ascii=False)} to kinecue.toml"
    question = Question(f"{f'{path}: ' if path else ''}{problem} {advice}.")
    question.path, question.problem, question.option, question.choices = path, problem, option, choices
    return question
