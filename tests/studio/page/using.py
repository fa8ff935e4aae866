"""What a person does on the page, and what a sensor sends."""

import json
from dataclasses import replace

import numpy as np
import pytest

import kinecue
from kinecue.runtime.model_file import read_info
from kinecue.synthetic import perform

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
expect = playwright.expect

MARKUP = "=<img src=x>&hop"
LABELS_ROW, SUGGESTIONS_ROW, OVERVIEW_ROW = 70, 122, 150


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, view):
    page.locator(f"#{view}-link").click()


def look_again(page):
    """Coming back to a tab makes it look at the folder without waiting for its timer."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def spot(page, seconds, view=(0, 10), row=LABELS_ROW):
    """Where a time lies on a timeline that shows the seconds of `view`."""
    expect(page.locator("#play")).to_be_enabled()
    box = page.locator("#timeline").bounding_box()
    return box["x"] + box["width"] * (seconds - view[0]) / (view[1] - view[0]), box["y"] + row


def drag(page, start, end, view=(0, 10)):
    page.mouse.move(*spot(page, start, view))
    page.mouse.down()
    page.mouse.move(*spot(page, end, view), steps=2)
    page.mouse.up()


def name_gesture(page, name):
    page.get_by_label("New gesture").fill(name)
    page.keyboard.press("Enter")


def rename_take(page, name):
    page.once("dialog", lambda dialog: dialog.accept(name))
    page.locator("#take-rename").click()


def delete_take(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#take-delete").click()


def plan(page, gestures, repeats=1, seconds=2, rest=2):
    page.get_by_label("Gestures to prompt").fill(gestures)
    page.get_by_label("Countdown").fill("0")
    if gestures:
        for field, value in {"Times each": repeats, "Gesture, s": seconds, "Rest, s": rest}.items():
            page.get_by_label(field).fill(str(value))
        page.get_by_label("other movement").uncheck()


def record(page):
    click(page, "Record")
    expect(page.locator("#record-stop")).to_be_visible()


def saved(take, ending=".labels.csv"):
    path = take.with_suffix(ending)
    return [(s.label, round(s.start, 1), round(s.end, 1)) for s in kinecue.read_labels(path)] if path.exists() else None


def drawn(page, canvas):
    script = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some((value) => value)"
    return page.locator(canvas).evaluate(script)


def is_whole_in_view(page, selector):
    script = """e => {
      const box = e.getBoundingClientRect();
      const inside = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
      return inside && box.height > 0 && e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1;
    }"""
    return page.locator(selector).evaluate(script)


def poses(script, seconds, seed=2, tempo=1):
    """`(frames, joints, 3)` at 30 frames a second. Each pause in `script` comes before its gesture."""
    return perform(seed, script=script, tempo=tempo, seconds=seconds).recording.joints[:, 0]


def frames(bodies, start=0, stop=None, time=lambda frame: frame / 30):
    """Messages of `{name: (frames, joints, 3)}`."""
    stop = min(map(len, bodies.values())) if stop is None else stop
    for frame in range(start, stop):
        yield json.dumps({"time": time(frame), "bodies": {name: each[frame].tolist() for name, each in bodies.items()}})


def send(sender, messages):
    for message in messages:
        sender.send(message)


def pair(first, second):
    """One recording with the performers of two, as bodies 0 and 1."""
    joints = np.concatenate([first.joints, second.joints + 1], axis=1)
    return replace(first, joints=joints, body_ids=np.tile(["0", "1"], (len(first.times), 1)))


def variant_of(model, path, number=1):
    """Save a model that detects as `model` does, in a file of other content."""
    onnx = pytest.importorskip("onnx")
    graph = onnx.load(model)
    graph.metadata_props.add(key="variant", value=str(number))
    onnx.save(graph, path)
    return read_info(path)
