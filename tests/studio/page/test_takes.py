"""Which take is which, and how its files are read."""

import json
import re
import threading
import tomllib

import numpy as np
import pytest

import kinecue
from kinecue import Segment
from kinecue.io import write_elan, write_labels
from kinecue.studio.folder import playback
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes
from tests.studio.page.using import (
    click,
    delete_take,
    drag,
    drawn,
    expect,
    look_again,
    name_gesture,
    rename_take,
    saved,
)

JOINTS = perform(1, seconds=10).recording.joints[:, 0]


def current(page):
    return page.locator("#takes [aria-current=true]")


def as_the_commands_read(project):
    takes = load_takes(project.folder)
    return {
        take.recording.name.removeprefix(f"{project.folder}/"): [(s.label, round(s.start, 1)) for s in take.segments]
        for take in takes
    }


def write_pku_take(folder, name="0002-L.txt"):
    folder.mkdir(exist_ok=True)
    np.savetxt(folder / name, np.hstack([JOINTS.reshape(-1, 75), np.zeros((len(JOINTS), 75))]), "%.4f")


def test_two_takes_of_one_stem_keep_their_own_labels(visit, serve, add_take, project, until):
    table = add_take("dance.csv")
    other = project.folder / "dance.jsonl"
    names = kinecue.read(table).layout.joints
    rows = ({"time": i / 30, "joints": dict(zip(names, pose.tolist(), strict=True))} for i, pose in enumerate(JOINTS))
    other.write_text("\n".join(map(json.dumps, rows)))
    served = serve()
    for name, gesture, start in (("dance.csv", "wave", 1), ("dance.jsonl", "jump", 5)):
        page = visit(served, f"#label?take={name}")
        expect(page.locator("#unlabelled")).to_contain_text("left out of training")
        name_gesture(page, gesture)
        drag(page, start, start + 1)
        expect(page.locator("#saving")).to_have_text("Saved")
    assert as_the_commands_read(project) == {"dance.csv": [("wave", 1)], "dance.jsonl": [("jump", 5)]}
    delete_take(page)
    expect(page.locator("#takes a")).to_have_count(1)
    assert saved(table) == [("wave", 1, 2)]


def test_a_take_that_is_renamed_or_deleted_elsewhere_is_not_swapped_for_another(visit, serve, add_take):
    add_take("a.csv", seed=1), add_take("b.csv", seed=2)
    served = serve()
    page, other = visit(served, "#label?take=a.csv"), visit(served, "#label?take=a.csv")
    rename_take(other, "first")
    expect(current(other)).to_contain_text("first")
    look_again(page)
    expect(page.locator("#label-signal")).to_contain_text("a has been renamed or deleted")
    expect(page.locator("#play")).to_be_disabled()
    page.get_by_role("link", name="Open first").click()
    expect(page.locator("#play")).to_be_enabled()
    delete_take(other)
    expect(current(other)).to_contain_text("b")
    add_take("first.csv", seed=3)
    look_again(page)
    expect(page.locator("#label-signal")).to_contain_text("now holds another recording")
    expect(current(page)).to_have_count(0)


@pytest.mark.parametrize("name", ["Take1", "licence plate"])
def test_ordinary_names_are_accepted(visit, serve, add_take, project, name):
    add_take(labelled=True)
    page = visit(serve(), "#label")
    rename_take(page, name)
    expect(current(page)).to_contain_text(name)
    assert list(as_the_commands_read(project)) == [f"{name}.csv"]


def test_elan_labels_are_shown_and_the_commands_read_them_after_an_edit_and_a_rename(visit, serve, add_take, project):
    write_elan([Segment(1, 2, "wave")], elan := add_take().with_suffix(".eaf"))
    original = elan.read_bytes()
    page = visit(serve(), "#label")
    expect(current(page)).to_contain_text("1 label")
    expect(page.locator("#saving")).to_have_text("Saved")
    drag(page, 5, 6)
    look_again(page)
    expect(current(page)).to_contain_text("2 labels")
    rename_take(page, "first")
    expect(current(page)).to_contain_text("first")
    assert as_the_commands_read(project) == {"first.csv": [("wave", 1), ("wave", 5)]}
    assert (project.folder / "first.eaf").read_bytes() == original


def test_a_take_whose_name_tells_its_format_keeps_that_format(visit, serve, project):
    write_pku_take(project.folder)
    write_labels([Segment(1, 2, "wave")], project.folder / "0002-L.labels.csv")
    page = visit(serve(), "#label")
    rename_take(page, "first")
    expect(current(page)).to_contain_text("first.txt")
    (take,) = load_takes(project.folder)
    assert (take.recording.format, take.recording.duration, len(take.segments)) == ("pku-mmd", pytest.approx(10), 1)


def test_a_benchmark_s_take_keeps_the_name_that_its_split_needs(visit, serve, project):
    (project.folder / "label").mkdir()
    for name in ("0002-L.txt", "0003-L.txt"):
        write_pku_take(project.folder / "skeleton", name)
        (project.folder / "label" / name).write_text("7,30,60,2\n")
    (project.folder / "cross-subject.txt").write_text("Training videos:\n0002-L, 0003-L\nValidataion videos:\n")
    before = sorted(project.folder.rglob("*"))
    page = visit(serve(), "#label")
    rename_take(page, "first")
    expect(page.locator("#toasts")).to_contain_text("keeps its name")
    assert sorted(project.folder.rglob("*")) == before


def test_a_recording_that_is_a_folder_is_listed_and_labelled(visit, serve, project, until):
    (frames := project.folder / "sitting.1" / "skeleton").mkdir(parents=True)
    for number, pose in enumerate(JOINTS[:80]):  # OAD's 8 frames a second.
        np.savetxt(frames / f"{number}.txt", pose)
    page = visit(serve(), "#label")
    name_gesture(page, "wave")
    drag(page, 1, 3)
    expect(page.locator("#saving")).to_have_text("Saved")
    assert as_the_commands_read(project) == {"sitting.1": [("wave", 1)]}


def test_the_page_answers_a_file_s_questions_for_the_commands_too(visit, serve, project):
    np.save(project.folder / "a.npy", JOINTS[:, :17, :2])
    page = visit(serve(), "#label")
    question = page.locator("#question")
    unanswered = ["Frames a second", "Its joints"]
    while unanswered:
        # The last question stays in the page until the next has arrived.
        expect(question).to_contain_text(re.compile("|".join(unanswered)))
        expect(question).to_be_visible()
        text = question.inner_text()
        assert "--" not in text
        unanswered.remove("Frames a second" if "Frames a second" in text else "Its joints")
        if "Frames a second" in text:
            page.locator("#question .field input").fill("30")
        else:
            page.locator("#question select").select_option("coco-17")
        click(page, "Use this answer")
        expect(page.locator("#stated")).to_contain_text(
            "Frames a second: 30" if "Frames a second" in text else "coco-17"
        )
    expect(page.locator("#playhead")).to_contain_text("/ 0:10")
    assert kinecue.read(project.folder / "a.npy").layout.name == "coco-17"
    rename_take(page, "b")
    expect(current(page)).to_contain_text("b.npy")
    assert list(tomllib.loads((project.folder / "kinecue.toml").read_text())["files"]) == ["b.npy"]
    click(page, "Ask me again")
    expect(question).to_be_visible()


def test_a_slow_take_shows_its_progress_and_blocks_no_other(visit, serve, add_take, monkeypatch):
    """A stand-in reports progress as the tracking of a video does."""
    from kinecue.pose.progress import reporting

    add_take("quick.csv"), add_take("slow.csv", seed=2)
    read, go_on = playback.read_recording, threading.Event()

    def slowly(path, options):
        if path.stem == "slow":
            with reporting(path.name, 100) as report:
                while not go_on.wait(0.05):
                    report(40)
        return read(path, options)

    monkeypatch.setattr(playback, "read_recording", slowly)
    page = visit(serve(), "#label?take=slow.csv")
    expect(page.locator("#label-signal")).to_contain_text("40%")
    page.get_by_role("link", name="quick").click()
    expect(page.locator("#play")).to_be_enabled()
    page.get_by_role("link", name="slow").click()
    expect(page.locator("#play")).to_be_disabled()
    go_on.set()
    expect(page.locator("#play")).to_be_enabled()


def test_a_video_s_skeleton_is_drawn_on_the_person_in_its_footage(visit, serve, project, real_data, person, until):
    cv2 = pytest.importorskip("cv2")
    film = cv2.VideoWriter(str(project.folder / "a.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, person.shape[1::-1])
    for _ in range(3):
        film.write(person)
    film.release()
    page = visit(serve(pose_model=real_data("pose_landmarker_full.task")), "#label")
    expect(footage := page.locator("#label-view .footage")).to_be_visible()
    until(lambda: drawn(page, "#label-skeleton"))
    assert footage.evaluate("image => image.naturalWidth / image.naturalHeight") == pytest.approx(
        person.shape[1] / person.shape[0], 0.01
    )
    middle = page.locator("#label-skeleton").evaluate("""c => {
      const { data } = c.getContext('2d').getImageData(0, 0, c.width, c.height);
      const xs = [...data].flatMap((v, i) => i % 4 === 3 && v ? [(i >> 2) % c.width] : []);
      return [xs.reduce((a, b) => a + b) / xs.length - c.width / 2, c.width, c.height];
    }""")
    width = min(middle[1], middle[2] * person.shape[1] / person.shape[0])
    assert 0.5 + middle[0] / width == pytest.approx(1 / 4, abs=0.08)


def test_a_slip_in_kinecue_toml_is_shown_until_it_is_mended(visit, serve, add_take, project):
    add_take()
    page = visit(serve(), "#label")
    (project.folder / "kinecue.toml").write_text("fps = = 30")
    look_again(page)
    expect(page.locator("#project-problem")).to_contain_text("kinecue.toml: this is not TOML")
    (project.folder / "kinecue.toml").write_text("fps = 30")
    look_again(page)
    expect(page.locator("#project-problem")).to_be_hidden()
