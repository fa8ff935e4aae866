"""Other processes to make calls in. Answers come in the calls' order, with None for a call that killed its process."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any

from kinecue.core.errors import KinecueError, require, warn
from kinecue.jobs.receipts import program

CONNECT_SECONDS = 10


def in_processes[Answer](calls: Sequence[Callable[[], Answer]], jobs: int) -> Generator[Answer | None]:
    """Each process is a pool of its own, because a death breaks a whole pool and hides which call caused it."""
    threads = max(1, (os.process_cpu_count() or 1) // jobs)
    idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()

    def start() -> ProcessPoolExecutor:
        # A fork would copy the runtimes' locks without their threads.
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare, (threads,))

    def make(call: Callable[[], Answer]) -> Answer | None:
        pool = idle.get()
        try:
            return pool.submit(call).result()
        except BrokenExecutor:
            pool.shutdown()
            pool = start()
            return None
        finally:
            idle.put(pool)

    for _ in range(jobs):
        idle.put(start())
    try:
        with ThreadPoolExecutor(jobs) as waiters:
            yield from waiters.map(make, calls)
    finally:
        while not idle.empty():
            idle.get().shutdown(wait=False)


def _prepare(threads: int) -> None:
    for name in ("OMP_NUM_THREADS", "POLARS_MAX_THREADS"):
        os.environ.setdefault(name, str(threads))
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches every process. Only the parent should speak.
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def on_cluster[Answer](calls: Sequence[Callable[[], Answer]], address: str) -> Generator[Answer | None]:
    """Dask gives the calls of a lost worker to others, and gives up on a call that has killed several."""
    require("cluster", "--cluster", "distributed")
    from distributed import KilledWorker

    with _connected(address) as client:
        try:
            for future in [client.submit(call, pure=False) for call in calls]:
                try:
                    yield future.result()
                except KilledWorker:
                    yield None
                future.release()
        except (CancelledError, OSError) as error:
            raise KinecueError(f"--cluster {address}: the scheduler was lost. Run the command again.") from error


@contextmanager
def _connected(address: str) -> Generator[Any]:
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    # It logs a traceback for each failure that is raised here anyway.
    log = logging.getLogger("distributed.client")
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        try:
            get_address_host_port(address)
            client = stack.enter_context(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError) as error:
            raise KinecueError(
                f"--cluster {address}: no Dask scheduler answers there. Give the address that `dask scheduler` prints."
            ) from error
        mend = "Install the same Kinecue for the scheduler and every worker, and restart them."
        try:
            client.run_on_scheduler(program)
            programs = client.run(program)
        except Exception as error:  # Whatever the other side's import raised.
            raise KinecueError(f"--cluster {address}: it cannot load Kinecue ({error}). {mend}") from error
        if others := [worker for worker, theirs in programs.items() if theirs != program()]:
            raise KinecueError(f"--cluster {address}: worker {others[0]} has another Kinecue. {mend}")
        if not programs:
            warn(f"the cluster at {address} has no workers yet. Waiting for one.")
        yield client
