"""Lines of numbers, for formats whose shape is fixed."""

from collections.abc import Sequence

import numpy as np

from kinecue.core.errors import KinecueError


def number_rows(lines: Sequence[str], width: int, source: object, numbers: Sequence[int] | None = None) -> np.ndarray:
    """`(rows, width)` from the lines that are not blank. `numbers` are their line numbers, if not 1, 2, 3, ..."""
    if not any(map(str.strip, lines)):
        return np.empty((0, width))
    try:
        rows = np.loadtxt(lines, comments=None, ndmin=2)
        if rows.shape[1] == width:
            return rows
    except ValueError:
        pass
    for number, line in zip(numbers or range(1, len(lines) + 1), lines, strict=True):
        try:
            if line.strip():
                np.loadtxt([line], comments=None).reshape(width)
        except ValueError:
            raise KinecueError(
                f"{source}, line {number}: expected {width} numbers, but found {line.strip()[:60]!r}. "
                "The file is cut short or damaged."
            ) from None
    raise KinecueError(f"{source}: expected lines of {width} numbers.")
