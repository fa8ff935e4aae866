"""Tables of labels: Kinecue's own, spreadsheets, Audacity, BORIS, and ELAN's tab-delimited export."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from kinecue.core.errors import KinecueError, warn
from kinecue.core.questions import ask
from kinecue.io.labels import one_hot
from kinecue.io.labels.bad_rows import bad_row
from kinecue.io.labels.columns import Columns, find_columns, find_header
from kinecue.io.labels.label import Label
from kinecue.io.labels.timing import from_minutes_and_seconds
from kinecue.io.options import TIME_UNITS, ReadOptions
from kinecue.io.text.cells import (
    body_of,
    clock_seconds,
    decimal_mark,
    is_clock,
    is_missing,
    is_number,
    name_of,
    number,
    spelling,
)
from kinecue.io.text.files import decode
from kinecue.io.text.rows import Row, column_map, split_table, too_wide, used_width
from kinecue.io.text.table_file import TableFile

_LONGEST_FRAME = 0.15
"""Seconds. Instants that follow each other this closely are frames, and no separate actions."""


def read(path: Path, options: ReadOptions) -> list[Label]:
    text = decode(TableFile(path, options.sheet).content(), path)
    separator, rows, _ = split_table(text, path, find_header)
    if "start" not in column_map(options.columns) and (header := one_hot.find_header(rows)) is not None:
        return one_hot.from_rows(rows, header, separator, path, options)
    if options.label_offset is None and (media := re.search(r'(?m)^"?#file:.*\boffset: *([1-9]\d*)', text)):
        problem = "its video has an offset, and ELAN may or may not have added it in this export."
        raise ask(path, problem, "label_offset", ["0", f"{int(media[1][:15]) / 1000:g}"], 0)
    # Audacity puts the frequencies of a spectral label on a line of their own.
    rows = [row for row in rows if row[1][0].strip() != "\\"]
    return from_rows(rows, separator, path, options)


def from_rows(rows: list[Row], separator: str, path: Path, options: ReadOptions, row_word: str = "line") -> list[Label]:
    if not rows:
        return []
    # BORIS adds an observation's offset to every time. Older versions give it above the header, newer ones in each row.
    shifts = (cells[1] for _, cells in rows[:50] if used_width(cells) == 2 and cells[0].startswith("Time offset"))
    shift, (columns, rows) = next(shifts, ""), find_columns(rows, separator, path, options)
    times = [column for role in ("start", "end", "duration") if (column := columns.roles.get(role)) is not None]
    mark = decimal_mark((cells[i] for _, cells in rows for i in times if i < len(cells)), separator)
    labels, faults = [], []
    for line, cells in rows:
        place = f"{path}, {row_word} {line}"
        try:
            if used_width(cells) > columns.width:
                raise too_wide(place, cells, columns.width, separator)
            if len(cells) < columns.least:
                raise KinecueError(
                    f"{place}: the row has {len(cells)} of {columns.width} cells. It is cut short or no label."
                )
            labels += _labels(cells + [""] * (columns.width - len(cells)), columns, mark, shift, place, options)
        except KinecueError as error:
            faults.append((error, cells))
    bad = _with_owners(faults, columns, {label.recording for label, _ in labels})
    if labels and _is_total(*(label for label, _ in reversed(labels))):
        warn(f"{labels.pop()[0].place}: this row adds up the others, and is left out.")
    if "status" in columns.roles:
        return [*bad, *_paired(labels)]
    plain = [label for label, _ in labels]
    return bad + (plain if {"end", "duration"} & set(columns.roles) else _runs(plain))


def _with_owners(faults: list[tuple[KinecueError, list[str]]], columns: Columns, known: set[str]) -> list[Label]:
    """Each bad row, for its own recording. One that may be any recording's stops them all."""
    bad, column = [], columns.roles.get("recording")
    for error, cells in faults:
        recording = name_of(cells[column]) if column is not None and column < len(cells) else ""
        in_place = used_width(cells) <= columns.width <= len(cells) or (column == 0 and len(cells) > 1)
        if not recording or not (in_place or recording in known):
            raise error
        bad.append(bad_row(error, recording=recording))
    return bad


def _runs(instants: list[Label]) -> list[Label]:
    """A row for every frame means a segment for each run of one name. Rows further apart stay instants."""
    steps = sorted(b.start - a.start for a, b in pairwise(instants) if b.start > a.start)
    if len(steps) < 2 or (step := steps[len(steps) // 2]) > (1 if instants[0].in_frames else _LONGEST_FRAME):
        return instants
    runs: list[Label] = []
    latest: dict[tuple[str, ...], int] = {}
    for label in instants:
        # A frame number stands for the whole of its frame, and a time for its beginning.
        length = 0 if label.in_frames else step
        i = latest.get(key := (label.body, label.partner, label.tier, label.recording))
        if i is not None and 0 < label.start - (runs[i].end - length) <= 1.5 * step:
            if runs[i].name == label.name:
                runs[i] = runs[i]._replace(end=label.start + length)
                continue
            runs[i] = runs[i]._replace(end=label.start) if length else runs[i]
        latest[key] = len(runs)
        runs.append(label._replace(end=label.start + length))
    return runs


def _is_total(last: Label, *others: Label) -> bool:
    named = any(re.match(r"(?i)total|sum", word) for word in (last.name, last.tier))
    sums = ((last.start, sum(each.start for each in others)), (last.end, sum(each.end for each in others)))
    return named and len(others) > 1 and all(math.isclose(*pair, rel_tol=1e-3) for pair in sums)


def _labels(
    cells: list[str], columns: Columns, mark: str, shift: str, place: str, options: ReadOptions
) -> list[tuple[Label, str]]:
    """A row's labels, each with its START or STOP."""
    said = {"shift": shift} | {role: cells[column] for role, column in columns.roles.items()}
    unit = options.label_unit or columns.unit
    in_frames = unit == "frames" and not is_clock(said["start"])

    def seconds(role: str) -> float:
        cell = said[role].strip()
        try:
            if is_clock(cell):
                return clock_seconds(cell)
            own = columns.duration_unit if role == "duration" and not options.label_unit else unit
            if stated := re.fullmatch(r"(.*\d) ?(s|ms)", cell):
                cell, own = stated.groups()
            value = number(cell, mark)
            if own == "min.sec" and round(value % 1, 6) >= 0.6:
                raise ValueError(f"{cell!r} is not minutes.seconds")
            value = from_minutes_and_seconds(value) if own == "min.sec" else value / (TIME_UNITS[own or "s"] or 1)
        except ValueError as error:
            raise KinecueError(f"{place}: its {role} {error}.") from None
        if not math.isfinite(value):
            raise KinecueError(f"{place}: its {role} is {cell!r}. Give a time, or remove the row.")
        return value

    start = end = seconds("start")
    if "end" in said and not (is_missing(said["end"]) and said.get("kind", "").strip().lower() == "point"):
        end = seconds("end")
    elif "duration" in said and "status" not in said and "end" not in said:
        end = start + seconds("duration") - in_frames
    if not (in_frames or is_missing(said["shift"])) and options.label_offset is None:
        start, end = (round(time - seconds("shift"), 9) for time in (start, end))
    is_bare = unit is None and is_number(said["start"]) and not {"status", "shift"} & set(columns.roles)
    tier, recording = (name_of(said.get(role, "")) for role in ("tier", "recording"))
    label = Label(start, end, "", place, in_frames, body_of(said.get("body", "")), tier, recording, is_bare=is_bare)
    label = label._replace(partner=body_of(said.get("partner", "")))
    if columns.tiers:
        named = ((tier, name_of(cells[column])) for tier, column in columns.tiers)
        return [(label._replace(name=name, tier=tier), "") for tier, name in named if name]
    name = name_of(said.get("label", "")) or (tier or "action" if columns.may_be_nameless else "")
    if not name:
        raise KinecueError(f"{place}: the row has times but no label. Name it, or write background.")
    return [(label._replace(name=name), said.get("status", "").strip().lower())]


def _paired(events: list[tuple[Label, str]]) -> Iterator[Label]:
    """BORIS gives a behaviour's START and STOP a row each."""
    running: dict[tuple[str, ...], Label] = {}
    for label, status in events:
        key = spelling(label.name), spelling(label.tier), label.body, label.partner, label.recording
        if status == "point":
            yield label
        elif status == "start" and key not in running:
            running[key] = label
        elif status in ("stop", "end") and key in running:
            yield running.pop(key)._replace(end=label.start)
        else:
            problem = f"{label.name!r} has {status.upper()!r} here. START and STOP must alternate."
            yield bad_row(f"{label.place}: {problem}", recording=label.recording)
    for label in running.values():
        problem = f"{label.name!r} starts and never stops. The file is cut short."
        yield bad_row(f"{label.place}: {problem}", recording=label.recording)
