"""Tables of labels."""

import csv
from pathlib import Path

from kinecue.io.options import Options
from kinecue.io.parsed import Label
from kinecue.io.text import plain_cell, read_text


def read(path: Path, options: Options) -> list[Label]:
    rows = enumerate(csv.DictReader(read_text(path).splitlines()), 2)
    return [
        Label(
            float(row["start"]),
            float(row["end"]),
            plain_cell(row["label"]),
            f"{path}, line {n}",
            body=plain_cell(row.get("body", "")),
        )
        for n, row in rows
    ]
