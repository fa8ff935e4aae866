import shutil

import pytest

import kinecue
from kinecue import Segment
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform
from tests.studio.page.using import (
    OVERVIEW_ROW,
    SUGGESTIONS_ROW,
    click,
    drag,
    drawn,
    expect,
    look_again,
    name_gesture,
    pair,
    saved,
    spot,
)

WHOLE, FIRST, LAST = (0, 120), (0, 40), (80, 120)


@pytest.fixture
def long_take(add_take):
    take = add_take(script=[], seconds=120)
    write_labels([Segment(5, 7, "jump"), Segment(22, 24.4, "wave")], take.with_suffix(".labels.csv"))
    return take


def pan_to_the_end(page):
    page.mouse.click(*spot(page, 119, WHOLE, OVERVIEW_ROW))


def test_labelling_by_pointer_and_keyboard_with_undo(visit, serve, add_take, until):
    take = add_take()
    page = visit(serve(), "#label")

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
    page.mouse.click(*spot(page, 2))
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


def test_a_drag_far_from_the_playhead_labels_the_time_under_the_pointer(visit, serve, long_take, until):
    page = visit(serve(), "#label")
    expect(page.locator("#saving")).to_have_text("Saved")
    page.mouse.click(*spot(page, 23, FIRST))
    pan_to_the_end(page)
    drag(page, 94, 98, LAST)
    until(lambda: len(saved(long_take)) == 3)
    assert saved(long_take)[2] == ("jump", 94, 98)


def test_choosing_a_gesture_does_not_rename_a_label_that_is_out_of_sight(visit, serve, long_take, until):
    page = visit(serve(), "#label")
    expect(page.locator("#saving")).to_have_text("Saved")
    drag(page, 7, 8, FIRST)
    expect(page.locator("#inspector")).to_be_visible()
    pan_to_the_end(page)
    page.locator("#gestures").get_by_text("wave").click()
    drag(page, 94, 98, LAST)
    until(lambda: len(saved(long_take)) == 3)
    assert saved(long_take) == [("jump", 5, 8), ("wave", 22, 24.4), ("wave", 94, 98)]


def test_a_start_cannot_be_moved_past_its_end(visit, serve, add_take, until):
    write_labels([Segment(2, 4, "wave")], (take := add_take()).with_suffix(".labels.csv"))
    page = visit(serve(), "#label")
    expect(page.locator("#saving")).to_have_text("Saved")
    page.mouse.click(*spot(page, 3))
    page.get_by_label("Start, s").fill("6")
    for key in ("Enter", "End", "s"):
        page.keyboard.press(key)
    expect(page.locator("#toasts")).to_contain_text("start must stay before its end")
    expect(page.get_by_label("Start, s")).to_have_value("2")
    drag(page, 2, 8)
    until(lambda: saved(take) != [("wave", 2, 4)])
    assert saved(take) == [("wave", 3.8, 4)]


def test_undo_takes_back_only_this_tab_s_own_edit(visit, serve, add_take, until):
    take, served = add_take(), serve()
    first, second = visit(served, "#label"), visit(served, "#label")
    for page, name, start in ((first, "wave", 1), (second, "jump", 5)):
        name_gesture(page, name)
        drag(page, start, start + 1)
    until(lambda: len(saved(take) or ()) == 2)
    look_again(first)
    expect(first.locator("#toasts")).to_contain_text("1 label came")
    first.keyboard.press("Control+z")
    until(lambda: saved(take) == [("jump", 5, 6)])


def test_undo_leaves_a_label_that_another_tab_has_changed_since(visit, serve, add_take, until):
    write_labels([Segment(2, 4, "wave")], path := (take := add_take()).with_suffix(".labels.csv"))
    page = visit(serve(), "#label")
    expect(page.locator("#saving")).to_have_text("Saved")
    drag(page, 4, 5)
    until(lambda: saved(take) == [("wave", 2, 5)])
    write_labels([Segment(2, 7, "wave")], path)
    look_again(page)
    expect(page.locator("#toasts")).to_contain_text("1 label came")
    page.keyboard.press("Control+z")
    expect(page.locator("#toasts")).to_contain_text("stays as it is")
    assert saved(take) == [("wave", 2, 7)]


def test_two_tabs_and_an_outside_edit_lose_no_label(visit, serve, add_take, until):
    take, served = add_take(), serve()
    path = take.with_suffix(".labels.csv")
    first, second = visit(served, "#label"), visit(served, "#label")
    for page, name in ((first, "wave"), (second, "jump")):
        name_gesture(page, name)
    drag(first, 1, 2)
    drag(second, 3, 4)
    until(lambda: saved(take) == [("wave", 1, 2), ("jump", 3, 4)])
    first.close()
    look_again(second)
    expect(second.locator("#gestures")).to_contain_text("wave")

    path.write_text(damaged := "label,start,end\nclap,9,8\n")
    drag(second, 5, 6)
    expect(second.locator("#saving")).to_have_text("Not saved")
    expect(second.locator("#save-problem")).to_contain_text("line 2")
    assert path.read_text() == damaged

    path.write_text("label,start,end\nclap,8,9\n")  # As a spreadsheet would, from a copy that it opened long ago.
    expect(second.locator("#toasts")).to_contain_text("1 label came and 2 went")
    assert saved(take) == [("jump", 5, 6), ("clap", 8, 9)]
    second.locator(".toast", has_text="2 went").get_by_text("Take that back").click()
    until(lambda: saved(take) == [("wave", 1, 2), ("jump", 3, 4), ("jump", 5, 6)])


def test_suggestions_are_saved_once_accepted_and_for_their_own_body(visit, serve, project, until):
    one, other = (perform(seed, script=[(name, 2)], seconds=6).recording for seed, name in ((1, "wave"), (2, "jump")))
    write_recording(pair(one, other), take := project.folder / "pair.csv")
    write_labels([Segment(0, 2.4, "bow", "0")], project.labels(take), body=True)  # It reaches into the wave.
    page = visit(serve(), "#label")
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


def test_a_double_click_is_one_action_and_enter_then_plays(visit, serve, add_take, until):
    take = add_take(script=[("wave", 1), ("jump", 1)], seconds=10)
    page = visit(serve(), "#label")
    page.get_by_role("button", name="Suggest labels with the demo's model").dblclick(delay=100)
    expect(page.locator("#accept-all")).to_have_text("Accept all (2)")
    assert saved(take) is None
    page.locator("#accept-all").click()
    name_gesture(page, "bow")
    drag(page, 8, 9)
    click(page, "Undo")
    page.keyboard.press("Enter")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert [label for label, *_ in saved(take)] == ["wave", "jump"]


def test_a_rejected_suggestion_stays_rejected_unless_that_is_undone(visit, serve, add_take, project, model, until):
    take = add_take(script=[("wave", 1), ("jump", 1)], seconds=10)
    shutil.copy(model, project.folder)
    page = visit(serve(), "#label")
    click(page, "Suggest labels")
    expect(page.locator("#accept-all")).to_have_text("Accept all (2)")
    page.mouse.click(*spot(page, 2, row=SUGGESTIONS_ROW))
    click(page, "Reject")
    expect(page.locator("#accept-all")).to_have_text("Accept all (1)")
    click(page, "Undo")
    expect(page.locator("#accept-all")).to_have_text("Accept all (2)")
    click(page, "Redo")
    expect(page.locator("#saving")).to_be_empty()
    page.reload()
    click(page, "Suggest labels")
    expect(page.locator("#accept-all")).to_have_text("Accept all (1)")
    assert saved(take) is None


def test_a_gesture_is_renamed_and_merged_in_every_take_and_tab(visit, serve, add_take, until):
    takes = [add_take(name, seed=seed) for seed, name in enumerate(["a.csv", "b.csv"])]
    for take in takes:
        write_labels([Segment(1, 2, "hello"), Segment(3, 4, "wave")], take.with_suffix(".labels.csv"))
    served = serve()
    other, page = visit(served, "#label"), visit(served, "#train")
    other.locator("#gestures").get_by_text("hello").click()
    for old, new, action in (("wave", "Wave", "Rename"), ("hello", "wave", "Merge")):
        click(page, "Rename or merge a gesture")
        page.get_by_label("The gesture", exact=False).first.select_option(old)
        page.get_by_label("Its new name").fill(new)
        click(page, action)
        expect(page.locator("#toasts")).to_contain_text(f"{old} is now Wave.")
    assert [saved(take) for take in takes] == [[("Wave", 1, 2), ("Wave", 3, 4)]] * 2
    drag(other, 6, 7)
    until(lambda: saved(takes[1])[2:] == [("Wave", 6, 7)])


def test_with_shift_a_gesture_is_drawn_over_another_and_each_can_be_reached(visit, serve, add_take, until):
    write_labels([Segment(1, 9, "walk")], (take := add_take()).with_suffix(".labels.csv"))
    page = visit(serve(), "#label")
    expect(page.locator("#saving")).to_have_text("Saved")
    name_gesture(page, "wave")
    page.keyboard.down("Shift")
    drag(page, 3, 5)
    page.keyboard.up("Shift")
    until(lambda: saved(take) == [("walk", 1, 9), ("wave", 3, 5)])
    for row, name in ((45, "walk"), (85, "wave")):
        page.mouse.click(*spot(page, 4, row=row))
        expect(page.locator("#inspector [name=label]")).to_have_value(name)
