"""What a column of times counts: seconds, milliseconds, microseconds, ticks, nanoseconds or frames."""

import math
import re
from typing import NamedTuple

import numpy as np

from kinecue.core.arrays import median
from kinecue.io.options import TIME_UNITS, ReadOptions
from kinecue.io.text.cells import words

USUAL_RATES = (4.5, 130.0)
"""Frames a second. A unit is inferred only if it is the one that puts the rate in this range."""
_CAPTURE_RATE = 245.0
"""Motion capture commonly runs up to this rate, so a unit that gives it is a rival: ticks at 200 are µs at 20."""
SHORTEST_STEP = 1 / 1500
"""Seconds. A clock with shorter steps is more likely to count minutes, or days as a spreadsheet does."""
_UNIT_WORDS = {
    "s": "s|ss|secs?|seconds?",
    "ms": "ms|msecs?|millis?|millisecs?|milliseconds?",
    "us": "us|μs|usecs?|micros?|microsecs?|microseconds?",
    "ticks": "ticks?",
    "ns": "ns|nsecs?|nanos?|nanoseconds?",
    "frames": "frames?",
}
_UNIT = re.compile("|".join(f"(?P<{unit}>{spellings})" for unit, spellings in _UNIT_WORDS.items()))
_GLUED = re.compile(f"(timestamp|time|start|begin|end|stop|duration)({'|'.join(_UNIT_WORDS.values())})")
_TIME = re.compile(r"t|ts|elapsed|clock|(unix|utc|device|system|relative|rel|elapsed|video|frame|date)?time(stamp)?s?")
_FRAME = re.compile(r"(video)?frame(s|id|idx|index|no|nr|num|number|count|counter)?|image(id|name)?|imgid|sample(no)?")


def split_unit(name: str) -> tuple[str, str | None]:
    """`Start time (ms)` as `starttime` and `ms`."""
    parts = words(re.sub(r"(?i)100\s*ns", "ticks", name))
    if parts and (glued := _GLUED.fullmatch(parts[-1])) and glued[2] != "s":
        parts = (*parts[:-1], *glued.groups())
    units = [match.lastgroup for part in parts if (match := _UNIT.fullmatch(part))]
    rest = "".join(part for part in parts if not _UNIT.fullmatch(part) and part not in ("hh", "mm", "in"))
    return rest, next((unit for unit in units if unit != "frames"), units[0] if units else None)


def is_time(name: str) -> bool:
    rest, unit = split_unit(name)
    return bool(_TIME.fullmatch(rest)) or (not rest and unit not in (None, "frames"))


def is_frame(name: str) -> bool:
    return bool(_FRAME.fullmatch("".join(words(name))))


class Pace(NamedTuple):
    rate: float | None = None
    """How far the clock goes in a second. None if it counts frames, and NaN if its unit is in doubt."""
    note: str = ""
    """What was made of the clock or, in doubt, why."""
    choices: tuple[str, ...] = ()
    """In doubt: the units that it may have."""


def pace(name: str, clock: np.ndarray, options: ReadOptions) -> Pace:
    """The unit of a time column, from the user, its name or its steps."""
    steps, stated = np.diff(clock), split_unit(name)[1]
    step = float(median(steps[steps > 0])) if (steps > 0).any() else 0.0
    # Such numbers jump at every minute, and 64-bit floats cannot hold their last digit.
    if len(clock) > 1 and 1.9e16 < clock[0] < 2.2e16 and step < 1000:
        return Pace(math.nan, f"{name!r} holds dates as YYYYMMDDHHMMSSfff, and not like 2024-01-05 12:30:59.967.")
    unit = options.time_unit or (stated != "frames" and stated)
    units = [unit] if unit else _fitting_units(name, clock, step, options.fps)
    if len(units) == 1:
        return Pace(TIME_UNITS[units[0]], f"time is {name!r}, in {units[0]}")
    doubt = f"{name!r} goes up in steps of {step:g}, in an unknown unit." + " Frames need --fps." * (not units)
    return Pace(math.nan, doubt, tuple(units or sorted(TIME_UNITS, key=lambda unit: unit != "frames")))


def _fitting_units(name: str, clock: np.ndarray, step: float, fps: float | None) -> list[str]:
    if 0 < step < 1 / 60 and {"min", "mins", "minutes"} & set(words(name)):
        return ["min"]
    if 0 < step < SHORTEST_STEP:
        return ["s", "min", "days"]
    whole = bool((clock % 1 == 0).all())  # A count of frames may have gone through a table of floats: 0.0, 1.0, 2.0.
    if step < 1 / USUAL_RATES[0] or (step <= 2 and not whole):
        return ["s"]
    scales = {unit: scale for unit, scale in TIME_UNITS.items() if scale}
    fitting = [unit for unit, scale in scales.items() if USUAL_RATES[0] <= scale / step <= USUAL_RATES[1]]
    fitting += [unit for unit, scale in scales.items() if fitting and USUAL_RATES[1] < scale / step <= _CAPTURE_RATE]
    if len(fitting) != 1 and fps:
        fitting = [unit for unit, scale in scales.items() if abs(math.log10(scale / step / fps)) < 0.3]
        fitting = fitting or (["frames"] if whole and step < 8 else [])
    if len(fitting) != 1:  # A clock that counts from 1970 shows its unit by its size.
        fitting = [unit for unit, scale in scales.items() if 1e9 < clock[0] / scale < 4e9] or fitting
    return fitting
