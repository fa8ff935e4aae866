import os
import shutil
import socket
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import uvicorn

import kinecue
from kinecue.io.options import ReadOptions
from kinecue.live.guard import Guard
from kinecue.studio.app import application
from kinecue.studio.server import opened
from kinecue.studio.training import process
from kinecue.studio.training.job import Training
from kinecue.training.summary import Summary
from tests.studio.page.using import expect, playwright, variant_of


class Served:
    """A studio in this process, which starts quickly and lets a test put stand-ins in."""

    def __init__(self, folder, source=None, **reading):
        self._running = ExitStack()
        listener = self._running.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self.studio = self._running.enter_context(opened(folder, source, reading=ReadOptions.of(**reading)))
        config = uvicorn.Config(application(self.studio, Guard()), log_config=None, lifespan="off")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()

    def listen(self, layout="kinect-v2"):
        """The address for a sender."""
        self.studio.live.choose_source({"kind": "ws", "port": 0, "layout": layout, "dims": 3})
        return self.studio.status()["source"]["title"]

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
        self._running.close()


@pytest.fixture
def serve(project, caplog):
    """`serve()` starts a studio on the project, which must log no fault of its own."""
    started = []

    def start(*arguments, **reading):
        started.append(Served(project.folder, *arguments, **reading))
        return started[-1]

    yield start
    for served in started:
        served.stop()
    assert not [record.getMessage() for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture(scope="package")
def browser():
    names = filter(None, [os.environ.get("KINECUE_BROWSER"), "chromium", "chromium-browser", "google-chrome"])
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("the browser tests need Chromium on PATH, or its path in KINECUE_BROWSER")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, serve):
    """`visit(served, "#label")` opens a tab. No tab may have a script error, or ask any other server for anything."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 680}) as context:

        def open_tab(served, place=""):
            context.set_default_timeout(60_000)
            page, home = context.new_page(), urlsplit(served.url)[:2]
            page.on("pageerror", lambda error: faults.append(error.stack or error.message))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.on("request", lambda sent: urlsplit(sent.url)[:2] != home and faults.append(sent.url))
            page.goto(served.url + place)
            page.wait_for_selector("main:not([hidden])")
            return page

        yield open_tab
    assert not faults


@pytest.fixture
def trained(project, model, monkeypatch):
    """`trained()` finishes a training at once, and so does the page's button.

    A stand-in replaces the fitting: each model is the bundled one under a new identity, measured on all its takes.
    """
    runs = []

    def fit(takes, output, progress=None, **_):
        runs.append([project.name(take) for take in takes])
        info = variant_of(model, output, number=len(runs))
        return Summary(output, info, {}, kinecue.evaluate(output, takes))

    def train(takes=None):
        process.run(project, takes or project.takes(), {}, lambda *_: None)

    monkeypatch.setattr(process, "train", fit)
    monkeypatch.setattr(Training, "start", lambda self, takes, fields: train(takes))
    train.runs = runs
    return train


@pytest.fixture(scope="package")
def person(real_data):
    """A real picture of a person who stands at a quarter of its width."""
    cv2, _ = pytest.importorskip("cv2"), pytest.importorskip("mediapipe")
    _, picture = cv2.VideoCapture(str(real_data("users-files") / "video" / "balancing_cam01.mp4")).read()
    return cv2.resize(picture[250:1250, 180:], None, fx=0.5, fy=0.5)
