"""Folders that are one recording, with a file for each frame. `take1` and `take2` are numbered too, so the first file
has to tell."""

import re
from pathlib import Path

from kinecue.core.errors import KinecueError


def folder_format(folder: Path) -> str | None:
    if next((folder / "skeleton").glob("*.txt"), folder / "-").stem.isdigit():
        return "oad"
    files = _numbered(folder)
    for ending, kind, is_frame in (
        (".json", "openpose", _is_openpose),
        (".npy", "numpy-frames", _is_one_pose),
        (".txt", "ultralytics", _is_ultralytics),
    ):
        if first := next((file for *_, file in files.get(ending, ()) if file.is_file() and file.stat().st_size), None):
            with first.open("rb") as file:
                if is_frame(file.read(2**20)):
                    return kind
    return None


def one_video(folder: Path, ending: str) -> list[tuple[int, Path]]:
    """The frames' numbers and files, in order."""
    if not (files := _numbered(folder).get(ending)):
        raise KinecueError(f"{folder}: it holds no numbered {ending} files.")
    if len(names := sorted({name for name, _, _ in files})) > 1:
        raise KinecueError(f"{folder}: it holds frames of both {names[0]!r} and {names[1]!r}. Give each a folder.")
    return [(number, file) for _, number, file in files]


def _numbered(folder: Path) -> dict[str, list[tuple[str, int, Path]]]:
    """By ending: `(the rest of the name, number, path)`, in order."""
    files: dict[str, list[tuple[str, int, Path]]] = {}
    for file in folder.iterdir():
        if name := re.fullmatch(r"(?i)(?!\.)(.*?)(\d{1,15})(?:_keypoints)?(\.json|\.npy|\.txt)", file.name):
            files.setdefault(name[3].lower(), []).append((name[1], int(name[2]), file))
    return {ending: sorted(found, key=lambda each: each[:2]) for ending, found in files.items()}


def _is_openpose(start: bytes) -> bool:
    return len(re.findall(rb'(?i)"people"', start)) == 1 and not re.search(rb'(?i)"frames"|^[^{]*\[', start)


def _is_one_pose(start: bytes) -> bool:
    """Flat, or `(joints, values)`. The labels or times of takes are flat too, but no pose is whole numbers."""
    shape = rb"'descr': '[<>]f\d', 'fortran_order': \w+, 'shape': \(\d+,( [234])?\)"
    return bool(re.search(shape, start[:128]))


def _is_ultralytics(start: bytes) -> bool:
    """Lines of a class and a box round the keypoints. In a table, the first column would count frames."""
    rows = [line.split() for line in start.removeprefix(b"\xef\xbb\xbf").splitlines()[:400] if line.strip()]
    try:
        classes, values = {int(row[0]) for row in rows}, [list(map(float, row[1:])) for row in rows]
    except ValueError:
        return False
    if not 0 < len(rows) <= 300 or len(classes) > max(2, len(rows) / 2) or min(map(len, values)) < 8:
        return False
    x, y, width, height, *rest = values[0]
    boxed = any(abs(a - x) <= width and abs(b - y) <= height for a, b in zip(rest[::6], rest[1::6], strict=False))
    fits = all(0 <= value <= 1 for row in values for value in row[:4]) and min(rest) > -0.5 and width * height > 0
    # Two bodies are not in one place, as one body is in consecutive rows.
    alike = sum(abs(row[0] - x) + abs(row[1] - y) < 0.02 for row in values)
    return fits and (boxed or not any(rest[::6])) and alike <= 2
