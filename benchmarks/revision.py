"""This checkout's speed beside another's, in interleaved runs: `python -m benchmarks.revision OTHER_CHECKOUT`.

Both use the other checkout's demo model, on synthetic takes, and only the documented interface.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import kinecue
from kinecue.io import write_recording

RUNS = 7
HERE = Path(kinecue.__file__).parents[1]


def best_of(work) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(model: str, folder: Path) -> None:
    """Print seconds for each row. It runs on either checkout."""
    recording, detector = kinecue.read(folder / "long.csv"), kinecue.Detector(model)
    rng, count = np.random.default_rng(0), 3000
    whole = recording.joints[~np.isnan(recording.joints).any(axis=(1, 2, 3)), 0][:count]
    hidden = np.where(rng.random((count // 10, whole.shape[1], 1)).repeat(10, axis=0) < 0.12, np.nan, whole)
    even = np.arange(count) / detector.info.rate

    def push(frames: np.ndarray, times: np.ndarray) -> None:
        for frame, moment in zip(frames, times.tolist(), strict=True):
            detector.push(frame, moment)
        detector.flush()

    rows = {
        "`push`, whole frames": lambda: push(whole, even),
        "`push`, uneven times and hidden joints": lambda: push(hidden, even + rng.uniform(0, 0.3, count) * even[1]),
        "`detect` on 20 minutes": lambda: detector.detect(recording),
        "Reading 20 minutes of CSV": lambda: kinecue.read(folder / "long.csv"),
    }
    for title, work in rows.items():
        print(title, best_of(work), sep="\t")


def run(source: Path, model: Path, folder: Path) -> dict[str, float]:
    def python(*arguments: object) -> str:
        environment = os.environ | {"PYTHONPATH": str(source)}
        return subprocess.check_output([sys.executable, "-P", *map(str, arguments)], env=environment, text=True)

    rows = dict(line.split("\t") for line in python(__file__, "--measure", model, folder).splitlines())
    command = best_of(lambda: python("-m", "kinecue", "detect", model, folder / "minute.csv"))
    return {title: float(seconds) for title, seconds in rows.items()} | {"`kinecue detect` on one minute": command}


def main() -> None:
    from kinecue.synthetic import perform

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    other = parser.parse_args().other / "src"
    model = other / "kinecue" / "synthetic" / "demo.onnx"
    with TemporaryDirectory() as folder:
        for name, seconds in (("minute", 60), ("long", 1200)):
            write_recording(perform(1, seconds=seconds).recording, Path(folder, f"{name}.csv"))
        for source in (HERE, other):
            compileall.compile_dir(source, quiet=1)
        pairs = [[run(source, model, Path(folder)) for source in (HERE, other)] for _ in range(RUNS)]
    print("| Median of interleaved runs | This checkout, ms | The other, ms | Ratio |\n|---|---|---|---|")
    for title in pairs[0][0]:
        ours, theirs = (statistics.median(pair[side][title] for pair in pairs) for side in (0, 1))
        print(f"| {title} | {1000 * ours:.0f} | {1000 * theirs:.0f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    measure(sys.argv[2], Path(sys.argv[3])) if sys.argv[1:2] == ["--measure"] else main()
