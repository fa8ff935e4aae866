"""Tables of poses."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from kinecue.core.layouts import layout_from_names
from kinecue.io.options import Options
from kinecue.io.parsed import Poses
from kinecue.io.text import plain_cell


def read(path: Path, options: Options) -> Iterator[Poses]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        first = file.readline().strip()
        if ";" in first:
            rows = [line.strip().split(";") for line in file if line.count(";") >= 20]
            joints = np.array([[cell.split() for cell in row[:20]] for row in rows], dtype=np.float32)
            labels = np.array([row[20][:1] for row in rows])
            yield Poses(
                "table",
                joints,
                np.arange(len(rows), dtype=float),
                None,
                layout_from_names(first.split(";")),
                labels=labels,
            )
            return
        header = first.split(",")
        start = 2 if header[1] == "body" else 1
        layout = layout_from_names([name[:-2] for name in header if name.endswith("_x")])
        reader = csv.reader(file)
        while rows := list(islice(reader, 8192)):
            values = np.array([[float(cell or "nan") for cell in row[start:]] for row in rows], dtype=np.float32)
            ids = np.array([plain_cell(row[1]) for row in rows]) if start == 2 else None
            clock = np.array([row[0] for row in rows], dtype=float)
            yield Poses("kinecue", values.reshape(len(rows), len(layout.joints), -1), clock, 1.0, layout, ids)
