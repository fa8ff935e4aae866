"""Every reader on a small input and on one ten times the usual size, and large CSV files against bare Polars.

The files are written from the synthetic performer. `python -m benchmarks.readers PART` runs one of `formats`, `tools`,
`large` and `long`.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import kinecue
from benchmarks.measure import KINECUE, Row, fastest, print_table, run
from kinecue.core.events import Segment
from kinecue.io.recordings.writing import write_chunks
from kinecue.io.text import containers
from kinecue.synthetic import DEMO_MODEL, perform
from tests.io import samples, tool_samples

FRAMES, LABELS = 1800, 1000
"""The usual sizes: a minute at 30 frames/s, and a well-labelled hour."""
HOLISTIC_FRAMES = 90
"""Such projects record clips of a sign or two, of 543 points a frame."""
type Writers = dict[str, Callable[..., Path]]


def _minutes(count: float) -> Iterator[kinecue.Recording]:
    minute = perform(0, seconds=60).recording.slice(0, FRAMES)
    for i in range(int(np.ceil(count))):
        yield replace(minute, times=minute.times + 60 * i)


def _recording(frames: int) -> kinecue.Recording:
    parts = list(_minutes(frames / FRAMES))
    joined = {name: np.concatenate([getattr(part, name) for part in parts]) for name in ("times", "joints", "body_ids")}
    return replace(parts[0], **joined).slice(0, frames)


def _pair(case: str, unit: str, usual: int, prepare: Callable[[int], Callable[[], object]]) -> Iterator[Row]:
    def afresh(read: Callable[[], object]) -> object:
        containers._sheet.cache_clear()
        return read()

    small, large = (fastest(partial(afresh, prepare(size)), repeats) for size, repeats in ((usual, 3), (10 * usual, 2)))
    yield Row(case, f"{usual:,} {unit}", small)
    yield Row(case, f"{10 * usual:,} {unit}", large, note=f"{large / small:.1f} times the time")


def _readers(folder: Path, recordings: Writers, label_files: Writers) -> Iterator[Row]:
    def recording(name: str, frames: int) -> Callable[[], object]:
        (home := folder / f"{name} {frames}").mkdir()
        path = recordings[name](_recording(frames), home)
        return partial(kinecue.read, path, fps=30, layout="kinect-v2")

    def labels(name: str, count: int) -> Callable[[], object]:
        (home := folder / f"labels {name} {count}").mkdir()
        path = label_files[name]([Segment(2.0 * i + 1, 2.0 * i + 2, "wave") for i in range(count)], home)
        return partial(kinecue.read_labels, path, fps=samples.FPS)

    for name in recordings:
        yield from _pair(f"Read {name}", "frames", FRAMES, partial(recording, name))
    for name in label_files:
        yield from _pair(f"Read labels: {name}", "labels", LABELS, partial(labels, name))


def formats(folder: Path) -> Iterator[Row]:
    return _readers(folder, samples.RECORDINGS, samples.LABELS)


def tools(folder: Path) -> Iterator[Row]:
    def holistic(name: str, frames: int) -> Callable[[], object]:
        (home := folder / f"{name} {frames}").mkdir()
        return partial(kinecue.read, tool_samples.HOLISTIC[name](tool_samples.holistic_points(frames), home), fps=30)

    yield from _readers(folder, tool_samples.RECORDINGS | tool_samples.FLAT_RECORDINGS, tool_samples.LABELS)
    for name in tool_samples.HOLISTIC:
        yield from _pair(f"Read {name}", "frames", HOLISTIC_FRAMES, partial(holistic, name))


def _as_trackers_write(recording: kinecue.Recording) -> kinecue.Recording:
    """Four decimals, and joints that go missing: more values to the megabyte, and more to check."""
    joints = recording.joints.round(4)
    joints[::7, 0, [3, 24]] = np.nan
    return replace(recording, joints=joints)


def large(folder: Path) -> Iterator[Row]:
    import polars as pl

    path = folder / "wide.csv"
    write_chunks(map(_as_trackers_write, _minutes(200)), path, body=True)
    size = path.stat().st_size
    ours, bare = np.min(
        [[fastest(partial(read, path), 1) for read in (kinecue.read, pl.read_csv)] for _ in range(5)], 0
    )
    _, peak = run([sys.executable, "-c", f"import kinecue; kinecue.read({str(path)!r})"])
    yield Row("Bare `polars.read_csv`", f"{size / 1e6:.0f} MB", bare)
    note = f"{bare / ours:.2f} of Polars' speed, in {peak / size:.1f} times the file's size"
    yield Row("Read a wide CSV", f"{size / 1e6:.0f} MB", ours, peak, note)
    path.unlink()


def long(folder: Path) -> Iterator[Row]:
    path, seconds = folder / "long.csv", []
    for hours in (1, 10):
        write_chunks(_minutes(60 * hours), path, body=False)
        took, peak = run([KINECUE, "detect", DEMO_MODEL, path, "--format", "csv"])
        seconds.append(took)
        note = f"{path.stat().st_size / 1e6:.0f} MB" + f", {took / seconds[0]:.1f} times the time" * (hours > 1)
        yield Row("`kinecue detect` on a CSV", f"{hours} h", took, peak, note)
    path.unlink()


def rows(*parts: str) -> Iterator[Row]:
    """`long` runs only when asked for: the benchmark of the commands has the same case."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for part in parts or ("formats", "tools", "large"):
            yield from {"formats": formats, "tools": tools, "large": large, "long": long}[part](Path(folder))


if __name__ == "__main__":
    print_table(rows(*sys.argv[1:]))
