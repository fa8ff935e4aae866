"""The page in headless Chromium, used as a person would use it."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

import kinecue
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright").expect

MARKUP = "=<img src=x>&hop"
LANE = 70


def spot(page, seconds, duration, y=LANE):
    """Where a time lies on the timeline of a take that is wholly in view."""
    box = page.locator("#timeline").bounding_box()
    return box["x"] + box["width"] * seconds / duration, box["y"] + y


def drag(page, start, end, duration=10):
    page.mouse.move(*spot(page, start, duration))
    page.mouse.down()
    page.mouse.move(*spot(page, end, duration), steps=2)
    page.mouse.up()


def name_gesture(page, name):
    page.get_by_label("New gesture").fill(name)
    page.keyboard.press("Enter")


def saved(take):
    path = take.with_suffix(".labels.csv")
    return [(s.label, round(s.start, 1), round(s.end, 1)) for s in kinecue.read_labels(path)] if path.exists() else None


def drawn(page, canvas):
    script = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some((value) => value)"
    return page.locator(canvas).evaluate(script)


def test_from_a_replayed_source_to_a_live_event_in_the_app(visit, start, project, tmp_path, osc_receiver, until):
    pytest.importorskip("torch")
    take = perform(4, script=[("jump", 0.7)] * 3, tempo=1.3, seconds=6)
    write_recording(take.recording, tmp_path / "sensor.csv")
    page = visit(start("--from", tmp_path / "sensor.csv").url + "#record")

    page.get_by_role("button", name="Record", exact=True).click()
    until(lambda: drawn(page, "#record-skeleton"))
    page.get_by_role("link", name="Label it").click()
    name_gesture(page, MARKUP)
    for segment in take.segments:
        drag(page, segment.start, segment.end, 6)
    expected = [(MARKUP, round(segment.start, 1), round(segment.end, 1)) for segment in take.segments]
    until(lambda: saved(project.folder / "take1.csv") == expected)

    page.locator("nav").get_by_text("Train").click()
    page.get_by_text("Settings").click()
    page.get_by_label("Epochs").fill("3")
    page.get_by_role("button", name="Train").click()
    expect(page.locator("#train-stage")).to_contain_text("Training", timeout=120_000)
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
    assert page.locator("main img").count() == 0


def test_labelling_by_pointer_and_keyboard_with_undo(visit, start, add_take, until):
    take = add_take()
    page = visit(start().url + "#label")

    def becomes(*labels):
        until(lambda: saved(take) == (list(labels) or None))

    name_gesture(page, "wave")
    drag(page, 3, 1)
    becomes(("wave", 1, 3))
    name_gesture(page, "jump")
    drag(page, 5, 2)  # It stops at its neighbour.
    becomes(("wave", 1, 3), ("jump", 3, 5))
    drag(page, 4, 6)
    drag(page, 7, 7.5)
    becomes(("wave", 1, 3), ("jump", 5, 7.5))
    page.keyboard.press("1")
    becomes(("wave", 1, 3), ("wave", 5, 7.5))
    for key in ["End", "Shift+ArrowLeft", "i", "Shift+ArrowLeft", "o"]:
        page.keyboard.press(key)
    becomes(("wave", 1, 3), ("wave", 5, 7.5), ("wave", 8, 9))
    page.mouse.click(*spot(page, 2, 10))
    page.keyboard.press("e")
    becomes(("wave", 1, 2), ("wave", 5, 7.5), ("wave", 8, 9))
    page.keyboard.press("Delete")
    becomes(("wave", 5, 7.5), ("wave", 8, 9))
    for _ in range(8):
        page.keyboard.press("Control+z")
    becomes()
    page.keyboard.press("Control+Shift+z")
    becomes(("wave", 1, 3))
    assert drawn(page, "#label-skeleton")


def test_two_tabs_and_an_outside_edit_lose_no_label(visit, start, add_take, until):
    take, url = add_take(), start().url + "#label"
    path = take.with_suffix(".labels.csv")
    first, second = visit(url), visit(url)
    for page, name in ((first, "wave"), (second, "jump")):
        name_gesture(page, name)
    drag(first, 1, 2)
    drag(second, 3, 4)
    until(lambda: saved(take) == [("wave", 1, 2), ("jump", 3, 4)])
    first.close()
    expect(second.locator("#gestures")).to_contain_text("wave")

    path.write_text(damaged := "label,start,end\nclap,9,8\n")
    drag(second, 5, 6)
    expect(second.locator("#saving")).to_have_text("Not saved")
    expect(second.locator("#save-problem")).to_contain_text("line 2")
    assert path.read_text() == damaged

    path.write_text("label,start,end\nclap,8,9\n")  # As a spreadsheet would, from a copy that it opened long ago.
    expect(second.locator("#toasts")).to_contain_text("1 label came and 2 went")
    assert saved(take) == [("jump", 5, 6), ("clap", 8, 9)]
    second.keyboard.press("Control+z")
    until(lambda: saved(take) == [("wave", 1, 2), ("jump", 3, 4), ("jump", 5, 6)])


def test_suggestions_are_saved_once_accepted_and_for_their_own_body(visit, start, project, until):
    one, other = (perform(seed, script=[(name, 2)], seconds=6).recording for seed, name in ((1, "wave"), (2, "jump")))
    joints, ids = np.concatenate([one.joints, other.joints + 1], axis=1), np.tile(["0", "1"], (len(one.times), 1))
    write_recording(replace(one, joints=joints, body_ids=ids), take := project.folder / "pair.csv")
    write_labels([kinecue.Segment(0, 2.4, "bow", "0")], project.labels(take), body=True)  # It reaches into the wave.
    page = visit(start().url + "#label")
    page.get_by_role("button", name="Suggest labels").click()
    expect(page.locator("#accept-all")).to_be_visible()
    assert len(saved(take)) == 1
    page.locator("#accept-all").click()
    page.get_by_label("Whose labels").select_option("1")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("a")
    until(lambda: len(saved(take)) == 3)
    found = kinecue.read_labels(project.labels(take))
    assert {(segment.label, segment.body) for segment in found} == {("bow", "0"), ("wave", "0"), ("jump", "1")}
    assert [segment.start for segment in found if segment.label == "wave"] == [2.4]


def test_clicking_a_mistake_plays_it(visit, start, project, add_take, model, until):
    take = add_take("a&b #1.csv", script=[], seconds=30)
    write_labels([kinecue.Segment(25, 27, "wave")], project.labels(take))
    shutil.copy(model, project.folder / "model.onnx")
    figures = kinecue.evaluate(model, take).to_dict()
    figures["mistakes"] = [mistake | {"recording": take.name} for mistake in figures["mistakes"]]
    (project.folder / ".results.json").write_text(json.dumps({"figures": figures, "advice": {}, "warnings": []}))
    page = visit(start().url + "#train")
    page.get_by_role("button", name="Missed wave").click()
    expect(page.locator("#mistake-now")).to_have_text("Missed wave")
    until(lambda: drawn(page, "#mistake-skeleton"))
    page.get_by_role("link", name="Edit its labels").click()
    expect(page.locator("#playhead")).to_have_text(re.compile(r"^0:25\.00"))
    expect(page.locator("#label-now")).to_have_text("wave")


def test_the_demo_follows_prompts_and_its_take_can_be_renamed_and_deleted(visit, start, project):
    studio = start()
    page = visit(studio.url)
    page.get_by_role("link", name="Record your gestures").click()
    values = {"Gestures to prompt": "jump", "Times each": "1", "Countdown": "0", "Gesture, s": "1", "Rest, s": "1"}
    for field, value in values.items():
        page.get_by_label(field).fill(value)
    page.get_by_label("other movement").uncheck()
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.locator("#recorded")).to_contain_text("Saved demo1.csv with 1 label.")
    page.get_by_role("link", name="Check its labels").click()
    page.on("dialog", lambda dialog: dialog.accept("first try"))
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("#takes [aria-current=true]")).to_contain_text("first try")
    assert [label for label, *_ in saved(project.folder / "first try.csv")] == ["jump"]
    page.locator("#take-delete").click()
    expect(page.locator("#label-signal")).to_contain_text("There is no take")
    studio.stop()
    expect(page.locator("#offline")).to_be_visible()
