"""DeepLabCut's CSV: rows of `scorer`, perhaps `individuals`, `bodyparts` and `coords` above the frames."""

from collections.abc import Iterator
from pathlib import Path

from kinecue.core.errors import KinecueError
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables.columns import make_plan
from kinecue.io.tables.header import shape_of
from kinecue.io.tables.reader import read_planned
from kinecue.io.text.cells import name_of
from kinecue.io.text.rows import find_separator, split_rows, used_width
from kinecue.io.text.table_file import TableFile

_COORDS = ("x", "y", "z", "likelihood")


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    table = TableFile(path, options.sheet)
    separator = find_separator(text := table.head())
    rows = list(split_rows(text, separator, path))
    titled = {cells[0].strip().lower(): i for i, (_, cells) in enumerate(rows[:20])}
    if not {"bodyparts", "coords"} <= set(titled) or titled["coords"] == len(rows) - 1:
        raise KinecueError(f"{path}: expected DeepLabCut's rows bodyparts and coords, and frames below them.")
    coords = rows[titled["coords"]][1]
    names = [cell.strip() for cell in coords[: used_width(coords)]]

    def level(title: str) -> list[str]:
        """In a workbook, a name stands only above the first of its columns."""
        cells = rows[titled[title]][1][1:] if title in titled else []
        spread = [""]
        for cell in [*cells, *[""] * len(names)]:
            spread.append(name_of(cell) or spread[-1])
        return spread

    # The general reader looks for meaning in a name, such as the unit in `m1`. These are taken as they stand.
    joints: dict[str, int] = {}
    individuals, parts = level("individuals"), level("bodyparts")
    has_animals = bool(set(individuals[: len(names)]) - {"", "single"})
    for column, (animal, part, coord) in enumerate(zip(individuals, parts, map(str.lower, names), strict=False)):
        if coord in _COORDS and animal == "single" and has_animals:  # Landmarks of the arena.
            names[column] = ""
        elif coord in _COORDS:
            names[column] = f"joint{joints.setdefault(f'{animal}:{part}'.removeprefix(':'), len(joints))}_{coord}"
    rows = rows[titled["coords"] + 1 :]
    if all(cells[0].strip().isdecimal() for _, cells in rows):
        names[0] = "frame"
    shape = shape_of(table, separator, names, rows)
    plan, own = make_plan(shape, path, options), {f"joint{i}": joint for joint, i in joints.items()}
    points = [point._replace(name=own.get(point.name, point.name)) for point in plan.points]
    shown = [
        f"{own[stem]} {name[len(stem) + 1 :]}" if (stem := name.partition("_")[0]) in own else name for name in names
    ]
    parts_read = read_planned(shape._replace(names=shown), plan._replace(points=points, is_long=False), options)
    return (poses._replace(format="deeplabcut") for poses in parts_read)
