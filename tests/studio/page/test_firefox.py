"""The main path in Firefox. Playwright drives only its own build, so this speaks WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from pythonosc.osc_message import OscMessage
from websockets.sync.client import connect

from tests.studio.page.using import LABELS_ROW, frames, poses, saved, send

CONTROL, TAB = "\ue009", "\ue004"


class Firefox:
    def __init__(self, socket, until):
        self._socket, self._until, self._ids = socket, until, count(1)
        self.faults = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self._call("browsingContext.setViewport", context=self._tab, viewport={"width": 1366, "height": 680})

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def wait(self, selector, script="true"):
        """The first true value of `script`, in which `e` is the element, once that is shown and enabled."""
        found = f"document.querySelector({json.dumps(selector)})"
        expression = (
            f"JSON.stringify(((e) => !!e?.checkVisibility() && !e.matches(':disabled') && ({script}))({found}))"
        )
        asked = {"expression": expression, "target": {"context": self._tab}, "awaitPromise": False}
        return self._until(lambda: json.loads(self._call("script.evaluate", **asked)["result"]["value"]))

    def box(self, selector):
        return self.wait(selector, "e.scrollIntoView({block: 'nearest'}), e.getBoundingClientRect()")

    def drag(self, start, end):
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in (start, end)]
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        self._act("pointer", [moves[0], down, moves[1], up])

    def click(self, selector):
        box = self.box(selector)
        self.drag(*[(box["x"] + min(box["width"] / 2, 15), box["y"] + box["height"] / 2)] * 2)

    def press(self, *chords):
        """Each chord's keys go down in turn, and then up."""
        self._act(
            "key", [{"type": way, "value": key} for chord in chords for way in ("keyDown", "keyUp") for key in chord]
        )

    def fill(self, selector, text):
        self.click(selector)
        self.press(CONTROL + "a", *str(text), TAB)

    def _act(self, kind, actions):
        self._call("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._ids)), "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(120))).get("id") != number:
            if answer["params"]["level"] == "error":
                self.faults.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]


@pytest.fixture
def firefox(tmp_path, until):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox on PATH")
    (profile := tmp_path / "profile").mkdir()
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with (tmp_path / "firefox.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            address = until(lambda: re.search(r"ws://\S+(?=\n)", (tmp_path / "firefox.log").read_text()))[0]
            with connect(f"{address}/session", open_timeout=120) as socket:
                yield (browser := Firefox(socket, until))
        finally:
            process.terminate()
    assert not browser.faults


def test_recording_labelling_training_and_correcting_work_in_firefox(
    serve, firefox, project, trained, osc_receiver, until
):
    served, take = serve(), project.folder / "take1.csv"
    performer = {"a": poses([("wave", 2.25)], 7)}
    is_drawn = "e.getContext('2d').getImageData(0, 0, e.width, e.height).data.some(Boolean)"
    with connect(served.listen()) as sender:
        firefox.open(served.url)
        for name, value in {"gestures": "wave", "repeats": 1, "countdown": 0}.items():
            firefox.fill(f"#record-form [name={name}]", value)
        firefox.click("#record-form [name=free]")
        firefox.click("#record-start")
        firefox.wait("#record-stop")
        send(sender, frames(performer))
        firefox.click("#recorded-check")
        firefox.wait("#saving", "e.textContent === 'Saved'")
        firefox.wait("#label-skeleton", is_drawn)
        box = firefox.box("#timeline")
        firefox.drag(*((box["x"] + box["width"] * share, box["y"] + LABELS_ROW) for share in (0.8, 0.9)))
        until(lambda: saved(take)[1:] == [("wave", 4.8, 5.4)])
        firefox.press(CONTROL + "z")
        until(lambda: len(saved(take)) == 1)

        firefox.click("#train-link")
        firefox.click("#train-start")
        firefox.wait("#figures", "e.textContent.includes('1 of 1')")
        firefox.click("#results [href='#live']")
        firefox.wait("#model-name", "e.textContent === 'model.onnx'")
        firefox.fill("#osc-output [name=port]", osc_receiver.getsockname()[1])
        firefox.click("#osc-output [name=on]")
        firefox.wait("#osc-help")
        send(sender, frames(performer, time=lambda frame: 7 + frame / 30))
        assert OscMessage(osc_receiver.recv(1000)).params[1] == "wave"
        firefox.click("#events button")
        firefox.wait("#correction-skeleton", is_drawn)
        firefox.click("#correction-form .primary")
        firefox.wait("#retrain")
    assert saved(project.folder / "correction1.csv") == []
