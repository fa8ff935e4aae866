"""Results on standard output. Tables are laid out here, because importing Rich takes as long as a short detection."""

import errno
import os
import sys
from collections.abc import Sequence

from kinecue.core.errors import KinecueError
from kinecue.core.files import is_closed_pipe


def printable(text: str) -> str:
    """A user's text with its control characters spelled out, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def table(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """The lines of a table. `align` has `<` or `>` for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        padding = " " * (width - _width(cell))
        return cell + padding if side == "<" else padding + cell

    return ["  ".join(map(padded, row, widths, align, strict=False)).rstrip() for row in cells]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def emit(lines: Sequence[str]) -> None:
    """Print as UTF-8, whatever the system's code page. Click ends quietly when a pipe is closed."""
    rest = memoryview("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
    try:
        sys.stdout.flush()
        while rest:  # Unbuffered, a write to a disk that is filling up takes a part and raises nothing.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise KinecueError(f"the results cannot be written: {error.strerror or error}.") from error
