"""A table's rows as arrays, a few megabytes at a time.

A library parses a block of regular rows: Polars in a large file, and NumPy in one that is read before Polars would be
imported. Neither can say where a fault is, so any block that they doubt is read cell by cell.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, repeat
from operator import itemgetter
from typing import IO, NamedTuple

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.anatomy import squash
from kinecue.io.tables.columns import Plan
from kinecue.io.tables.header import Shape
from kinecue.io.text.cells import clock_seconds, is_clock, is_missing, number
from kinecue.io.text.files import decode
from kinecue.io.text.rows import MAX_LINE_BYTES, SMALL_BYTES, Row, split_rows, too_wide, unix_lines, used_width

BLOCK_BYTES = 2**23
_STATES = {"nottracked": 0, "inferred": 1, "tracked": 2, "low": 1, "medium": 2, "high": 3, "false": 0, "true": 1}
type Parsed = tuple[np.ndarray, dict[str, np.ndarray], dict[str, list[str]]]


class Block(NamedTuple):
    values: np.ndarray
    """`(rows, columns)` float32, for `Plan.values`."""
    roles: dict[str, np.ndarray]
    """`(rows,)` each: float64 for `time` and `frame`, and for the others an index into `Parser.words`."""
    lines: np.ndarray


class _Codes(dict[str, int]):
    def __missing__(self, word: str) -> int:
        return self.setdefault(word, len(self))


class Parser:
    def __init__(self, file: IO[bytes], shape: Shape, plan: Plan, ragged: bool) -> None:
        """`ragged`: the format lets a row end early when its last joints are missing."""
        self._path, self._shape, self._plan, self._ragged = shape.table.path, shape, plan, ragged
        self._file, self._size = file, file.seek(0, 2)
        self._clocks = {role: column for role, column in plan.roles.items() if role in ("time", "frame")}
        self._texts = {role: column for role, column in plan.roles.items() if role not in self._clocks}
        self.words = {role: _Codes() for role in self._texts}
        times = (cells[plan.roles["time"]] for _, cells in shape.sample if "time" in plan.roles)
        self.clock_text = any(map(is_clock, times))

    def blocks(self) -> Iterator[Block]:
        shape, line = self._shape, self._shape.first_line
        regular = not (shape.packed or shape.repeat or shape.separator == " ")
        large = regular and self._size > SMALL_BYTES
        for data, parsed in self._ahead() if large else zip(self._whole_lines(), repeat(None)):
            if parsed is None:
                yield (regular and not large and self._with_numpy(data, line)) or self._with_csv(data, line)
                line += data.count(b"\n")
                continue
            values, clocks, texts = parsed
            roles = clocks | {role: self._coded(role, cells) for role, cells in texts.items()}
            yield Block(values, roles, np.arange(line, line + len(values)))
            line += data.count(b"\n") if b'"' in data else len(values)

    def _ahead(self) -> Iterator[tuple[bytes, Parsed | None]]:
        """Each piece, parsed. Two are worked on at once, so that cores do not idle between parses."""
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(2) as pool:
            yield from pool.map(lambda data: (data, self._with_polars(data)), self._whole_lines(), buffersize=2)

    def in_order(self) -> bool:
        """Whether time rises over lines from all through the file. It does not where one body follows another."""
        file, clocks = self._file, []
        if self._size <= BLOCK_BYTES or "body" not in self._texts or not self._clocks:
            return True
        for start in np.linspace(0, self._size, 66, dtype=int)[1:-1].tolist():
            file.seek(start)
            file.readline(MAX_LINE_BYTES)
            with suppress(KinecueError):  # A fault is reported when its turn comes, with its line.
                block = self._with_csv(unix_lines(file.readline(2**16)), 1)
                clocks += block.roles[next(iter(self._clocks))][:1].tolist()
        return clocks == sorted(clocks)

    def _whole_lines(self) -> Iterator[bytes]:
        """The file from its first row to its last, cut at line ends."""
        file, start, above, last_line = self._file, 0, self._shape.first_line - 1, self._shape.last_line
        left = None if last_line is None else last_line - above
        while left is None or left > 0:
            file.seek(start + BLOCK_BYTES)
            rest = file.readline(MAX_LINE_BYTES)
            # A full read means that the lines end in a bare carriage return, if at all.
            length = rest.find(b"\r") + 1 if len(rest) == MAX_LINE_BYTES else len(rest)
            if rest and not length:
                raise KinecueError(f"{self._path}: a line is longer than 1 MiB. The file is damaged.")
            file.seek(start)
            if not (data := file.read(BLOCK_BYTES + length)):
                return
            for _ in range(8):  # A quoted cell may hold line ends.
                if not _open_quote(data):
                    break
                data += file.readline(MAX_LINE_BYTES)
            start = file.tell()
            *skipped, data = unix_lines(data).split(b"\n", above)
            above -= len(skipped)
            if left is not None:
                *rows, after = data.split(b"\n", left)
                left -= len(rows)
                data = data if left else data[: len(data) - len(after)]
            yield data

    def _with_polars(self, data: bytes) -> Parsed | None:
        """The values, clocks and texts, unless anything is irregular."""
        import polars as pl

        shape, plan = self._shape, self._plan
        width = data.count(shape.separator.encode(), 0, data.find(b"\n")) + 1
        if width < len(shape.names) or _open_quote(data):
            return None
        types: dict[int, type[pl.DataType]] = dict.fromkeys(range(width), pl.String)
        types |= dict.fromkeys(plan.values, pl.Float32)
        types |= {column: pl.Float64 for role, column in self._clocks.items() if role != "time" or not self.clock_text}
        try:
            table = pl.read_csv(
                data,
                has_header=False,
                separator=shape.separator,
                decimal_comma=shape.mark == ",",
                schema={str(column): kind for column, kind in types.items()},
            )
            columns = table.get_columns()
            clocks = {
                role: np.array([clock_seconds(cell or "") for cell in columns[column]])
                if types[column] is pl.String
                else columns[column].to_numpy()
                for role, column in self._clocks.items()
            }
        except pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError:
            return None
        # Polars fills a short or empty row with nulls.
        if columns[len(shape.names) - 1].has_nulls():
            separators = np.count_nonzero(np.frombuffer(data, np.uint8) == ord(shape.separator))
            if separators != table.height * (width - 1) or not clocks:
                return None
        extra = any(column.null_count() < table.height for column in columns[len(shape.names) :])
        if extra or not all(np.isfinite(clock).all() for clock in clocks.values()):
            return None
        texts = {role: columns[i].fill_null("").to_list() for role, i in self._texts.items()}
        values = pl.DataFrame([columns[column] for column in plan.values]).to_numpy(order="c", writable=True)
        return values, clocks, texts

    def _with_numpy(self, data: bytes, line: int) -> Block | None:
        mark, width = self._shape.separator.encode(), len(self._shape.names)
        plain = data.isascii() and b'"' not in data and self._shape.mark == "." and not data.isspace()
        if not (data and plain and self._clocks) or "joint" in self._texts:
            return None
        for gap in (mark + mark, mark + mark, mark + b"\n"):
            data = data.replace(gap, gap[:1] + b"nan" + gap[1:])
        numbers = {*self._plan.values, *self._clocks.values()}
        converters: dict[int | str, Callable[[str], int]] = {i: len for i in range(width) if i not in numbers}
        converters |= {column: self.words[role].__getitem__ for role, column in self._texts.items()}
        lines = data.decode().removesuffix("\n").split("\n")
        try:
            table = np.loadtxt(lines, delimiter=mark.decode(), comments=None, converters=converters, ndmin=2)
        except ValueError:
            return None
        if table.shape != (len(lines), width) or not np.isfinite(table[:, list(self._clocks.values())]).all():
            return None
        roles = {role: table[:, i].astype(int if role in self.words else float) for role, i in self._plan.roles.items()}
        with np.errstate(over="ignore"):
            return Block(table[:, self._plan.values].astype(np.float32, "C"), roles, np.arange(len(lines)) + line)

    def _coded(self, role: str, cells: list[str]) -> np.ndarray:
        return np.fromiter(map(self.words[role].__getitem__, cells), np.int32, len(cells))

    def _with_csv(self, data: bytes, line: int) -> Block:
        shape, plan = self._shape, self._plan
        text = decode(data, self._path, line)
        rows = list(split_rows(text, shape.separator, self._path, line))
        if shape.packed or shape.repeat:
            rows = [(at, row) for at, cells in rows for row in shape.regular(cells, f"{self._path}, line {at}")]
        unended = -1 if text.endswith("\n") else line + text.count("\n")
        for at, cells in rows:
            if len(cells) != len(shape.names):
                self._fit(at, cells, at == unended)
        columns, mark = plan.values, shape.mark
        scores = len(plan.points) * ("c" in plan.axes)
        values = self._numbers(rows, columns[: len(columns) - scores], lambda cell: number(cell, mark))
        if scores:
            states = self._numbers(rows, columns[-scores:], lambda cell: _confidence(cell, mark))
            values = np.hstack([values, states])
        roles = {role: self._coded(role, [cells[i] for _, cells in rows]) for role, i in self._texts.items()}
        for role, column in self._clocks.items():
            parse = clock_seconds if role == "time" and self.clock_text else lambda cell: number(cell, mark)
            roles[role] = self._numbers(rows, [column], parse)[:, 0]
            if not (known := np.isfinite(roles[role])).all():
                raise KinecueError(f"{self._place(rows[known.argmin()][0], column)}: the row has no {role}.")
        with np.errstate(over="ignore"):
            return Block(values.astype(np.float32), roles, np.array([at for at, _ in rows], dtype=int))

    def _fit(self, line: int, cells: list[str], unended: bool) -> None:
        """A row may end before the first joint, in a frame with nobody, or after the last. Elsewhere it is cut."""
        width, used, place = len(self._shape.names), self._plan.values, f"{self._path}, line {line}"
        if len(cells) > width and used_width(cells) > width:
            raise too_wide(place, cells, width, self._shape.separator)
        nobody = self._ragged or all(is_missing(cells[column]) for column in used if column < len(cells))
        if len(cells) <= max(used) and (unended or not nobody):
            raise KinecueError(
                f"{place}: the row ends after {len(cells)} of {width} cells. The file is cut short or damaged."
            )
        cells += [""] * (width - len(cells))

    def _numbers(self, rows: list[Row], columns: list[int], parse: Callable[[str], float]) -> np.ndarray:
        pick = itemgetter(*columns) if len(columns) > 1 else lambda cells: (cells[columns[0]],)
        cells = list(chain.from_iterable(pick(cells) for _, cells in rows))
        quick = [cell or "nan" for cell in cells] if "" in cells else cells
        if self._shape.mark == "," and cells:
            quick = "\0".join(quick).replace(".", "?").replace(",", ".").split("\0")
        try:
            return np.fromiter(map(float, quick), float).reshape(len(rows), len(columns))
        except ValueError:
            numbers = np.empty(len(cells))
        for i, cell in enumerate(cells):
            try:
                numbers[i] = parse(cell)
            except ValueError as error:
                row, column = divmod(i, len(columns))
                raise KinecueError(f"{self._place(rows[row][0], columns[column])}: {error}.") from None
        return numbers.reshape(len(rows), len(columns))

    def _place(self, line: int, column: int) -> str:
        name = self._shape.names[column]
        return f"{self._path}, line {line}, column {column + 1}" + (f" ({name})" if name else "")


def _open_quote(data: bytes) -> bool:
    return b'"' in data and data.count(b'"') % 2 == 1


def _confidence(cell: str, mark: str) -> float:
    state = _STATES.get(squash(cell))
    return number(cell, mark) if state is None else state
