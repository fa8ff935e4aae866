"""The commands as users run them, start-up included, on synthetic takes: `python -m benchmarks.commands [PART]...`.

The parts are start, long, evaluate and jobs. `long` writes a 0.9 GB file into the temporary folder.
"""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import kinecue
from benchmarks.measure import KINECUE, Row, print_table, run
from kinecue.cli.main import COMMANDS
from kinecue.io import write_labels, write_recording
from kinecue.io.recordings.writing import write_chunks
from kinecue.synthetic import DEMO_MODEL, perform

DETECT = (KINECUE, "detect", DEMO_MODEL)


def _takes(folder: Path, count: int) -> Path:
    """One-minute labelled takes, each by another performer."""
    for seed in range(count):
        if not (path := folder / str(count) / f"take{seed}.csv").exists():
            take = perform(seed)
            write_recording(take.recording, path)
            write_labels(take.segments, path.with_suffix(".labels.csv"))
    return folder / str(count)


def _in_turns(commands: dict[str, tuple], turns: int) -> dict[str, tuple[float, float]]:
    """Each command's best run. Taking turns spreads a busy moment of the machine over all of them."""
    runs = [[run(command) for command in commands.values()] for _ in range(turns)]
    return dict(zip(commands, map(min, zip(*runs, strict=True)), strict=True))


def start(folder: Path) -> Iterator[Row]:
    take, floor = _takes(folder, 1) / "take0.csv", 'python -c "import numpy, onnxruntime"'
    commands = {
        floor: (sys.executable, "-c", "import numpy, onnxruntime"),
        "kinecue --help": (KINECUE, "--help"),
        **{f"kinecue {name} --help": (KINECUE, name, "--help") for name in COMMANDS},
        "kinecue detect": (*DETECT, take),
        "kinecue detect --scores": (*DETECT, take, "--scores", folder / "scores.csv"),
    }
    best = _in_turns(commands, 9)
    for case, (seconds, peak) in best.items():
        note = "" if case == floor else f"{seconds / best[floor][0]:.2f}x the two imports"
        yield Row(f"`{case}`", "1 minute" if take in commands[case] else "", seconds, peak, note)
    yield Row("`kinecue demo`", "", *run((KINECUE, "demo", folder / "demo")))


def long(folder: Path) -> Iterator[Row]:
    pieces = [perform(seed, seconds=600).recording for seed in range(6)]
    path, first = folder / "long.csv", {}
    for hours in (1, 10):
        chunks = (replace(piece, times=piece.times + 600 * i) for i, piece in enumerate(pieces * hours))
        write_chunks(chunks, path, body=False)
        for flag, scores in (("", ()), (" --scores", ("--scores", folder / "scores.csv"))):
            seconds, peak = run((*DETECT, path, *scores), 2)
            note = f"{seconds / first[flag]:.1f}x the 1-hour time" if flag in first else ""
            first.setdefault(flag, seconds)
            yield Row(f"`kinecue detect{flag}`", f"{hours} h, {path.stat().st_size / 1e6:.0f} MB", seconds, peak, note)
    path.unlink()


def evaluate(folder: Path) -> Iterator[Row]:
    for count in (1, 200):
        command = (KINECUE, "evaluate", DEMO_MODEL, _takes(folder, count), "--report", folder / "report.html")
        yield Row("`kinecue evaluate --report`", f"{count} x 1 minute", *run(command, 2))


def jobs(folder: Path) -> Iterator[Row]:
    from distributed import LocalCluster

    detect, size = (*DETECT, _takes(folder, 200), "--format", "csv"), "200 x 1 minute"
    best = _in_turns({"1": detect, "2": (*detect, "--jobs", "2")}, 3)
    alone = best["1"][0]
    yield Row("`kinecue detect`", size, *best["1"])
    yield Row("`kinecue detect --jobs 2`", size, *best["2"], f"{alone / best['2'][0]:.2f}x as fast")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        on_dask = (*detect, "--cluster", cluster.scheduler_address)
        if subprocess.check_output(on_dask) != subprocess.check_output(detect):
            raise RuntimeError("Dask gave other detections than one process.")
        seconds, _ = run(on_dask, 2)
    yield Row(
        "`kinecue detect --cluster`, 2 workers", size, seconds, None, f"{alone / seconds:.2f}x as fast, identical"
    )
    yield Row("`kinecue detect --resume`, all done", size, *run((*detect, "--resume", folder / "done"), 3))


PARTS = {part.__name__: part for part in (start, long, evaluate, jobs)}


def rows(*parts: str) -> Iterator[Row]:
    # As pip does when it installs. An editable checkout may have no bytecode.
    compileall.compile_dir(Path(kinecue.__file__).parent, quiet=1)
    with TemporaryDirectory() as folder:
        for part in parts or PARTS:
            yield from PARTS[part](Path(folder))


if __name__ == "__main__":
    print_table(rows(*sys.argv[1:]))
