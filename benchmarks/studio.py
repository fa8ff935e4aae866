"""The studio in headless Chromium: opening a short and a very long take, working in it, and a folder of many takes.

Usage: python -m benchmarks.studio. It needs Playwright, `chromium` on PATH, and Linux, for /proc. Takes are synthetic.
"""

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from playwright.sync_api import Page, sync_playwright
from websockets.sync.client import connect

from benchmarks.measure import KINECUE, Row, duration, fastest, print_table
from kinecue.io import write_labels
from kinecue.io.recordings.writing import write_chunks
from kinecue.synthetic import perform

MINUTES = {"1 minute": 1, "10 minutes": 10, "3 hours": 180}
MANY_TAKES = 1000
_PLACES = ("#source-title", "#ws-help")
_DRAWN = "document.getElementById('label-skeleton').getContext('2d').getImageData(0, 200, 720, 1).data.some(Boolean)"


@contextmanager
def studio(folder: Path) -> Iterator[tuple[Page, int]]:
    """A tab that shows the studio on `folder`, and the id of the studio's process."""
    command = [KINECUE, "studio", str(folder), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            size = {"width": 1280, "height": 760}
            page = browser.new_page(viewport=size, bypass_csp=True)
            page.goto(re.search(r"http://\S+", process.stderr.readline())[0] + "#train")
            page.wait_for_selector("#train-view")
            yield page, process.pid
        finally:
            process.terminate()


def _write_take(path: Path, minutes: int) -> int:
    """One minute of the performer, repeated. Returns the number of labels."""
    take = perform(1, seconds=60)
    shifts = range(0, 60 * minutes, 60)
    write_chunks((replace(take.recording, times=take.recording.times + shift) for shift in shifts), path, body=True)
    labels = [replace(s, start=s.start + shift, end=s.end + shift) for shift in shifts for s in take.segments]
    write_labels(labels, path.with_suffix(".labels.csv"))
    return len(labels)


def _timed(page: Page, action: Callable[[], object], done: str) -> float:
    start = time.perf_counter()
    action()
    page.wait_for_function(done)
    return time.perf_counter() - start


def _take_rows(size: str, minutes: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        labels = _write_take(path := Path(folder, "take1.csv"), minutes)
        size = f"{size}, {path.stat().st_size / 1e6:.0f} MB, {labels:,} labels"
        with studio(Path(folder)) as (page, pid):
            saved = "document.getElementById('saving').textContent === 'Saved'"
            seconds = _timed(page, lambda: page.evaluate("location.hash = '#label'"), f"{saved} && {_DRAWN}")
            peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024
            yield Row("Studio: open a take", size, seconds, peak, "until its skeleton and labels show")
            page.keyboard.press("ArrowDown")
            page.keyboard.press("Space")
            keys = ["Delete", "Control+z", "Control+y", "Control+z"]
            seconds = min(_timed(page, lambda key=key: page.keyboard.press(key), saved) for key in keys)
            yield Row("Studio: change a label", size, seconds, note="from the key until it is on disk")


def _folder_row() -> Row:
    with TemporaryDirectory() as folder:
        _write_take(Path(folder, "take0.csv"), 1)
        for number in range(1, MANY_TAKES):
            for suffix in (".csv", ".labels.csv"):
                os.link(Path(folder, f"take0{suffix}"), Path(folder, f"take{number}{suffix}"))
        with studio(Path(folder)) as (page, _):
            seconds = fastest(
                lambda: page.evaluate("fetch('api/project').then((answer) => answer.json()).then(() => 0)")
            )
    return Row("Studio: look at the folder again", f"{MANY_TAKES:,} takes", seconds)


def _delay_row() -> Row:
    """Frames are sent at five times their true speed, and each event is timed from the frame that fired it."""
    recording = perform(1, seconds=180).recording
    with TemporaryDirectory() as folder, studio(Path(folder)) as (page, _):
        ports = {"source": {"layout": "kinect-v2", "dims": 3}, "output": {"on": True}}
        for action, fields in ports.items():
            page.request.post(urljoin(page.url, f"api/{action}"), data={"kind": "ws", "port": 0, **fields})
        page.click("nav [href='#live']")
        addresses = (re.search(r"ws://[\d.:]+", page.inner_text(f"{place}:has-text('ws://')"))[0] for place in _PLACES)
        with connect(next(addresses)) as sender, connect(next(addresses)) as receiver:
            sent, delays = {}, []
            for moment, joints in zip(recording.times.tolist(), recording.joints[:, 0].tolist(), strict=True):
                frame = json.dumps({"time": moment, "joints": joints})
                sent[moment] = time.perf_counter()
                sender.send(frame)
                with suppress(TimeoutError):
                    while event := json.loads(receiver.recv(1 / 150)):
                        delays.append(time.perf_counter() - sent[event.get("ended_at", event["detected_at"])])
    note = f"median, with the live view open; the slowest took {duration(max(delays))}"
    return Row("Studio: frame in to event out, by WebSocket", f"{len(delays)} events", median(delays), note=note)


def rows() -> Iterator[Row]:
    for size, minutes in MINUTES.items():
        yield from _take_rows(size, minutes)
    yield _folder_row()
    yield _delay_row()


if __name__ == "__main__":
    print_table(rows())
