"""What a user can tell the readers: on the command line, as keyword arguments, or in `kinecue.toml`."""
# ruff: noqa: RUF009

import math
import os
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.layout import Layout
from kinecue.io.kinecue_toml import NAME, Table, tables_for
from kinecue.io.registry import LABELS, RECORDINGS

TIME_UNITS = {"s": 1.0, "ms": 1e3, "us": 1e6, "ticks": 1e7, "ns": 1e9, "min": 1 / 60, "days": 1 / 86400, "frames": None}
"""How many of each make a second."""
CHOICES = {
    "UNIT": tuple(TIME_UNITS),
    "TIMES": (*TIME_UNITS, "min.sec"),
    "ZERO": ("first-frame", "clock"),
    "FORMAT": (*RECORDINGS, *LABELS),
}


def _option(takes: str, meaning: str) -> Any:
    """`takes` is the word for the value in `--help`, and decides how it is checked."""
    return field(default=() if takes == "NAMES" else None, metadata={"takes": takes, "help": meaning})


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of every reader, checked once by `of`. Each is needed only where a file cannot tell."""

    input_format: str | None = _option("FORMAT", "What a file is, where its name misleads: table, json, trc, ...")
    fps: float | None = _option("AMOUNT", "Frames a second, where a file gives no time.")
    layout: StrPath | Layout | None = _option(
        "NAME", "What unnamed joints are: kinect-v2, coco-17, ... or a .toml file. In video: mediapipe-hand."
    )
    columns: str | None = _option("MAP", "What a table's columns mean, as in time=Stamp,body=2,joints=5-79.")
    sheet: str | None = _option("SHEET", "The sheet of a workbook that has several.")
    time_unit: str | None = _option("UNIT", "The unit of the time column: s, ms, us, ticks, ns, min, days or frames.")
    up: str | None = _option("AXIS", "The axis that points up: +y, -y, +z, ...")
    min_confidence: float | None = _option("NUMBER", "Treat joints with a lower confidence or state as missing.")
    mirror: bool = _option("FLAG", "The camera shows its performer as in a mirror.")
    pose_model: StrPath | None = _option("FILE", "The MediaPipe model that finds poses in a video.")
    hand_model: StrPath | None = _option("FILE", "The MediaPipe model that finds hands in a video.")
    people: int | None = _option("COUNT", "How many people to follow in a video or webcam. Default: 1.")
    # From here on, they concern labels.
    labels: StrPath | None = _option("FILE", "The file of labels, where it is not named after its recording.")
    tier: tuple[str, ...] = _option("NAMES", "The ELAN tier, BORIS subject or task. Repeatable.")
    background: tuple[str, ...] = _option("NAMES", "A label that means idle. Repeatable.")
    actor: str | None = _option("BODY", "Who performs labels that name nobody. Default: who moves most.")
    label_unit: str | None = _option("TIMES", "The unit of label times: as for --time-unit, or min.sec.")
    label_fps: float | None = _option("AMOUNT", "Frames a second of a labelling tool that counts frames of its own.")
    label_origin: str | None = _option("ZERO", "Where label times start: first-frame, or the recording's clock.")
    label_offset: float | None = _option("NUMBER", "Seconds to add to label times, in place of the tool's offset.")
    point_duration: float | None = _option("AMOUNT", "Seconds that a label at one instant covers. Default: 0.5.")
    model_layout: Layout | None = None
    """The joints of the model at hand, which choose a video's tracker."""
    given: ReadOptions | None = field(default=None, repr=False, compare=False)
    """After `at`: the options as they were before."""

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Checked options. None means not given."""
        if unknown := sorted(set(given) - set(OPTIONS)):
            raise TypeError(f"unknown reading option {unknown[0]!r}. The options are {', '.join(OPTIONS)}.")
        return cls(**{name: _checked(name, value) for name, value in given.items() if value not in (None, "")})

    def at(self, *paths: Path) -> ReadOptions:
        """These options, and for the others what `kinecue.toml` states: for the files, or else for their folders."""
        given, stated = self.given or self, dict[str, Any]()
        for _, folder, table in sorted((each for path in paths for each in tables_for(path)), key=lambda each: each[0]):
            stated |= _from_table(table, folder)
        unset = {name: value for name, value in stated.items() if getattr(given, name) in (None, ())}
        return replace(given, **unset, given=given) if unset else given

    @property
    def files(self) -> tuple[StrPath, ...]:
        """What may name a file, whose content a result then depends on."""
        models = (getattr(self, name) or os.getenv(f"KINECUE_{name.upper()}") for name in ("pose_model", "hand_model"))
        return tuple(name for name in (self.layout, *models) if name and not isinstance(name, Layout))


OPTIONS = {each.name: each.metadata for each in fields(ReadOptions) if each.metadata}
OPTION_NAMES = tuple(OPTIONS)
NOTHING_STATED = ReadOptions()


def _checked(name: str, value: Any) -> Any:
    takes = OPTIONS[name]["takes"]
    match takes, value:
        case "AMOUNT" | "NUMBER", Real() if value is not True and math.isfinite(value):
            if takes == "NUMBER" or float(value) > 1e-6:
                return value
        case _, str() if value.lower() in CHOICES.get(takes, ()):
            return value.lower()
        case "COUNT", Integral() if value is not True and int(value) > 0:
            return int(value)
        case "AXIS", str():
            return value.lower().rjust(2, "+")
        case "NAMES", _:
            return tuple(map(str, value if isinstance(value, list | tuple | set) else [value]))
        case "BODY" | "SHEET", _:
            return str(value)
        case ("FLAG", bool() | 0 | 1) | ("MAP", str()) | ("NAME", Layout()) | ("NAME" | "FILE", str() | os.PathLike()):
            return value
    wanted = {"AMOUNT": "a number above 0", "NUMBER": "a number", "FLAG": "true or false"}
    wanted["COUNT"] = "a whole number above 0"
    wanted |= {kind: f"one of {', '.join(choices)}" for kind, choices in CHOICES.items()}
    raise KinecueError(f"--{name.replace('_', '-')} must be {wanted.get(takes, 'text')}, not {value!r}.")


def _from_table(table: Table, folder: Path) -> dict[str, Any]:
    """Files are named from the table's folder. An empty text takes back what a wider table has stated."""
    values = {key.replace("-", "_"): value for key, value in table.items()}
    try:
        if unknown := [key for key in table if key.replace("-", "_") not in OPTIONS]:
            raise KinecueError(f"{unknown[0]!r} is no option. They are {', '.join(OPTIONS).replace('_', '-')}.")
        options = ReadOptions.of(**values)
    except KinecueError as error:
        raise KinecueError(f"{folder / NAME}: {str(error).removeprefix('--')}") from None
    stated = {name: getattr(options, name) for name in values}
    for name, value in stated.items():
        if value and (OPTIONS[name]["takes"] == "FILE" or (name == "layout" and value.lower().endswith(".toml"))):
            stated[name] = folder / value
    return stated
