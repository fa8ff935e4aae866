"""From nothing to events in an app, with the real command and a real training."""

import pytest
from pythonosc.osc_message import OscMessage

from kinecue.io import write_recording
from kinecue.synthetic import perform
from tests.studio.page.using import MARKUP, drag, drawn, expect, name_gesture, saved


def test_from_a_replayed_source_to_a_live_event_in_the_app(visit, start, project, tmp_path, osc_receiver, until):
    pytest.importorskip("torch")
    take = perform(4, script=[("jump", 0.7)] * 3, tempo=1.3, seconds=6)
    write_recording(take.recording, tmp_path / "sensor.csv")
    page = visit(start("--from", tmp_path / "sensor.csv"))

    page.get_by_role("button", name="Record", exact=True).click()
    until(lambda: drawn(page, "#record-skeleton"))
    page.get_by_role("link", name="Label it").click()
    name_gesture(page, MARKUP)
    for segment in take.segments:
        drag(page, segment.start, segment.end, (0, 6))
    expected = [(MARKUP, round(segment.start, 1), round(segment.end, 1)) for segment in take.segments]
    until(lambda: saved(project.folder / "take1.csv") == expected)

    page.locator("nav").get_by_text("Train").click()
    page.get_by_text("Settings").click()
    page.get_by_label("Epochs").fill("3")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator("#train-stop")).to_be_visible()
    expect(page.locator("#per-gesture")).to_contain_text(MARKUP, timeout=240_000)
    with page.expect_popup() as report:
        page.get_by_role("link", name="Full report").click()
    expect(report.value.locator("body")).to_contain_text(MARKUP)
    report.value.close()

    page.get_by_role("link", name="Try it live").click()
    page.get_by_label("OSC port").fill(str(osc_receiver.getsockname()[1]))
    page.get_by_label("OSC, to port").click()
    expect(page.locator("#model-name")).to_have_text("model.onnx")
    expect(page.locator("#events")).to_contain_text(MARKUP)
    assert OscMessage(osc_receiver.recv(1000)).params[1] == MARKUP
    assert drawn(page, "#live-skeleton") and drawn(page, "#picture")
    assert page.locator("main img:not(.footage)").count() == 0


def test_the_page_says_when_the_studio_has_stopped(visit, serve):
    page = visit(served := serve())
    served.stop()
    expect(page.locator("#offline")).to_be_visible()
