"""Tables inside gzip, Parquet and Excel files, unpacked to CSV. A small file may unpack to a huge one, so each is
measured first."""

import csv
import gzip
import re
import zlib
from datetime import date, time, timedelta
from functools import lru_cache, partial
from io import BytesIO, StringIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZipFile, is_zipfile

from kinecue.core.errors import KinecueError
from kinecue.core.questions import ask
from kinecue.io.text.cells import count_numbers, spelling
from kinecue.io.text.files import MAX_WHOLE_BYTES, UTF_16_MARKS, decode, read_whole
from kinecue.io.text.rows import MAX_COLUMNS, MAX_LINE_BYTES, SAMPLE_LINES
from kinecue.io.text.signatures import kind_of

MOST_PACKED = 200
"""How many times its own size a file may unpack to, beyond `_ALWAYS_ALLOWED`. Tables of poses reach about 20."""
MAX_SHEET_CELLS = 20_000_000
"""Counted over the rectangle that a sheet's cells span, since the library holds all of that."""
_ALWAYS_ALLOWED = 2**25
_CELL_BYTES = 8
_PIECE = 2**22


def unpacked(path: Path, sheet: str | None, start_only: bool) -> IO[bytes]:
    suffix, status = path.suffix.lower(), path.stat()
    try:
        if suffix not in (".gz", ".parquet"):
            return BytesIO(_sheet(path, sheet, status.st_mtime_ns, status.st_size))
        file = SpooledTemporaryFile(_ALWAYS_ALLOWED)  # noqa: SIM115
        try:
            (_gunzip if suffix == ".gz" else _parquet)(path, file, start_only)
        except BaseException:
            file.close()
            raise
    except KinecueError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # The libraries are written in Rust, and a panic is no Exception.
        with path.open("rb") as damaged:
            kind = kind_of(damaged.read(512))
        name = {".gz": "gzip", ".parquet": "Parquet"}.get(suffix, "a workbook")
        is_other = kind and name.removeprefix("a ") not in kind
        reason = f"this is {kind}" if is_other else f"{str(error).partition('\n')[0][:200].rstrip('.')}."
        raise KinecueError(f"{path}: cannot be read as {name}: {reason}") from error
    file.seek(0)
    return file


def _check_size(size: int, path: Path, packed_size: int = 0) -> None:
    """`packed_size`: how much of the file has been read, if not all."""
    if size > min(MAX_WHOLE_BYTES, max(_ALWAYS_ALLOWED, MOST_PACKED * (packed_size or path.stat().st_size))):
        raise KinecueError(
            f"{path}: it unpacks to over 1 GiB, or over {MOST_PACKED} times its size. Save it as plain CSV."
        )


def _gunzip(path: Path, file: IO[bytes], start_only: bool) -> None:
    try:
        with path.open("rb") as raw, gzip.open(raw) as packed:
            while piece := packed.read(_PIECE):
                file.write(piece)
                _check_size(file.tell(), path, raw.tell())
                if start_only and file.tell() > 2 * MAX_LINE_BYTES and not piece.startswith(UTF_16_MARKS):
                    break
    except EOFError, zlib.error:
        raise ValueError("it is cut short or damaged") from None
    file.seek(0)
    if file.read(2) in UTF_16_MARKS:
        text = decode(read_whole(file, path), path)
        file.seek(0)
        file.write(text.encode())
        file.truncate()


def _parquet(path: Path, file: IO[bytes], start_only: bool) -> None:
    import polars as pl

    table = pl.scan_parquet(path.absolute(), glob=False)
    schema, rows = table.collect_schema(), table.select(pl.len()).collect().item()
    _check_size(rows * len(schema) * _CELL_BYTES, path)
    if nested := [name for name, kind in schema.items() if kind.is_nested() or kind == pl.Binary]:
        raise KinecueError(f"{path}: its column {nested[0]!r} holds lists or objects. Give each number a column.")
    texts, spans = pl.selectors.string(include_categorical=True), pl.selectors.duration()
    table = table.with_columns(texts.cast(pl.String).str.head(200), spans.dt.total_microseconds() / 1e6)
    for batch in [table.head(SAMPLE_LINES).collect()] if start_only or not rows else table.collect_batches():
        for part in batch.iter_slices(_PIECE // _CELL_BYTES // len(schema) + 1) if len(batch) else [batch]:
            file.write(part.write_csv(include_header=not file.tell()).encode())
            _check_size(file.tell(), path)


@lru_cache(maxsize=2)  # A workbook cannot be read in part, and its start is looked at several times.
def _sheet(path: Path, name: str | None, *_version: int) -> bytes:
    """The sheet of that name, or else the only one with numbers in it."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    _check_size(path.stat().st_size, path)
    if is_zipfile(path):
        _check_archive(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if name is not None and len(sheets) > 1:
            chosen = [each.name for each in sheets if spelling(each.name) == spelling(name)]
            if not chosen:
                raise ask(path, f"it has no sheet {name!r}.", "sheet", names)
        elif len(names) > 1:
            chosen = [name for name in names if _has_numbers(load(name))] or names[:1]
            if len(chosen) > 1:
                raise ask(path, "it has several sheets with numbers.", "sheet", chosen)
        else:
            chosen = names
        sheet, text = load(chosen[0]), StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in sheet.iter_rows() if sheet.height else ():
            writer.writerow([cell if type(cell) is float and cell % 1 else _cell(cell) for cell in row])
            _check_size(text.tell(), path)
    return text.getvalue().encode()


def _has_numbers(sheet: Any) -> bool:
    return any(count_numbers(_cell(cell)) for row in sheet.to_python(nrows=SAMPLE_LINES) for cell in row[:200])


def _cell(value: Any) -> str:
    """A cell as Excel would save it. A time stays clock text, and does not become a fraction of a day."""
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case timedelta():
            minutes, seconds = divmod(value.total_seconds(), 60)
            return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
        case date() | time():
            return value.isoformat()
    return str(value)


def _check_archive(path: Path) -> None:
    with ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), path)
        if "content.xml" in archive.namelist():
            raise KinecueError(f"{path}: this is an OpenDocument file. Save it as .xlsx or CSV.")
        for member in archive.infolist():
            width, height, tail = 0, 0, b""
            with archive.open(member) as file:
                while piece := file.read(_PIECE):
                    text, tail = tail + piece, piece[-32:]
                    letters = set(re.findall(rb"""r=["']([A-Za-z]{1,7})\d""", text))
                    width = max([width, *map(_column_number, letters)])
                    height = max([height, *map(int, set(re.findall(rb"""r=["'][A-Za-z]*(\d{4,18})""", text)))])
            if width > MAX_COLUMNS or width * height > MAX_SHEET_CELLS:
                raise KinecueError(
                    f"{path}: a sheet reaches column {width:,} and row {height:,}, and the limit is "
                    f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
