"""Independent tasks, run in this process, in several, or on a Dask cluster, with the same results."""

import os
import threading
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import chdir, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kinecue.core.errors import KinecueError, KinecueWarning, warn
from kinecue.core.files import StrPath
from kinecue.jobs.receipts import Receipt

if TYPE_CHECKING:
    from kinecue.models.job import Progress

# Warning filters and the working folder belong to the whole process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.RLock()


class Task(NamedTuple):
    """`function(*arguments)`, where the function is at the top of a module and returns what JSON can hold."""

    name: str
    """What messages call it, such as the recording's path."""
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    """Small values whose `repr` says all there is to them."""
    inputs: tuple[Any, ...] = ()
    """The files and folders that it reads. Anything that is not an existing path is ignored."""
    outputs: tuple[StrPath, ...] = ()
    """The files that it writes."""


class Result(NamedTuple):
    name: str
    value: Any = None
    error: str | None = None
    """Why the task failed."""
    warnings: Sequence[str] = ()
    reused: bool = False
    """Whether it comes from an earlier run."""


@dataclass(frozen=True)
class Executor:
    jobs: int = 1
    """How many processes of this machine to use."""
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers have Kinecue and see the same files at the same paths."""
    resume: StrPath | None = None
    """A folder that keeps each result. A task is skipped if its arguments, inputs and outputs are as they were."""

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise KinecueError(f"--jobs must be 1 or more, not {self.jobs}.")
        if self.jobs > 1 and self.cluster:
            raise KinecueError("give --jobs or --cluster, not both. A cluster uses all of its workers.")

    def run(self, tasks: Sequence[Task], progress: Progress | None = None, stage: str = "") -> Generator[Result]:
        """A result for each task, in order. A task that fails, or kills its process, does not stop the others."""
        progress, said = progress or (lambda *_: None), set[str]()
        progress(stage, 0, len(tasks))
        with closing(self._results(tasks)) as results:
            for done, (task, result) in enumerate(zip(tasks, results, strict=True), 1):
                died = f"{task.name}: the process that worked on it died, perhaps for lack of memory."
                result = result or Result(task.name, error=died)
                for message in result.warnings:
                    if message not in said:
                        said.add(message)
                        warn(message)
                progress(stage, done, len(tasks))
                yield result

    def _results(self, tasks: Sequence[Task]) -> Generator[Result | None]:
        calls = [partial(_attempt, task, self.resume, Path.cwd() if self.cluster else None) for task in tasks]
        if self.cluster or min(self.jobs, len(calls)) > 1:
            from kinecue.jobs.workers import in_processes, on_cluster

            return on_cluster(calls, self.cluster) if self.cluster else in_processes(calls, min(self.jobs, len(calls)))
        return (call() for call in calls)


def sift(results: Generator[Result], failures: list[str], keep_going: bool) -> Iterator[Any]:
    """The values of the results that have one. The others raise, or with `keep_going` are added to `failures`."""
    errors, succeeded = [], False
    for result in results:
        if result.error is None:
            succeeded = True
            yield result.value
        elif keep_going:
            errors.append(result.error)
        else:
            results.close()  # Or the workers would carry on for as long as someone holds the error.
            raise KinecueError(result.error)
    if not succeeded:
        raise KinecueError("\n".join(dict.fromkeys(failures + errors)))
    failures += errors


def _attempt(task: Task, resume: StrPath | None, folder: Path | None) -> Result:
    if folder and not folder.is_dir():
        return Result(task.name, error=f"{task.name}: a worker has no folder {folder}. Workers need the same files.")
    with _ONE_AT_A_TIME, chdir(folder) if folder else nullcontext(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", KinecueWarning)
        try:
            call = f"{task.function.__module__}.{task.function.__qualname__}{task.arguments!r}"
            inputs = [path for path in task.inputs if isinstance(path, str | os.PathLike)]
            receipt = Receipt(resume, call, inputs, task.outputs) if resume else None
            if receipt and (kept := receipt.load()):
                return Result(task.name, kept["value"], None, kept["warnings"], reused=True)
            value = task.function(*task.arguments)
            said = [str(each.message) for each in caught if each.category is KinecueWarning]
            if receipt:
                receipt.save({"value": value, "warnings": said})
            return Result(task.name, value, None, said)
        except KinecueError as error:
            return Result(task.name, error=str(error))
        except Exception as error:  # Whatever one file sets off in a library, the others still get their turn.
            return Result(task.name, error=f"{task.name}: it failed with {type(error).__name__}: {error}")
