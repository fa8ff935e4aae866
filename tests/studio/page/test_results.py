import json
import os
import re
import shutil

import pytest

from kinecue import Segment
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes
from tests.studio.page.using import (
    click,
    drawn,
    expect,
    go,
    look_again,
    pair,
    rename_take,
    variant_of,
)

SCRIPT = [("wave", 1), ("jump", 1), ("squat", 1)]


@pytest.fixture
def take(add_take, project):
    """The wave's label is far too short, the jump has none, and the last label has no gesture."""
    path, (wave, _, squat) = (
        add_take("a&b #1.csv", script=SCRIPT, seconds=30),
        perform(1, script=SCRIPT, seconds=30).segments,
    )
    labels = [Segment(wave.start + 0.5, wave.start + 0.8, "wave"), squat, Segment(25, 27, "wave")]
    write_labels(labels, project.labels(path))
    return path


def figure(page, name):
    return page.locator("#figures div", has_text=name).locator("dd")


def test_results_are_in_plain_words_and_the_report_agrees_at_any_width(visit, serve, take, trained):
    trained()
    page = visit(serve(), "#train")
    expect(figure(page, "Gestures found")).to_have_text("2 of 3")
    expect(figure(page, "False events")).to_have_text("1")
    expect(page.locator("#mistakes .name")).to_have_text(["Mistimed wave", "False jump", "Missed wave"])
    assert not re.search(r"IoU|F1|--", page.locator("#train-view").inner_text())
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Full report").click()
    report = popup.value
    expect(report.locator("h3")).to_contain_text("1 missed, 1 false, 1 mistimed")
    expect(report.locator(".figures div", has_text="False events")).to_contain_text("1 in all")
    report.set_viewport_size({"width": 360, "height": 640})
    for selector in ("#classes td", "#mistakes td", ".lane i"):
        boxes = [box for cell in report.locator(selector).all() if (box := cell.bounding_box())]
        assert boxes and all(box["x"] >= 0 and box["x"] + box["width"] <= 360 for box in boxes)


def test_a_mistake_is_played_and_edited_in_its_own_take_and_body(visit, serve, project, add_take, trained, until):
    one, other = (perform(seed, script=[], seconds=30).recording for seed in (1, 2))
    write_recording(pair(one, other), take := project.folder / "pair.csv")
    write_labels([Segment(2, 3, "jump", "0"), Segment(25, 27, "wave", "1")], project.labels(take), body=True)
    trained()
    page = visit(serve(), "#label")
    rename_take(page, "first")
    expect(page.locator("#takes")).to_contain_text("first")
    add_take("pair.csv")
    go(page, "train")
    look_again(page)
    page.get_by_role("button", name="Missed wave first at").click()
    expect(page.locator("#mistake-now")).to_have_text("Missed wave")
    until(lambda: drawn(page, "#mistake-skeleton"))
    page.get_by_role("link", name="Edit its labels").click()
    expect(page.locator("#takes [aria-current=true]")).to_contain_text("first")
    expect(page.get_by_label("Whose labels")).to_have_value("1")
    expect(page.locator("#playhead")).to_have_text(re.compile(r"^0:25\.00"))
    expect(page.locator("#label-now")).to_have_text("wave")


def test_a_take_with_damaged_labels_is_named_and_really_left_out(visit, serve, take, add_take, trained):
    add_take("b.csv").with_suffix(".labels.csv").write_text("label,start,end\nwave,9,8\n")
    page = visit(serve(), "#train")
    expect(page.locator("#examples-damaged")).to_contain_text(
        "b is left out until its labels can be read. b.labels.csv, line 2"
    )
    expect(page.locator("#examples-note")).to_have_text("From 1 take.")
    click(page, "Train")
    expect(page.locator("#results")).to_be_visible()
    assert trained.runs == [[take.name]]


def test_an_earlier_model_is_compared_and_comes_back_with_its_own_results(visit, serve, take, project, trained):
    trained()
    first = (project.folder / "model.onnx").read_bytes()
    write_labels(perform(1, script=SCRIPT, seconds=30).segments, project.labels(take))
    trained()
    page = visit(serve(), "#train")
    expect(figure(page, "Gestures found")).to_have_text("3 of 3")
    click(page, "Compare")
    expect(page.locator("#comparison tr").last.locator("td")).to_have_text(["All", "3 of 3", "3 of 3", "0", "0"])
    click(page, "Use that model")
    expect(figure(page, "Gestures found")).to_have_text("2 of 3")
    assert (project.folder / "model.onnx").read_bytes() == first
    click(page, "Use")
    expect(figure(page, "Gestures found")).to_have_text("3 of 3")


def test_a_model_that_is_copied_in_is_not_shown_with_another_s_results(visit, serve, take, project, model, trained):
    trained()
    page = visit(serve(), "#train")
    expect(page.locator("#results")).to_be_visible()
    variant_of(model, project.folder / "model.onnx", number=9)
    os.utime(project.folder / "model.onnx", (0, 1000))
    look_again(page)
    expect(page.locator("#no-results")).to_contain_text("There are no results for model.onnx")


def test_a_folder_that_version_0_1_0_stored_opens_whole(visit, serve, take, project, model):
    shutil.copy(model, project.folder / "model.onnx")
    (trash := project.folder / ".trash" / "2026-01-01_10.00.00_1").mkdir(parents=True)
    variant_of(model, trash / "model.onnx")
    os.utime(trash / "model.onnx", (0, 1000))
    row = {"segments": 1, "found": 0, "missed": 1, "false": 0}
    mistake = {"recording": take.name, "kind": "miss", "label": "wave", "body": "0", "start": 25, "end": 27}
    figures = {"seconds": 10, "recordings": 1, "delay": {"median": None}, "per_class": {"wave": row}}
    figures["mistakes"] = [mistake | {"cause": "nothing detected"}]
    results = {"figures": figures, "examples": {"wave": 2}, "advice": {"wave": "0 of 1 found"}, "warnings": ["a note."]}
    (project.folder / ".results.json").write_text(json.dumps(results))
    (project.folder / "report.html").write_text("<h1>The old report</h1>")
    before = {path: path.read_bytes() for path in project.folder.rglob("*.*") if path.is_file()}
    page = visit(served := serve(), "#train")
    page.get_by_role("button", name="Missed wave").click()
    expect(page.locator("#mistake-now")).to_have_text("Missed wave")
    expect(page.locator("#advice p")).to_have_text(["More examples of wave would help.", "A note."])
    assert "The old report" in page.request.get(served.url + "report").text()
    assert {path: path.read_bytes() for path in project.folder.rglob("*.*") if path.is_file()} == before
    click(page, "Use")
    expect(page.locator("#no-results")).to_be_visible()
    click(page, "Use")
    expect(figure(page, "Gestures found")).to_have_text("0 of 1")


def test_a_training_s_problem_is_in_the_page_s_words_and_goes_once_it_is_mended(visit, serve, add_take, project):
    pytest.importorskip("torch")
    write_labels([Segment(50, 51, "wave")], path := project.labels(add_take(seconds=2)))
    page = visit(serve(), "#train")
    click(page, "Train")
    expect(problem := page.locator("#train-problem")).to_contain_text("lies outside take1.csv", timeout=120_000)
    assert "--" not in problem.inner_text()
    write_labels([Segment(0.5, 1, "wave")], path)
    look_again(page)
    expect(problem).to_be_hidden()


def test_a_question_that_only_training_meets_is_asked_beside_its_button(visit, serve, project):
    one = perform(1, script=[("wave", 1)], seconds=4).recording
    write_recording(pair(one, one), take := project.folder / "pair.csv")
    write_labels([Segment(1, 3, "wave")], project.labels(take))
    page = visit(serve(), "#train")
    click(page, "Train")
    page.locator("#train-question select").select_option("1")
    click(page, "Use this answer")
    expect(page.locator("#train-question")).to_be_hidden()
    assert load_takes(take)[0].segments[0].body == "1"


def test_actions_of_two_can_be_chosen(visit, serve, take):
    pytest.importorskip("torch")
    page = visit(serve(), "#train")
    page.get_by_text("Settings").click()
    page.get_by_label("Actions of two").check()
    click(page, "Train")
    expect(page.locator("#train-problem")).to_contain_text("“Actions of two”", timeout=120_000)
    assert "--" not in page.locator("#train-problem").inner_text()
