"""A table as UTF-8 text, whatever it is stored in. Recordings and labels each have one reader behind this."""

from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import UTF_16_MARKS, decode, read_text, read_whole, readable
from kinecue.io.text.rows import MAX_LINE_BYTES, SAMPLE_LINES, unix_lines

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
CONTAINERS = (".gz", ".parquet", *WORKBOOKS)


class TableFile(NamedTuple):
    path: Path
    sheet: str | None = None
    """Of a workbook."""

    def open(self, *, start_only: bool = False) -> IO[bytes]:
        """`start_only`: no more than `head` will be read, so no more needs unpacking."""
        if self.path.suffix.lower() in CONTAINERS:
            from kinecue.io.text.containers import unpacked

            return unpacked(self.path, self.sheet, start_only)
        file = self.path.open("rb")
        if not file.peek(2).startswith(UTF_16_MARKS):
            return file
        file.close()
        return BytesIO(read_text(self.path).encode())

    def head(self) -> str:
        """The first lines, from which a table's shape is told."""
        with readable(self.path), self.open(start_only=True) as file:
            data = file.read(2 * MAX_LINE_BYTES)
        if not data[:300].isascii() or b"\0" in data[:300] or data.lstrip().startswith((b"<", b"%", b"version h")):
            from kinecue.io.text.signatures import kind_of

            if kind := kind_of(data):
                raise KinecueError(f"{self.path}: this is {kind}")
        *lines, rest = unix_lines(data).split(b"\n", SAMPLE_LINES)
        if len(lines) < SAMPLE_LINES and (len(data) < 2 * MAX_LINE_BYTES or not lines):
            lines.append(rest)
        if max(map(len, lines)) > MAX_LINE_BYTES:
            raise KinecueError(
                f"{self.path}: a line is longer than 1 MiB, so this is not a table. Is it another kind of file?"
            )
        return decode(b"\n".join(lines), self.path)

    def content(self) -> bytes:
        """All of it, with Unix line ends."""
        self.head()
        with readable(self.path), self.open() as file:
            return unix_lines(read_whole(file, self.path))
