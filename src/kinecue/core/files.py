"""Writing files whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kinecue.core.errors import KinecueError

StrPath = str | os.PathLike[str]


def is_closed_pipe(error: Exception) -> bool:
    """Whether a write failed because its reader has left. Windows reports that as EINVAL, and others as EPIPE."""
    return isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path to write to. It takes the place of `path` only if the block ends without an error."""
    target = Path(path)
    scratch = target.parent / f".{target.name}.{os.urandom(4).hex()}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise KinecueError(f"{target}: cannot be written: {error.strerror or error}.") from error
