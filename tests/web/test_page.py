"""The exported page in Chromium, with a video as its camera. Its libraries and MediaPipe's models are local files."""

import functools
import os
import re
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import kinecue
from kinecue import Segment
from kinecue.io import write_labels
from kinecue.pose.kinds import HAND, POSE
from kinecue.web.export import CDN, LIBRARIES, export
from tests.pose import films
from tests.web import node

playwright = pytest.importorskip("playwright.sync_api")

LABEL = "<img src=x>hop"


@contextmanager
def opened(folder, video, real_data):
    """The page. It may have no script error, break no policy, and ask for nothing but what the manual lists."""
    names = filter(None, [os.environ.get("KINECUE_BROWSER"), "chromium", "chromium-browser", "google-chrome"])
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("the browser tests need Chromium on PATH, or its path in KINECUE_BROWSER")
    local = {f"{CDN}/{name}@{version}/": node.MODULES / name for name, version in LIBRARIES.items()}
    local |= {kind.url: real_data(kind.url.rpartition("/")[2]) for kind in (POSE, HAND)}
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder))
    home, faults = f"http://127.0.0.1:{server.server_port}/", []

    def answer(route):
        url, known = route.request.url, next(filter(route.request.url.startswith, local), None)
        if route.request.method != "GET" or not (known or url.startswith(home)):
            faults.append(url)
            route.abort()
        elif known:
            kind = {".mjs": "text/javascript", ".wasm": "application/wasm"}.get(url[url.rindex(".") :])
            route.fulfill(path=local[known] / url.removeprefix(known), content_type=kind)
        else:
            route.continue_()

    flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={video}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--enable-unsafe-swiftshader",
    ]
    threading.Thread(target=server.serve_forever).start()
    try:
        with playwright.sync_playwright() as driver:
            page = driver.chromium.launch(executable_path=chromium, args=flags).new_page()
            page.route("**/*", answer)
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(home)
            yield page
    finally:
        server.shutdown()
        server.server_close()
    assert not faults


def hopping(person, hops, fps):
    """A real picture of a person, which rises and falls for three seconds in every seven."""
    rise = np.sin(np.pi * np.clip((np.arange(7 * hops * fps) / fps % 7 - 2) / 3, 0, 1))
    return [films.placed((480, 640), (person, 100, int(150 - 140 * height))) for height in rise]


@pytest.mark.slow
def test_the_page_detects_from_its_camera_and_labels_stay_text(real_data, tmp_path, monkeypatch):
    node.need_node()
    films.use_models(real_data, monkeypatch)
    person, takes = films.cv2.resize(films.standing(real_data), (270, 480)), tmp_path / "takes"
    takes.mkdir()
    films.film(takes / "hops.avi", hopping(person, 4, 5), fps=5)
    write_labels([Segment(2 + 7 * i, 5 + 7 * i, LABEL) for i in range(4)], takes / "hops.labels.csv")
    export(kinecue.train(takes, tmp_path / "model.onnx", epochs=5).path, tmp_path / "site")
    # Chromium plays a file of JPEG pictures at 30 a second.
    video = tmp_path / "camera.mjpeg"
    video.write_bytes(b"".join(films.cv2.imencode(".jpg", picture)[1].tobytes() for picture in hopping(person, 1, 30)))
    with opened(tmp_path / "site", video, real_data) as page:
        playwright.expect(page.locator("#status")).to_have_text(re.compile("Watching|Stopped"), timeout=90_000)
        assert page.inner_text("#status") == f"Watching for: {LABEL}"
        playwright.expect(page.locator("#events")).to_contain_text(f"{LABEL} × 1body", timeout=90_000)  # noqa: RUF001
        assert not page.locator("img").count()


def test_mediapipe_s_script_names_no_server():
    node.need_node()
    assert not re.search(rb"https?://", (node.MODULES / "@mediapipe/tasks-vision/vision_bundle.mjs").read_bytes())
