"""DeepLabCut's `.h5`: a pandas table whose columns are (scorer, [individual,] body part, x | y | z | likelihood).

pandas would unpickle parts of the file, which can run code. Here it is read without pandas.
"""

import pickle
import pickletools
from io import BytesIO
from typing import Any, NoReturn

import numpy as np

from kinecue.io.formats.animals.hdf5 import animals, member, text, texts
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses

type Columns = dict[tuple[str, ...], np.ndarray]


def tables(file: Any) -> list[Any]:
    import h5py

    own = (file[name] for name in file if isinstance(file.get(name, getlink=True), h5py.HardLink))
    return [group for group in own if text(group.attrs.get("pandas_type", "")) in ("frame", "frame_table")]


def read(file: Any, options: ReadOptions) -> Poses:
    # Refining tracks leaves its result under `tracks`, beside or in place of the usual key.
    group = min(tables(file), key=lambda group: group.name != "/df_with_missing")
    frames, columns = _table_form(group) if "table" in group else _fixed_form(group)
    if frames.dtype.kind not in "iu":
        raise ValueError("its rows are labelled pictures, and not the frames of a video")
    if not columns or any(len(name) not in (3, 4) for name in columns):
        raise ValueError("its columns are not named by scorer, body part and coordinate")
    by_name = {(name[1] if len(name) == 4 else "", *name[-2:]): values for name, values in columns.items()}
    if len(by_name) < len(columns):
        raise ValueError("it has the same body part from several scorers")
    # The individual `single` holds landmarks of the arena.
    names = [name for name in by_name if name[0] != "single"] or list(by_name)
    individuals, parts, axes = (list(dict.fromkeys(level)) for level in zip(*names, strict=True))
    if len(individuals) * len(parts) > len(names):
        raise ValueError("its individuals have different body parts")

    def stacked(axis: str) -> np.ndarray:
        values = [by_name[animal, part, axis] for animal in individuals for part in parts]
        return np.stack(values, axis=1, dtype=np.float32).reshape(-1, len(parts))

    points = np.stack([stacked(axis) for axis in ("xyz" if "z" in axes else "xy")], axis=-1)
    ids = np.tile(individuals, len(frames)) if individuals != [""] else None
    scores = stacked("likelihood") if "likelihood" in axes else None
    return animals("deeplabcut", frames.repeat(len(individuals)), parts, points, scores, ids)


def _table_form(group: Any) -> tuple[np.ndarray, Columns]:
    table = member(group, "table")
    rows = table[()]
    columns: Columns = {}
    for block in (field for field in rows.dtype.names if field.startswith("values_block")):
        names = (tuple(map(text, name)) for name in _plain_values(bytes(table.attrs[f"{block}_kind"])))
        columns |= dict(zip(names, rows[block].T, strict=True))
    return rows["index"], columns


def _fixed_form(group: Any) -> tuple[np.ndarray, Columns]:
    columns: Columns = {}
    for block in range(group.attrs["nblocks"]):
        key = f"block{block}_items"
        levels = [
            np.array(texts(group, f"{key}_level{level}"))[member(group, f"{key}_label{level}")[()]].tolist()
            for level in range(group.attrs.get(f"{key}_nlevels", 0))
        ]
        if levels:
            columns |= dict(zip(zip(*levels, strict=True), member(group, f"block{block}_values")[()].T, strict=True))
    return member(group, "axis1")[()] if "axis1" in group else np.array([""]), columns


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise ValueError(f"its column names call for {module}.{name}, and nothing in a file is run")


def _plain_values(data: bytes) -> Any:
    """Lists, tuples, text and numbers. Anything else needs a class or function, and none is given."""
    # A pickle can also ask for a huge table of the objects that it repeats.
    if any(code.name.endswith("PUT") and place > len(data) for code, place, _ in pickletools.genops(data)):  # type: ignore[operator]
        raise ValueError("its column names are damaged")
    try:
        names = _PlainUnpickler(BytesIO(data), encoding="utf-8").load()
    except (pickle.UnpicklingError, EOFError) as error:
        raise ValueError(f"its column names are damaged ({error})") from None
    if not all(isinstance(name, tuple) and all(isinstance(word, str | int) for word in name) for name in names):
        raise ValueError("its columns are not named by scorer, body part and coordinate")
    return names
