"""The fields of `ReadOptions` as options of a command, which gets them as keyword arguments."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from kinecue.io.options import OPTION_NAMES, OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])
_FIRST_OF_LABELS = OPTION_NAMES.index("labels")


def _with[Command: Callable[..., Any]](names: tuple[str, ...], command: Command) -> Command:
    for name in reversed(names):
        flag, takes = name.replace("_", "-"), OPTIONS[name]["takes"]
        spelling = f"--{flag}/--no-{flag}" if takes == "FLAG" else f"--{flag}"
        kind = {"AMOUNT": float, "NUMBER": float, "COUNT": int, "FLAG": bool}.get(takes, str)
        shown = {"metavar": {"NAMES": "NAME", "TIMES": "UNIT"}.get(takes, takes), "help": OPTIONS[name]["help"]}
        command = click.option(spelling, type=kind, default=None, multiple=takes == "NAMES", **shown)(command)
    return command


def reading_options[Command: Callable[..., Any]](command: Command) -> Command:
    return _with(OPTION_NAMES[:_FIRST_OF_LABELS], command)


def label_options[Command: Callable[..., Any]](command: Command) -> Command:
    return _with(OPTION_NAMES[_FIRST_OF_LABELS:], command)
