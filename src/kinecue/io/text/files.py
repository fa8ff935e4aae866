"""Text in and out of files."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kinecue.core.errors import KinecueError

MAX_WHOLE_BYTES = 2**30
"""The largest file that is read whole. Tables of poses are read in pieces, and have no limit."""
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def safe_cell(text: str) -> str:
    """`text` such that a spreadsheet shows it and does not run it: `=1+1` gets a leading apostrophe."""
    return "'" + text if _FORMULA.match(text) else text


def plain_cell(cell: str) -> str:
    """The reverse of `safe_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_cell(text: str) -> str:
    """A user's text as a cell of a CSV file."""
    cell = safe_cell(text)
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', cell) else cell


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Report what the system says about a file as a user's error."""
    try:
        yield
    except OSError as error:
        raise KinecueError(f"{error.filename or path}: cannot be read: {error.strerror or error}.") from error


def check_whole(size: int, path: Path) -> None:
    if size > MAX_WHOLE_BYTES:
        raise KinecueError(f"{path}: files of this kind are read up to 1 GiB. Split it, or save it as CSV.")


def read_whole(file: IO[bytes], path: Path) -> bytes:
    check_whole(file.seek(0, 2), path)
    file.seek(0)
    return file.read()


def read_bytes(path: Path) -> bytes:
    with readable(path), path.open("rb") as file:
        return read_whole(file, path)


def decode(data: bytes, path: Path, first_line: int = 1) -> str:
    """UTF-8, unless a byte-order mark states UTF-16. No encoding is guessed."""
    try:
        return data.decode("utf-16" if data.startswith(UTF_16_MARKS) else "utf-8-sig")
    except UnicodeDecodeError as error:
        from kinecue.io.text.signatures import kind_of

        if kind := first_line == 1 and kind_of(data):
            raise KinecueError(f"{path}: this is {kind}") from error
        if b"\0\0\0" in data[:4096]:
            raise KinecueError(f"{path}: this is a binary file, of no kind that Kinecue reads.") from error
        line = first_line + data.count(b"\n", 0, error.start)
        in_excel = ", in Excel as 'CSV UTF-8'" * (path.suffix.lower() in (".csv", ".tsv", ".txt"))
        raise KinecueError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8{in_excel}.") from error


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def bare_stem(path: Path) -> str:
    """`take1` for `take1.csv`, and for `take1.csv.gz` too."""
    return path.with_suffix("").stem if path.suffix.lower() == ".gz" else path.stem


def listed(names: Iterable[str], most: int = 8) -> str:
    """A list for a message."""
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
