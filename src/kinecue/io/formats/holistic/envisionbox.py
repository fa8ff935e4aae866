"""EnvisionBox's CSV of the body. Its header says RIGHT_EYE_OUTER twice, the first time for RIGHT_EYE_INNER."""

from collections.abc import Iterator
from pathlib import Path

from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.tables.columns import make_plan
from kinecue.io.tables.header import find_shape
from kinecue.io.tables.reader import read_planned
from kinecue.io.text.table_file import TableFile


def read(path: Path, options: ReadOptions) -> Iterator[Poses]:
    shape = find_shape(TableFile(path, options.sheet))
    names = [name.upper() for name in shape.names]
    eye = names.index("X_RIGHT_EYE") if "X_RIGHT_EYE" in names else 0
    mended = [name.replace("RIGHT_EYE_OUTER", "RIGHT_EYE_INNER") for name in names[:eye]]
    shape = shape._replace(names=[*shape.names[:1], *mended[1:], *shape.names[max(eye, 1) :]])
    return read_planned(shape, make_plan(shape, path, options), options)
