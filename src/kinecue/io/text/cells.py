"""What one cell of a table says: a number, a time or a name, as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from kinecue.io.text.files import plain_cell

MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "null", "none", "-", "--", "?"])
_NUMBER = r"[-+\u2212]?(?:\d+(?:[.,]\d+|\.)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_CLOCK = r"(?:(\d{1,4}):)?(\d{1,4}):(\d\d?(?:[.,]\d+)?)(?::(\d{3}))?\s*([AaPp][Mm])?"
_STAMP = re.compile(rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}[T _]+|0 days )?{_CLOCK}(?:Z|[-+]\d\d:?\d\d)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = re.compile(_NUMBER)


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell.strip()))


def plain_number(cell: str) -> float:
    """The value of a cell that `is_number`."""
    return float(cell.replace(",", ".").replace("\u2212", "-"))


def is_clock(cell: str) -> bool:
    return bool(_STAMP.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def unpack(cell: str) -> list[str]:
    """The parts of `1 2 3`, `1,2,3` or `(1, 2, 3)`."""
    inner = cell.strip().strip("()[]<>{}").strip()
    parts = inner.replace(", ", " ").split()
    return parts if len(parts) > 1 else inner.split(",")


def count_numbers(cell: str) -> int:
    """1 for a number or a time, 2 to 4 for a point in one cell, and else 0."""
    if is_number(cell) or is_clock(cell):
        return 1
    parts = unpack(cell) if len(cell) < 120 and "\t" not in cell else []
    return len(parts) if 2 <= len(parts) <= 4 and all(map(is_number, parts)) else 0


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """`.` or `,`: the one that most of a table's numbers use."""
    numbers = [cell for cell in map(str.strip, cells) if _PLAIN.fullmatch(cell)]
    # Where a comma also separates, a quoted 1,500 is as likely to be a thousand and a half.
    commas = sum("," in cell and not (separator == "," and _AMBIGUOUS.fullmatch(cell)) for cell in numbers)
    return "," if commas > sum("." in cell for cell in numbers) else "."


def number(cell: str, mark: str = ".") -> float:
    """NaN for an empty cell. Raises ValueError, with the reason, for what is not one number beyond doubt."""
    text = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if text.lower() in MISSING:
        return math.nan
    if _AMBIGUOUS.fullmatch(text):
        if mark not in text:
            raise ValueError(f"{text!r} may have a decimal mark or a thousands separator. Write it like the others")
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell[:40]!r} is not a number") from None


def clock_seconds(cell: str) -> float:
    """`1:02:03.5` or `2:03,5` in seconds. A date counts only in ISO order, where day and month cannot be confused."""
    text = cell.strip()
    if not (match := _STAMP.fullmatch(text)):
        raise ValueError(f"{cell[:40]!r} is not a time such as 0:01:02.5")
    hours, minutes, seconds, thousandths, half = match.groups()
    hour = int(hours or 0) % 12 + 12 * (half.lower() == "pm") if half else int(hours or 0)
    days = datetime.fromisoformat(text[:10]).toordinal() - 719163 if re.match(r"\d{4}-\d\d-\d\d", text) else 0
    return (
        ((days * 24 + hour) * 60 + int(minutes)) * 60 + float(seconds.replace(",", ".")) + int(thousandths or 0) / 1e3
    )


def name_of(cell: str) -> str:
    """A label or a body's id: without padding, and with one spelling for each accent and space."""
    return unicodedata.normalize("NFC", plain_cell(cell.replace("\0", "").replace("\xa0", " ").strip()))


def body_of(cell: str) -> str:
    """A body's id. A column of numbers with gaps in it is often saved with `1.0` for 1."""
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", name_of(cell)[:200])


def usual_spellings(names: Iterable[str], preferred: Sequence[str] = ()) -> dict[str, str]:
    """For each name, the `preferred` or else commonest of those that differ only by case, width, spacing or a stop."""
    counts = Counter(names)
    usual: dict[str, str] = {}
    for name in (*preferred, *sorted(counts, key=lambda name: (-counts[name], name != spelling(name)))):
        usual.setdefault(spelling(name), name)
    return {name: usual[spelling(name)] for name in counts}


def spelling(name: str) -> str:
    """What the spellings of one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".") or name


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """`joint3PositionX (mm)` as `joint`, `3`, `position`, `x`, `mm`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=^[XYZ])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return tuple(re.findall(r"\d+|[^\W\d_]+", spaced.lower()))
