"""What the speed benchmarks share: a row of the table, and two ways to fill it."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

KINECUE = str(Path(sys.executable).with_name("kinecue"))
"""The installed command."""

# A child starts with its parent's peak memory, so a small process stands between this one and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Row:
    case: str
    size: str
    seconds: float
    peak_bytes: float | None = None
    note: str = ""

    def __str__(self) -> str:
        memory = f"{self.peak_bytes / 1e6:,.0f} MB" if self.peak_bytes else ""
        return f"| {self.case} | {self.size} | {duration(self.seconds)} | {memory} | {self.note} |"


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def run(command: Sequence[object], repeats: int = 1) -> tuple[float, float]:
    """The least seconds that a command takes, and its peak resident bytes. Needs Linux or macOS."""
    results = []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-c", _LAUNCHER, *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        seconds, peak = map(float, done.stdout.split())
        results.append((seconds, peak * (1 if sys.platform == "darwin" else 1024)))
    return min(results)


def fastest(call: Callable[[], object], repeats: int = 3) -> float:
    """The least seconds that a call takes."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def print_table(rows: Iterable[Row]) -> None:
    print("| Case | Input | Time | Peak memory | Note |\n|---|---|---|---|---|")
    for row in rows:
        print(row, flush=True)
