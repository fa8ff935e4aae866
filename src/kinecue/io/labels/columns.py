"""Which columns of a table of labels hold the names and the times, and in what unit."""

import re
from pathlib import Path
from typing import NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.questions import Question, ask
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.clock import split_unit
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import is_clock, is_number, plain_number
from kinecue.io.text.files import listed
from kinecue.io.text.rows import COMMAS_TWICE, SAMPLE_LINES, Row, column_map, find_column, used_width

# Names without their case, separators and unit. Where a role has several patterns, an earlier one is preferred.
_NAMES = {
    "start": ("(t|time)?(start|begin|onset|from)(time|timestamp|idx|index|no|number)?|first|t0", "t|time|timestamp|"),
    "end": ("(t|time)?(end|stop|offset|to|finish|until)(time|timestamp|idx|index|no|number)?|last|t1",),
    "duration": ("duration|dur|length",),
    "label": (
        "labels?(name)?",
        "(class|action|activity|gesture|behaviou?r|exercise|movement|event)(name|label|class)?",
        "annotation|category|name|value|text|tag|(class|action|label|gesture)id",
        "(event|action|trial)?type",
    ),
    "body": ("body(id)?|trackid",),
    "partner": ("partner(id)?",),
    "tier": ("tier(name)?|subject",),
    "recording": ("observationid", "(recording|take|video|file|clip)(id|name|path)?"),
    "shift": ("shift",),
    "kind": ("status|behaviou?rtype",),
}
_SHORTEST_MS = 100
"""No file's longest action is shorter."""


class Columns(NamedTuple):
    roles: dict[str, int]
    """By the keys of `_NAMES`, and `status` where rows say START or STOP."""
    width: int
    least: int
    """The fewest cells that a whole row has."""
    unit: str | None = None
    """None for seconds that nothing states."""
    duration_unit: str | None = None
    tiers: tuple[tuple[str, int], ...] = ()
    """Where each tier is a column: its name and place."""
    may_be_nameless: bool = False


def _matches(names: list[str]) -> dict[str, list[int]]:
    split = [split_unit(name) if name.strip() and not is_number(name) else ("?", None) for name in names]
    keys = [rest if rest or unit else "?" for rest, unit in split]
    if not any("onset" in key for key in keys):  # BORIS's `Time offset` is that of the whole observation.
        keys = ["shift" if key == "timeoffset" else "?" if key == "shift" else key for key in keys]
    return {
        role: [i for pattern in patterns for i, key in enumerate(keys) if re.fullmatch(pattern, key)]
        for role, patterns in _NAMES.items()
    }


def names_a_role(name: str, roles: tuple[str, ...]) -> bool:
    found = _matches([name])
    return any(found[role] for role in roles)


def find_header(rows: list[Row]) -> int | None:
    """Which row names a start, and an end or a label."""
    for i, (_, cells) in enumerate(rows[:SAMPLE_LINES]):
        if not any(is_number(cell) or is_clock(cell) for cell in cells):
            found = _matches(cells)
            if found["start"] and (found["end"] or found["duration"] or found["label"]):
                return i
    return None


def find_columns(rows: list[Row], separator: str, path: Path, options: ReadOptions) -> tuple[Columns, list[Row]]:
    """The columns, and the rows below the header."""
    chosen, header = column_map(options.columns), find_header(rows)
    first = next((i for i, (_, cells) in enumerate(rows) if any(map(_is_time, cells[:50]))), len(rows))
    if header is None and "start" in chosen and not chosen["start"].isdecimal():
        wanted = squash(chosen["start"])
        header = next((i for i, (_, cells) in enumerate(rows) if wanted in map(squash, cells)), None)
    if header is None:
        if "start" not in chosen and any(used_width(cells) > 2 for _, cells in rows[:first]):
            raise _unknown(path, rows[first - 1])
        if "start" not in chosen:
            return _headerless(rows[first:] or rows, separator, path, options), rows[first:]
        rows = rows[first:] or rows
        names = [""] * max(len(cells) for _, cells in rows)
    else:
        names, rows = [cell.strip() for cell in rows[header][1]], rows[header + 1 :]
    found = _matches(names)
    for role in ("start", "end", "duration", "label", "body"):
        # Without `start`, the map may be meant for the recording, so only a column's name counts.
        if role in chosen and ("start" in chosen or role == "end" or squash(chosen[role]) in map(squash, names)):
            found[role] = [column for column in [find_column(chosen[role], names, path)] if column is not None]
    if not found["start"]:
        raise _unknown(path, (1, names))
    if rows and _is_units(rows[0][1], found["start"][0]):
        names = [f"{name} {unit}" for name, unit in zip(names, rows[0][1] + [""] * len(names), strict=False)]
        rows = rows[1:]
    return _named(names, found, rows, path, options), rows


def _is_time(cell: str) -> bool:
    return is_number(cell) or is_clock(cell)


def _is_units(cells: list[str], start: int) -> bool:
    return start < len(cells) and not split_unit(cells[start])[0] and bool(cells[start].strip(" ?"))


def _unknown(path: Path, row: Row) -> Question:
    problem = f"no columns of labels were recognised in line {row[0]}, among {listed(map(repr, row[1]))}."
    return ask(path, problem, "columns", example="label=NAME,start=NAME,end=NAME")


def _named(names: list[str], found: dict[str, list[int]], rows: list[Row], path: Path, options: ReadOptions) -> Columns:
    units = [split_unit(name)[1] for name in names]
    pairs = [(start, end) for start in found["start"] for end in found["end"] if units[start] == units[end]]
    roles = {role: columns[0] for role, columns in found.items() if columns}
    if pairs:  # Seconds are preferred to frames, since they need no rate.
        roles["start"], roles["end"] = min(pairs, key=lambda pair: units[pair[0]] == "frames")
    start, end = (units[roles.get(role, roles["start"])] for role in ("start", "end"))
    if start and end and start != end:
        raise KinecueError(f"{path}: its starts are in {start} and its ends in {end}. Give both in one unit.")
    unit = start or end
    for column in found["kind"] if "end" not in roles else ():
        if any(column < len(cells) and cells[column].strip().lower() == "start" for _, cells in rows):
            roles["status"] = column
    instants = re.fullmatch(_NAMES["start"][1], split_unit(names[roles["start"]])[0])
    if not (instants or {"end", "duration"} & set(roles) or "end" in column_map(options.columns)):
        raise ask(path, "it has starts but no end column. Add one, unless they are instants.", "columns", ["end=none"])
    times = {column for role in ("start", "end", "duration") for column in found[role]}
    others = [i for i, name in enumerate(names) if name and i not in times and i not in roles.values()]
    tiers: tuple[tuple[str, int], ...] = ()
    if squash(names[roles["start"]]).startswith("begintime") and (options.tier or "label" not in roles):
        # ELAN can export a column for each tier, and nothing tells those from its columns of file names and notes.
        tiers = tuple((name, i) for i, name in enumerate(names) if name and i not in times)
        if len(tiers) != 1 and not options.tier:
            raise ask(path, "it has a column for each tier.", "tier", [name for name, _ in tiers], "NAME")
    elif "label" not in roles:
        if len(others) != 1:
            raise _unknown(path, (rows[0][0] - 1 if rows else 1, names))
        roles["label"] = others[0]
    duration_unit = units[roles.get("duration", roles["start"])] or unit
    if "end" not in roles and (duration_unit == "frames") != (unit == "frames"):
        raise KinecueError(f"{path}: only one of its starts and durations is in frames. Use one unit.")
    least = 1 + max(
        roles[role] for role in ("start", "end", "label") if role in roles and not (tiers and role == "label")
    )
    return Columns(roles, used_width(names), least, unit, duration_unit, tiers)


def _headerless(rows: list[Row], separator: str, path: Path, options: ReadOptions) -> Columns:
    # The fullest row shows the columns, so that a bad cell in another is reported with its line.
    line, cells = max(rows[:SAMPLE_LINES], key=lambda row: (min(sum(map(_is_time, row[1][:3])), 2), used_width(row[1])))
    width = used_width(cells)
    timed = [i for i, cell in enumerate(cells) if _is_time(cell)]
    is_audacity = separator == "\t" and (timed[:1] == [0] or timed == [1]) and 2 <= width <= 3
    if is_audacity or (timed == [0, 1] and width <= 3):
        return Columns({"start": 0, "end": 1, "label": 2}, 3, 2, may_be_nameless=is_audacity)
    if timed == [1, 2] and width == 3:
        return Columns({"label": 0, "start": 1, "end": 2}, 3, 3)
    if len(timed) > 1 and timed[0] in (1, 2) and width > 3 and (separator == "\t" or timed[0] == 2):
        # ELAN: tier, participant, then begin, end and duration, each in up to three notations, then the annotation.
        rest = next(
            (i for i in range(timed[0], width) if not all(_is_time((row + [""] * width)[i]) for _, row in rows)), None
        )
        label = rest or max(len(row) for _, row in rows) - 1
        notations = [(":" in cell, "." in cell or "," in cell) for cell in cells[timed[0] : label]]
        if len(notations) > 1:
            end = timed[0] + (notations.index(notations[0], 1) if notations[0] in notations[1:] else 1)
            roles = {"tier": 0, "start": timed[0], "end": end, "label": label}
            unit = options.label_unit or _elan_unit(rows, timed[0], end, any(notations[0]), path)
            return Columns(roles, max(width, label + 1), end + 1, unit, may_be_nameless=True)
    hint = f" {COMMAS_TWICE}" if separator == "," and len(timed) == 4 and "." not in "".join(cells) else ""
    problem = f"it has no header such as label,start,end, and the columns of line {line} cannot be told.{hint}"
    raise ask(path, problem, "columns", example="label=1,start=2,end=3")


def _elan_unit(rows: list[Row], start: int, end: int, has_decimals: bool, path: Path) -> str:
    """ELAN writes seconds with decimals and milliseconds without, but a spreadsheet or a script changes that."""
    pairs = [(row[start], row[end]) for _, row in rows if end < len(row)]
    if all(is_number(cell) and plain_number(cell) % 1 == 0 for pair in pairs for cell in pair):
        longest = max(plain_number(last) - plain_number(first) for first, last in pairs)
        if (longest >= _SHORTEST_MS) == has_decimals:
            raise ask(path, "its times are whole numbers, of seconds or of milliseconds.", "label_unit", ["s", "ms"])
    return "s" if has_decimals else "ms"
