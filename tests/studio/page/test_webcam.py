"""The webcam, with the real tracker. A stand-in for the camera shows one real picture over and over."""

import threading
from unittest.mock import Mock

import numpy as np
import pytest
from websockets.sync.client import connect

import kinecue
from tests.studio.page.using import click, expect, frames, plan, poses, record, send

cv2 = pytest.importorskip("cv2")
pytest.importorskip("mediapipe")


@pytest.fixture
def camera(monkeypatch, person):
    unplugged = threading.Event()
    camera = Mock(unplugged=unplugged, picture=person)
    camera.read = lambda: (not unplugged.wait(1 / 15), camera.picture)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: camera)
    return camera


@pytest.fixture
def page(visit, serve, real_data):
    models = {"pose_model": real_data("pose_landmarker_full.task"), "hand_model": real_data("hand_landmarker.task")}
    return visit(serve(**models), "#record")


def choose_webcam(page, mirrored=False):
    page.locator("#source-button").click()
    page.get_by_label("mirrored already").set_checked(mirrored)
    click(page, "Use this")


def record_some_frames(page, take, until):
    plan(page, "")
    record(page)
    until(lambda: take.exists() and take.read_text().count("\n") > 4)


def test_a_refused_camera_is_explained_and_leaves_the_sender_connected(visit, serve, monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: Mock(isOpened=lambda: False))
    served = serve()
    with connect(served.listen()) as sender:
        page = visit(served, "#live")
        page.locator("#source-button").click()
        page.locator("#source-kinds").get_by_text("Webcam").click()
        click(page, "Use this")
        expect(page.locator("#source-problem")).to_contain_text("allow camera access")
        expect(page.locator("#source-problem")).to_contain_text("try camera 1")
        click(page, "Cancel")
        send(sender, frames({"a": poses([("wave", 1)], 4)}))
        expect(page.locator("#events")).to_contain_text("wave")
    page.locator("#source-button").click()
    expect(page.locator("#source-problem")).to_be_hidden()


def test_a_take_is_kept_when_the_camera_is_unplugged(camera, page, project, until):
    choose_webcam(page)
    record_some_frames(page, take := project.folder / "take1.csv", until)
    camera.unplugged.set()
    expect(page.locator("#recorded")).to_contain_text("Saved take1.csv, but:")
    expect(page.locator("#recorded")).to_contain_text("plugged in")
    recording = kinecue.read(take)
    assert (recording.layout.name, recording.up, len(recording.times) > 3) == ("mediapipe-pose", "-y", True)
    camera.release.assert_called()


def test_a_camera_that_mirrors_gives_the_same_take_once_that_is_said(camera, page, person, project, until):
    sides = []
    for number, (flips, said) in enumerate([(False, False), (True, True), (True, False)], 1):
        camera.picture = cv2.flip(person, 1) if flips else person
        choose_webcam(page, said)
        record_some_frames(page, take := project.folder / f"take{number}.csv", until)
        click(page, "Stop and keep")
        expect(page.locator("#recorded")).to_contain_text(take.name)
        sides.append(np.sign(np.nanmean(kinecue.read(take).joints[..., 0])))
    assert sides == [-1, -1, 1]


def test_the_dialog_offers_hands_and_people_and_keeps_the_choice(camera, page):
    page.locator("#source-button").click()
    page.locator("#source-form").get_by_label("Track").select_option("mediapipe-hand")
    page.locator("#source-form").get_by_label("People").fill("2")
    click(page, "Use this")
    expect(page.locator("#source-title")).to_have_text("Webcam 0")
    page.reload()
    expect(page.locator("#live-hint-text")).to_have_text("There is no model for this source yet.")
    page.locator("#source-button").click()
    expect(page.locator("#source-form").get_by_label("Track")).to_have_value("mediapipe-hand")
    expect(page.locator("#source-form").get_by_label("People")).to_have_value("2")
