"""Reading a table of poses. A wide one comes in pieces, so that its length does not matter."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.core.skeletons.anatomy import standard_name
from kinecue.io.clock import Pace, pace
from kinecue.io.joints import MEDIAPIPE, identify
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables.columns import Plan, make_plan
from kinecue.io.tables.coordinates import LENGTH_UNITS
from kinecue.io.tables.header import Shape, find_shape
from kinecue.io.tables.parser import Block, Parser
from kinecue.io.text.cells import body_of, name_of, usual_spellings
from kinecue.io.text.files import listed
from kinecue.io.text.table_file import TableFile

_DAY = 86400


def read(path: Path, options: ReadOptions, *, ragged: bool = False) -> Iterator[Poses]:
    shape = find_shape(TableFile(path, options.sheet))
    return read_planned(shape, make_plan(shape, path, options), options, ragged=ragged)


def read_planned(shape: Shape, plan: Plan, options: ReadOptions, *, ragged: bool = False) -> Iterator[Poses]:
    """For a tool's module, which knows what the columns are."""
    with shape.table.open() as file:
        yield from _poses(Parser(file, shape, plan, ragged), shape, plan, options)


def _poses(parser: Parser, shape: Shape, plan: Plan, options: ReadOptions) -> Iterator[Poses]:
    path = shape.table.path
    blocks = (block for block in parser.blocks() if len(block.lines))
    if (first := next(blocks, None)) is None:
        return
    names, varying, dims = [point.name for point in plan.points], False, plan.dims
    if plan.is_long:
        from kinecue.io.tables.long import pivot, with_parts

        first = _joined([first, *blocks], parser)
        first, names = with_parts(first, {role: list(words) for role, words in parser.words.items()}, path)
        first, varying = pivot(first, path, options)
        names = names or [""] * first.values.shape[1]
    elif not parser.in_order():
        first = _joined([first, *blocks], parser)
    if len(set(names)) < len(names):
        if len(set(names)) > 1 or standard_name(names[0]):
            twice = next(name for name in names if names.count(name) > 1)
            raise ask(path, f"joint {twice!r} has two sets of columns.", "columns", example="joints=2-76")
        names = [str(i) for i in range(len(names))]
    tool = MEDIAPIPE if re.search("(?i)landmark|visibility", " ".join(shape.names)) else ()
    joints = identify(names, dims, path, options, tool, varying)
    clock, timing = _timing(first, shape, plan, options, parser.clock_text)
    units = next((word for word in plan.points[0].space if word in LENGTH_UNITS), None)
    fixed = Poses(_format(shape, plan), first.values, first.lines, units=units, notes=tuple(_notes(shape, plan)))
    done, start = 0, first.roles.get("time", first.lines)[0]
    for block in chain([first], blocks):
        rows, values = len(block.lines), block.values
        if plan.is_long:
            points, scores = values[..., :dims], values[..., -1]
        else:
            points, scores = values[:, : len(names) * dims].reshape(rows, -1, dims), values[:, -len(names) :]
        ids, labels = (_texts(block, role, parser) for role in ("body", "label"))
        if any(texts is not None and texts[-1].lower() == "total" for texts in (ids, None if clock else labels)):
            raise KinecueError(f"{path}, line {block.lines[-1]}: this row holds totals, not a frame. Remove it.")
        times = block.roles[clock] if clock else _counted(ids, rows) + done
        if clock == "time" and parser.clock_text:
            times = times + _DAY * (times < start - _DAY / 2)
        if clock == "time" and "frame" in block.roles:  # Bodies of one frame may be stamped one after another.
            starts = np.flatnonzero(np.diff(block.roles["frame"], prepend=np.inf))
            times = np.repeat(times[starts], np.diff(starts, append=rows)) if _shares_frames(block) else times
        done = int(times[-1]) + 1 if not clock else 0
        numbers = block.roles.get("frame", times if clock and timing.rate is None else None)
        poses = fixed._replace(joints=np.ascontiguousarray(points), confidence=scores if "c" in plan.axes else None)
        poses = poses._replace(clock=times, ids=ids, numbers=numbers, labels=labels, lines=block.lines)
        yield joints.arrange(poses.timed(timing))


def has_labels(path: Path, options: ReadOptions) -> bool:
    """Whether the table has a label column."""
    return "label" in make_plan(find_shape(TableFile(path, options.sheet)), path, options).roles


def _joined(blocks: list[Block], parser: Parser) -> Block:
    roles = {role: np.concatenate([block.roles[role] for block in blocks]) for role in blocks[0].roles}
    for role in {"joint", "body"} & set(roles):  # Spellings of one name become one, before rows are grouped by it.
        names = [body_of(word) for word in parser.words[role]]
        rows: Counter[str] = Counter()
        for name, count in zip(names, np.bincount(roles[role], minlength=len(names)).tolist(), strict=True):
            rows[name] += count
        usual = usual_spellings(rows)
        parser.words[role].clear()
        roles[role] = np.array([parser.words[role][usual[name]] for name in names])[roles[role]]
    return Block(
        np.concatenate([each.values for each in blocks]), roles, np.concatenate([each.lines for each in blocks])
    )


def _texts(block: Block, role: str, parser: Parser) -> np.ndarray | None:
    if role not in block.roles:
        return None
    used, codes = np.unique(block.roles[role], return_inverse=True)
    words = list(parser.words[role])
    absent = ("nan", "null") if role == "body" else ("nan", "null", "n/a", "#n/a")
    clean = body_of if role == "body" else name_of
    names = ["" if word.strip().lower() in absent else clean(word)[:200] for word in words]
    # A slip in a body's name makes no second body. The first spelling counts, since later rows are not yet read.
    usual = usual_spellings(names, names) if role == "body" else {}
    return np.array([usual.get(names[i], names[i]) for i in used])[codes]


def _shares_frames(block: Block) -> bool:
    """Whether `frame` tells frames apart, and is not a constant."""
    return 0 < int(np.count_nonzero(np.diff(block.roles["frame"]))) >= len(block.lines) / 20


def _counted(ids: np.ndarray | None, rows: int) -> np.ndarray:
    """Frame numbers for a table that has none: a new frame begins when a body comes again."""
    if ids is None:
        return np.arange(rows, dtype=float)
    frames, frame, seen = [], 0, set[str]()
    for body in ids.tolist():
        if body in seen:
            frame, seen = frame + 1, set()
        seen.add(body)
        frames.append(frame)
    return np.array(frames, dtype=float)


def _timing(first: Block, shape: Shape, plan: Plan, options: ReadOptions, clock_text: bool) -> tuple[str | None, Pace]:
    """Which role is the clock, if any, and how fast it goes."""
    counted = "frame" if "frame" in first.roles else None
    if "time" not in first.roles:
        return counted, Pace()
    times, column = first.roles["time"], plan.roles["time"]
    name = shape.names[column] or f"column {column + 1}"
    found = Pace(1.0, f"time is {name!r}, as clock text") if clock_text else pace(name, times, options)
    bodies = len(np.unique(first.roles["body"])) if "body" in first.roles else 2
    steps = np.diff(times)
    in_seconds = not options.time_unit and (found.rate in (None, 1.0) or math.isnan(found.rate or 0))
    if in_seconds and len(times) > 3 * bodies * (np.count_nonzero(steps) + 1) and steps.max() in (0, 1):
        return counted, Pace(None, f"{name!r} is too coarse to tell frames apart, so frames are counted")
    if counted and math.isnan(found.rate or 0) and options.fps:
        return counted, Pace()
    return "time", found


def _format(shape: Shape, plan: Plan) -> str:
    names = [name.lower() for name in shape.names]
    own = "time" in names and all(name in ("time", "body") or name[-2:] in ("_x", "_y", "_z") for name in names)
    own = own and len(names) == len(plan.values) + len(plan.roles)
    return "kinecue" if own else "long table" if plan.is_long else "wide table"


def _notes(shape: Shape, plan: Plan) -> Iterator[str]:
    names = [repr(name) if name else f"column {i + 1}" for i, name in enumerate(shape.names)]
    yield from (f"{role} is {names[column]}" for role, column in sorted(plan.roles.items()) if role != "time")
    used = {*plan.values, *plan.roles.values()}
    if unused := [name for i, name in enumerate(names) if i not in used]:
        yield f"not used: {listed(unused, 5)}"
