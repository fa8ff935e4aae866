"""A sender's frames come as quickly as they can: a take's time is the sender's, so nothing here waits for it."""

import json

import numpy as np
import pytest
from websockets.sync.client import connect

import kinecue
from kinecue.takes.discovery import load_takes
from tests.studio.page.using import (
    click,
    delete_take,
    drawn,
    expect,
    frames,
    go,
    is_whole_in_view,
    plan,
    poses,
    record,
    saved,
    send,
)

# The first two prompts of a plan with gestures and rests of 2 s last from 2 to 4 s and from 6.5 to 8.5 s.
PERFORMER = poses([("wave", 2.25), ("jump", 2.5)], 12)
WAVE = ("wave", pytest.approx(2.25, abs=0.3), pytest.approx(4.25, abs=0.3))
JUMP = ("jump", pytest.approx(6.75, abs=0.3), pytest.approx(8.05, abs=0.3))
NOBODY = np.zeros_like(PERFORMER)


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def sender(served):
    with connect(served.listen()) as connection:
        yield connection


@pytest.fixture
def page(visit, served, sender):
    return visit(served, "#record")


@pytest.fixture
def take(project):
    return project.folder / "take1.csv"


def test_an_empty_project_opens_on_record_and_accepts_its_own_example(visit, served):
    page = visit(served)
    plan(page, page.get_by_label("Gestures to prompt").get_attribute("placeholder").title())
    page.get_by_role("button", name="Record", exact=True).dblclick(delay=200)
    expect(page.locator("#prompt")).to_contain_text("Wave")
    expect(page.locator("#record-stop")).to_be_visible()
    expect(page.locator("#recorded")).to_be_hidden()


def test_record_says_why_it_does_not_start(visit, served):
    page = visit(served)
    refusal = page.locator("#record-form [data-refusal]")
    plan(page, "clap")
    click(page, "Record")
    expect(refusal).to_contain_text("cannot do 'clap'")
    plan(page, "wave", repeats=0)
    expect(refusal).to_be_hidden()
    click(page, "Record")
    expect(refusal).to_contain_text("“Times each” must be a number from 1")
    plan(page, "")  # That hides the faulty field.
    record(page)


def test_a_replayed_take_is_copied_whole_with_no_prompts(visit, served, add_take, project):
    original = add_take("old.csv", script=[], seconds=0.5)
    kinecue.io.write_labels([kinecue.Segment(0.1, 0.4, "wave")], project.labels(original))
    page = visit(served, "#record")
    expect(page.get_by_label("Gestures to prompt")).to_have_value("wave")
    page.locator("#source-button").click()
    page.get_by_text("A take of this project").click()
    click(page, "Use this")
    expect(page.locator("#record-copies")).to_be_visible()
    click(page, "Record")
    expect(page.locator("#recorded-text")).to_have_text("Saved take1.csv.")
    np.testing.assert_array_equal(kinecue.read(project.folder / "take1.csv").joints, kinecue.read(original).joints)


def test_a_gesture_that_stop_interrupts_is_cut_off(page, sender, served, take, until):
    plan(page, "wave, jump")
    record(page)
    send(sender, frames({"a": PERFORMER}, stop=250))  # The jump is over, and its prompt is not.
    expect(page.locator("#record-clock")).to_contain_text("0:08")
    click(page, "Stop and keep")
    expect(page.locator("#recorded-text")).to_contain_text("Saved take1.csv with 1 label")
    assert saved(take) == [WAVE]
    assert 4.5 < kinecue.read(take).duration < 6.5


def test_a_sender_of_zeros_starts_no_countdown(page, sender, project):
    plan(page, "wave")
    record(page)
    send(sender, frames({"a": NOBODY}))
    expect(page.locator("#record-stage [data-signal]")).to_have_text("Nobody is in view.")
    expect(page.locator("#prompt-word")).to_have_text("Step into view")
    click(page, "Stop and keep")
    expect(page.locator("#recorded")).to_contain_text("Nothing was recorded")
    assert project.takes() == []


def test_labels_go_to_the_performer_and_not_to_empty_slots_or_a_busy_bystander(page, sender, project):
    bystander = poses([("squat", 0.01)] * 8, 17, seed=5) + 1
    plan(page, "wave, jump")
    record(page)
    send(sender, frames({"empty": NOBODY, "bystander": bystander, "me": PERFORMER}))
    expect(page.locator("#recorded-text")).to_contain_text("with 2 labels")
    found = kinecue.read_labels(project.folder / "take1.labels.csv")
    assert [(each.body, each.label, each.start, each.end) for each in found] == [("me", *WAVE), ("me", *JUMP)]
    assert kinecue.read(project.folder / "take1.csv").bodies == ["bystander", "me"]


def test_a_second_sender_is_saved_too(page, sender, served, take, until):
    plan(page, "")
    record(page)
    send(sender, frames({"0": PERFORMER}, stop=35))
    expect(page.locator("#record-clock")).to_contain_text("0:01")
    with connect(served.studio.status()["source"]["title"]) as second:
        late = frames({"0": PERFORMER + 1}, 35, 65, time=lambda frame: 5000 + frame / 30)
        for messages in zip(frames({"0": PERFORMER}, 35, 65), late, strict=True):
            for connection, message in zip((sender, second), messages, strict=True):
                connection.send(message)
        until(lambda: take.read_text().count("\n") == 1 + 65 + 30)
    click(page, "Stop and keep")
    expect(page.locator("#recorded-text")).to_contain_text("Saved")
    recording = kinecue.read(take)
    assert {body: len(recording.track(body)[0]) for body in recording.bodies} == {"0": 65, "0 (2)": 30}


def test_malformed_frames_and_a_silence_are_reported_and_the_interrupted_prompt_comes_again(page, sender, take):
    plan(page, "wave, jump")
    record(page)
    send(sender, [*frames({"a": PERFORMER}, stop=210), "no frame", json.dumps({"time": 7, "joints": [[1, 2, 3]]})])
    # The jump has just begun. After the silence, the plan goes on from the rest before it.
    send(sender, frames({"a": PERFORMER}, start=141, time=lambda frame: 15 + (frame - 141) / 30))
    card = page.locator("#recorded")
    expect(card).to_contain_text("Saved take1.csv with 2 labels, but:")
    expect(card).to_contain_text("No frames came for")
    expect(card).to_contain_text("2 malformed frames")
    assert "--" not in card.inner_text()
    assert saved(take) == [WAVE, ("jump", pytest.approx(17.05, abs=0.3), pytest.approx(18.35, abs=0.3))]
    times = load_takes(take)[0].recording.times
    assert not ((times > 6.5) & (times < 15)).any()


def test_time_in_milliseconds_is_reported_and_makes_no_take(page, sender, project):
    plan(page, "wave")
    record(page)
    send(sender, frames({"a": PERFORMER}, stop=30, time=lambda frame: frame * 33))
    expect(page.locator("#recorded")).to_contain_text("they are not seconds")
    expect(page.locator("#recorded-text")).to_have_text("Nothing was recorded.")
    assert project.takes() == []


def test_the_card_of_a_deleted_take_opens_no_other(page, sender, add_take, until):
    plan(page, "wave")
    record(page)
    send(sender, frames({"a": PERFORMER}))
    page.get_by_role("link", name="Check its labels").click()
    until(lambda: drawn(page, "#label-skeleton"))
    delete_take(page)
    expect(page.locator("#label-signal")).to_contain_text("There is no take")
    add_take("take1.csv")
    go(page, "record")
    page.get_by_role("link", name="Check its labels").click()
    expect(page.locator("#label-signal")).to_contain_text("take1 has been")
    expect(page.locator("#play")).to_be_disabled()


def test_a_running_take_s_plan_and_beeps_survive_a_reload(page, sender, until):
    plan(page, "wave, jump", repeats=3)
    record(page)
    page.add_init_script(
        "window.beeps = 0; OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => beeps++"
    )
    page.reload()
    expect(page.get_by_label("Gestures to prompt")).to_have_value("wave, jump")
    expect(page.get_by_label("Times each")).to_have_value("3")
    page.locator("#record-skeleton").click()
    send(sender, frames({"a": PERFORMER}, stop=30))
    expect(page.locator("#prompt-word")).to_have_text("Rest")
    send(sender, frames({"a": PERFORMER}, 30, 70))
    until(lambda: page.evaluate("beeps"))


@pytest.mark.parametrize("size", [(1366, 680), (360, 640)])
def test_a_long_prompt_is_whole_and_in_view(page, sender, size):
    name = "raise both arms slowly over the head and " + "w" * 59
    page.set_viewport_size({"width": size[0], "height": size[1]})
    plan(page, name)
    record(page)
    send(sender, frames({"a": PERFORMER}, stop=30))
    expect(page.locator("#prompt-above")).to_contain_text(name)
    assert is_whole_in_view(page, "#prompt-above")
    send(sender, frames({"a": PERFORMER}, 30, 70))
    expect(page.locator("#prompt-word")).to_have_text(name)
    assert is_whole_in_view(page, "#prompt-word") and is_whole_in_view(page, "#record-stop")
