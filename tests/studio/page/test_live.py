import json
import socket
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage
from websockets.sync.client import connect

import kinecue
from kinecue.takes.discovery import load_takes
from kinecue.web.export import files
from tests.studio.page.using import (
    click,
    drawn,
    expect,
    frames,
    go,
    is_whole_in_view,
    poses,
    send,
    variant_of,
)

WAVE = {"a": poses([("wave", 1.5)], 6)}
MID_WAVE = 90


def open_receiver(page):
    page.get_by_label("WebSocket port").fill("0")
    page.get_by_label("WebSocket, served").click()
    expect(page.locator("#ws-help")).to_be_visible()
    return connect(f"ws://127.0.0.1:{page.get_by_label('WebSocket port').input_value()}")


@pytest.mark.filterwarnings("ignore:.*MediaPipe does not give")
def test_the_model_in_use_is_exported_for_the_web(visit, serve, model):
    page = visit(serve(), "#live")
    with page.expect_download() as started:
        click(page, "Export for web")
    with zipfile.ZipFile(started.value.path()) as zipped:
        assert {name: zipped.read(name) for name in zipped.namelist()} == files(model)


def test_the_slider_does_not_fire_the_gesture_in_progress_again(visit, serve, until):
    served = serve()
    address, page = served.listen(), visit(served, "#live")
    with open_receiver(page) as receiver, connect(address) as sender:
        send(sender, frames(WAVE, stop=MID_WAVE - 20))
        events = [json.loads(receiver.recv(30))]
        for step in (1, 2):
            page.get_by_label("Sensitivity").press("ArrowRight")
            until(lambda step=step: served.studio.status()["sensitivity"] == step / 10)
            send(sender, frames(WAVE, MID_WAVE - 30 + 10 * step, MID_WAVE - 20 + 10 * step))
        send(sender, frames(WAVE, start=MID_WAVE))
        events.append(json.loads(receiver.recv(30)))
    assert [(event["type"], event["id"]) for event in events] == [("start", 1), ("end", 1)]
    assert events[1]["end"] == pytest.approx(3.5, abs=0.3)


def test_the_stated_pause_ends_a_set_and_outlasts_a_restart(visit, serve, until, project):
    page = visit(served := serve(), "#live")
    page.get_by_label("Pause that ends a set").fill("60")
    page.keyboard.press("Enter")
    until(lambda: "gap = 60" in "".join(map(Path.read_text, project.folder.glob("*.toml"))))
    served.stop()
    address, page = (served := serve()).listen(), visit(served, "#live")
    expect(page.get_by_label("Pause that ends a set")).to_have_value("60")
    with open_receiver(page) as receiver, connect(address) as sender:
        send(sender, frames({"a": poses([("wave", 1.5), ("wave", 8)], 16)}))
        events = [json.loads(receiver.recv(30)) for _ in range(4)]
    assert [(event["set"], event["count"]) for event in events[::2]] == [(1, 1), (1, 2)]


def test_a_gesture_in_progress_shows_its_count_and_how_far_it_has_come(visit, serve):
    served = serve()
    with connect(served.listen()) as sender:
        page = visit(served, "#live")
        send(sender, frames({"a": poses([("wave", 1), ("wave", 1)], 7)}, stop=165))
        expect(page.locator("#live-now")).to_have_text("wave \N{MULTIPLICATION SIGN}2")
        assert 0.2 < page.locator("#live-now progress:visible").evaluate("bar => bar.value") < 1


def test_a_bad_port_leaves_the_working_output(visit, serve):
    served = serve()
    address, page = served.listen(), visit(served, "#live")
    field = page.get_by_label("WebSocket port")
    with open_receiver(page) as receiver, socket.create_server(("127.0.0.1", 0)) as taken, connect(address) as sender:
        working = field.input_value()
        for port, reason in ((70000, "must be a number"), (taken.getsockname()[1], "cannot listen")):
            field.fill(str(port))
            field.press("Tab")
            expect(page.locator("#toasts")).to_contain_text(reason)
            expect(field).to_have_value(working)
        send(sender, frames(WAVE))
        assert json.loads(receiver.recv(30))["label"] == "wave"


def test_a_new_model_starts_with_no_events_and_no_delay(visit, serve, project, model):
    served = serve()
    with connect(served.listen()) as sender:
        page = visit(served, "#live")
        send(sender, frames(WAVE))
        expect(page.locator("#events")).to_contain_text("wave")
        variant_of(model, project.folder / "mine.onnx")
        expect(page.locator("#model-name")).to_have_text("mine.onnx")
        expect(page.locator("#events tr")).to_have_count(0)
        expect(page.locator("#pace")).not_to_contain_text("delay")


def test_everything_that_was_chosen_survives_a_restart(visit, serve, project, add_take, osc_receiver):
    add_take(labelled=True)
    (project.folder / "kinecue.toml").write_text("# Mine\nfps = 25\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    page = visit(served := serve(), "#record")
    page.get_by_label("Rest, s").fill("3")
    page.get_by_label("Beep").uncheck()
    go(page, "train")
    page.get_by_text("Settings").click()
    page.locator("#train-form").get_by_label("Joints").select_option("upper-body")
    go(page, "live")
    page.get_by_label("Sensitivity").press("ArrowLeft")
    page.get_by_label("OSC port").fill(str(osc_receiver.getsockname()[1]))
    page.locator("#source-button").click()
    page.get_by_text("over WebSocket").click()
    page.get_by_label("Port to listen on").fill(str(port))
    page.locator("#source-form").get_by_label("Its joints").select_option("kinect-v2 3")
    click(page, "Use this")
    page.get_by_label("OSC, to port").click()
    expect(page.locator("#osc-help")).to_be_visible()
    served.stop()

    page = visit(serve(), "#live")
    with connect(f"ws://127.0.0.1:{port}") as sender:
        send(sender, frames(WAVE))
        assert OscMessage(osc_receiver.recv(1000)).params[1] == "wave"
    expect(page.get_by_label("Sensitivity")).to_have_value("-0.1")
    expect(page.get_by_label("Rest, s")).to_have_value("3")
    expect(page.get_by_label("Beep")).not_to_be_checked()
    expect(page.locator("#train-form").get_by_label("Joints")).to_have_value("upper-body")
    text = (project.folder / "kinecue.toml").read_text()
    assert text.startswith("# Mine\nfps = 25\n") and set(tomllib.loads(text)) == {"fps", "studio"}
    assert len(load_takes(project.folder)) == 1


def test_a_kept_source_that_cannot_be_opened_is_not_swapped_for_the_demo(visit, serve, project):
    (project.folder / "kinecue.toml").write_text(
        '[studio]\nsensitivity = "high"\nsource = {kind = "replay", take = "gone.csv"}'
    )
    page = visit(serve(), "#record")
    expect(page.locator("#record-stage [data-signal]")).to_contain_text("gone.csv: there is no such take")


@pytest.mark.parametrize("layout, downwards", [("mediapipe-hand", True), ("leap-hand", False)])
def test_a_raised_hand_is_drawn_with_its_fingers_up(visit, serve, until, layout, downwards):
    """MediaPipe's y points down. The fingers fan out, so the drawing is wider at their end."""
    fingers = [(x * y / 20, y / 25, 0) for x in (-0.4, -0.2, 0, 0.2, 0.4) for y in (1, 2, 3, 4)]
    hand = np.array([(0, 0, 0), *fingers][: 21 if downwards else 20]) * (1, -1 if downwards else 1, 1) + 0.5
    served = serve()
    with connect(served.listen(layout)) as sender:
        page = visit(served, "#record")
        times = iter(range(10**6))
        until(
            lambda: (
                sender.send(json.dumps({"time": next(times) / 30, "joints": hand.tolist()}))
                or drawn(page, "#record-skeleton")
            )
        )
        widths = page.locator("#record-skeleton").evaluate("""c => [...Array(c.height).keys()].map((y) => {
          const row = [...c.getContext('2d').getImageData(0, y, c.width, 1).data].map(Boolean);
          return row.lastIndexOf(true) - row.indexOf(true);
        }).filter(Boolean)""")
    assert np.argmax(widths) < len(widths) / 2


def test_live_fits_a_small_laptop_with_ten_gestures(visit, serve, monkeypatch):
    served = serve()
    status, classes = served.studio.stage.status, [f"gesture number {n}" for n in range(10)]
    monkeypatch.setattr(
        served.studio.stage, "status", lambda: (now := status()) | {"model": now["model"] | {"classes": classes}}
    )
    address, page = served.listen(), visit(served, "#live")
    with open_receiver(page), connect(address) as sender:
        send(sender, frames(WAVE))
        expect(page.locator("#events")).to_contain_text("wave")
        expect(page.locator("#scores .name")).to_have_count(11)
    for part in ("html", "#live-view > aside", "#scores", "#sensitivity", "#events tr", "#outputs-card"):
        assert is_whole_in_view(page, part), part


class TestCorrections:
    SCRIPT = (("squat", 1), ("jump", 1), ("wave", 1))

    @pytest.fixture
    def page(self, visit, serve, add_take, trained):
        add_take(labelled=True, script=self.SCRIPT, seconds=10)
        trained()
        self.served = serve()
        self.address = self.served.listen()
        return visit(self.served)

    def perform(self, page, events):
        with connect(self.address) as sender:
            send(sender, frames({"a": poses(self.SCRIPT, 11)}, time=lambda frame: 900 + frame / 30))
        expect(page.get_by_role("button", name="That was wrong")).to_have_count(events)

    @pytest.mark.parametrize("truth", ["No gesture", "squat"])
    def test_a_wrong_event_is_saved_without_its_neighbours_and_trained_on(
        self, page, project, model, trained, truth, until
    ):
        self.perform(page, 3)
        page.locator("#events tr", has_text="jump").get_by_text("That was wrong").click()
        until(lambda: drawn(page, "#correction-skeleton"))
        page.locator("#correction-choices").get_by_text(truth).click()
        click(page, "Save as a take")
        expect(page.locator("#corrected")).to_contain_text("Saved correction1")
        expect(page.get_by_role("button", name="That was wrong")).to_have_count(2)
        (take,) = load_takes(project.folder / "correction1.csv")
        (event,) = kinecue.Detector(model).detect(take.recording)
        assert event.label == "jump"
        assert [(each.label, each.overlap(event) > 1) for each in take.segments] == [("squat", True)] * (
            truth == "squat"
        )
        click(page, "Retrain")
        expect(page.locator("#toasts")).to_contain_text("The new model is in use")
        assert trained.runs[-1] == ["correction1.csv", "take1.csv"]

    def test_a_missed_gesture_is_found_in_the_last_seconds_and_saved_alone(self, page, project, model, monkeypatch):
        monitor = self.served.studio.stage.monitor
        hear = monitor.hear
        monkeypatch.setattr(monitor, "hear", lambda event, *rest: event.label == "jump" or hear(event, *rest))
        self.perform(page, 2)
        click(page, "You missed one")
        page.locator("#correction-choices").get_by_text("jump").click()
        click(page, "Save as a take")
        page.get_by_role("link", name="Check it").click()
        expect(page.locator("#takes [aria-current=true]")).to_contain_text("correction1")
        (take,) = load_takes(project.folder / "correction1.csv")
        (event,), (label,) = kinecue.Detector(model).detect(take.recording), take.segments
        assert (event.label, label.label) == ("jump", "jump")
        assert (label.start, label.end) == pytest.approx((event.start, event.end), abs=0.3)
