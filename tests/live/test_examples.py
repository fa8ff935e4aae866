"""Each file in examples/, run as a user would."""

import re
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from kinecue import Detector
from kinecue.io import write_recording
from kinecue.synthetic import perform
from tests.cli.commands import run
from tests.live.wire import PATIENCE, Live, lines, posix, until_mid_wave

EXAMPLES, HERE = Path(__file__).parents[2] / "examples", "ws://127.0.0.1:0"


def test_the_receiver_prints_what_the_sender_performs(model, tmp_path):
    pytest.importorskip("websockets")
    write_recording(perform(0, script=[("squat", 1.0)], tempo=1).recording.slice(0, 90), tmp_path / "take.csv")
    with Live(model, "--from", HERE, "--to", HERE) as live:
        arguments = [sys.executable, EXAMPLES / "receiver.py", live.addresses[0]]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as receiver:
            try:
                subprocess.run(
                    [sys.executable, EXAMPLES / "sender.py", tmp_path / "take.csv", arguments[2]], check=True
                )
                threading.Timer(1, live.terminate).start()
                printed = receiver.communicate(timeout=PATIENCE)[0]
            finally:
                receiver.kill()
    assert printed.startswith("0 starts squat\n0 ends squat after ")


@pytest.mark.slow
def test_the_page_shows_events(model):
    browsers = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
    pages = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=EXAMPLES))
    threading.Thread(target=pages.serve_forever, daemon=True).start()
    with pages, Live(model, "--to", HERE, "--silence", "inf") as live, browsers.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"http://127.0.0.1:{pages.server_port}/receiver.html?port={live.addresses[0].rpartition(':')[2]}")
        pages.shutdown()
        page.get_by_text("Waiting").wait_for()
        live.stdin.write(lines(until_mid_wave()))
        page.get_by_role("heading", name="wave").wait_for()
        assert page.get_by_role("listitem").inner_text().startswith("squat, ")


def test_bare_onnx_runtime_gives_the_detectors_scores(model, tmp_path):
    detector, expected = Detector(model), []
    recording = perform(0, script=[("squat", 1.0)], fps=detector.info.rate).recording
    write_recording(recording, tmp_path / "take.csv")
    detector.detect(recording, lambda body, times, scores: expected.extend(scores))
    arguments = [sys.executable, EXAMPLES / "bare_onnx.py", model, tmp_path / "take.csv"]
    rows = [line.split() for line in subprocess.check_output(arguments, text=True).splitlines()]
    assert len(rows) == len(recording.times) - detector.info.delay
    assert {row[1] for row in rows} >= {"background", "squat"}
    assert [float(row[2]) for row in rows] == pytest.approx([max(row) for row in expected[: len(rows)]], abs=2e-3)


@posix
@pytest.mark.slow
def test_the_manuals_commands_run(tmp_path, monkeypatch):
    pytest.importorskip("websockets")
    monkeypatch.chdir(tmp_path)
    script = "".join(
        re.findall(r"```sh\n(.*?)```", (EXAMPLES.parent / "docs" / "live.md").read_text("utf-8"), re.DOTALL)
    )
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        script = script.replace("8765", "0").replace("9001", str(receiver.getsockname()[1]))
        setup, *commands = (line.split()[1:] for line in script.splitlines())
        run(*setup)
        for _, *arguments in commands:
            with Live(*arguments) as live:
                assert live.addresses or live.events(1)[0]["type"] == "start"
                live.terminate()
                live.rest()
