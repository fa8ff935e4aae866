"""What a user can tell the readers."""

import math
from dataclasses import dataclass, fields
from typing import Any, Self

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.layout import Layout

TIME_UNITS = {"s": 1.0, "ms": 1e3, "us": 1e6, "ticks": 1e7, "ns": 1e9, "min": 1 / 60, "days": 1 / 86400, "frames": None}
"""How many of each make a second."""


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of every reader, checked once by `of`. Each is needed only where a file cannot tell."""

    fps: float | None = None
    """Frames a second, for recordings and labels that count frames. A file's own time or rate comes first."""
    layout: StrPath | Layout | None = None
    """What unnamed joints are: a layout, its name, or a TOML file."""
    columns: str | None = None
    """What a table's columns mean, as in `time=Stamp,body=2,joints=5-79`."""
    time_unit: str | None = None
    """The unit of a recording's time column: one of `TIME_UNITS`."""
    up: str | None = None
    """The axis that points up, such as `+y` or `-y`."""
    min_confidence: float | None = None
    """Joints with a lower confidence, visibility or tracking state are missing."""
    mirror: bool = False
    """Whether a video shows its performer as in a mirror."""
    pose_model: StrPath | None = None
    """The MediaPipe model that finds poses in a video."""
    labels: StrPath | None = None
    """The file of labels, where it is not named after its recording."""
    tier: tuple[str, ...] = ()
    """Which ELAN tiers, BORIS subjects, or recordings of a shared file hold the labels."""
    background: tuple[str, ...] = ()
    """Labels that mean that nothing is happening."""
    actor: str | None = None
    """The body that performs the labels that name none."""
    label_unit: str | None = None
    """The unit of a label table's starts and ends: one of `TIME_UNITS`."""
    point_duration: float = 0.5
    """The seconds that a label with no duration covers in training, centred on its instant."""

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Checked options. None means not given."""
        if unknown := sorted(set(given) - set(OPTION_NAMES)):
            raise TypeError(f"unknown reading option {unknown[0]!r}. The options are {', '.join(OPTION_NAMES)}.")
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            flag = "--" + name.replace("_", "-")
            if name in ("fps", "point_duration") and not 1e-6 < value < math.inf:
                raise KinecueError(f"{flag} must be a number above 0, not {value}.")
            if name in ("time_unit", "label_unit") and value not in TIME_UNITS:
                raise KinecueError(f"{flag} is one of {', '.join(TIME_UNITS)}, not {value!r}.")
            if name in ("tier", "background"):
                given[name] = (value,) if isinstance(value, str) else tuple(value)
        if "up" in given:
            given["up"] = given["up"].lower().rjust(2, "+")
        if "actor" in given:
            given["actor"] = str(given["actor"])
        return cls(**given)

    @property
    def files(self) -> tuple[StrPath, ...]:
        """The options that may name a file, whose content a result then depends on."""
        return tuple(name for name in (self.layout, self.pose_model) if name and not isinstance(name, Layout))


OPTION_NAMES = tuple(field.name for field in fields(ReadOptions))
NOTHING_STATED = ReadOptions()
