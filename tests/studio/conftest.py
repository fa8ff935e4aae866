import json
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest

from kinecue.io import write_labels, write_recording
from kinecue.studio.folder.project import Project
from kinecue.synthetic import perform


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def add_take(project):
    """`add_take("a.csv", seconds=5)` saves a synthetic take, with its labels if `labelled`, and returns its path."""

    def add(name="take1.csv", labelled=False, seed=1, **performance):
        take, path = perform(seed, **performance or {"seconds": 10}), project.folder / name
        write_recording(take.recording, path)
        if labelled:
            write_labels(take.segments, path.with_suffix(".labels.csv"))
        return path

    return add


@pytest.fixture
def until():
    """`until(check)` returns the first true result of `check()`. It gives up only so that a fault cannot hang a run."""

    def wait(check):
        for _ in range(4000):
            if result := check():
                return result
            time.sleep(0.03)
        pytest.fail("it never happened")

    return wait


@pytest.fixture
def osc_receiver():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(30)
        yield receiver


class Studio:
    """`kinecue studio` in a process of its own."""

    def __init__(self, folder, *options):
        command = [sys.executable, "-m", "kinecue", "studio", folder, "--no-browser", "--port", "0", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        greeting = self.process.stderr.readline()
        assert "http://" in greeting, greeting + self.stop()
        self.url = re.search(r"http://\S+", greeting)[0]
        self.address = urlsplit(self.url).netloc

    def request(self, path, body=None, **headers):
        """The status, the text and the headers."""
        connection = HTTPConnection(self.address, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            answer = response.status, response.read().decode(), response.headers
        connection.close()
        return answer

    def get(self, action, **fields):
        return self._answer(self.request(f"/api/{action}?{urlencode(fields)}"))

    def post(self, action, **fields):
        return self._answer(self.request(f"/api/{action}", json.dumps(fields)))

    def stop(self):
        """What it wrote after its greeting."""
        self.process.terminate()
        return self.process.communicate(timeout=30)[1]

    @staticmethod
    def _answer(response):
        assert response[0] == 200, response[1]
        return json.loads(response[1])


@pytest.fixture(scope="module")
def launch():
    """`launch(folder, *options)` starts a studio that lasts until the module's last test, unless it is stopped."""
    with ExitStack() as running:

        def start(*arguments):
            studio = Studio(*arguments)
            running.enter_context(studio.process)
            running.callback(studio.process.kill)
            return studio

        yield start


@pytest.fixture
def start(launch, project):
    """`start(*options)` starts a studio on the project for one test, which must leave no traceback in its log."""
    started = []

    def start_one(*options):
        started.append(launch(project.folder, *options))
        return started[-1]

    yield start_one
    for studio in started:
        if studio.process.poll() is None:
            assert "Traceback" not in studio.stop()
