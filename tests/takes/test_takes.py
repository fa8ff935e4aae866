import json
import os
import re
import unicodedata

import pytest

from kinecue import KinecueError, KinecueWarning, Segment
from kinecue.io import write_elan
from kinecue.io.options import ReadOptions
from kinecue.results.inspection import inspect
from kinecue.takes.discovery import find_recordings, find_takes, load_takes
from tests.io import samples

HEADER = "time,head_x,head_y,neck_x,neck_y"
TEN_SECONDS = HEADER + "\n" + "".join(f"{100 + i / 10},1,2,3,4\n" for i in range(100))
WAVE = "label,start,end\nwave,1,2\n"


def spans(take):
    return [(each.label, round(each.start, 6), round(each.end, 6)) for each in take.segments]


@pytest.fixture
def take(save):
    def load(labels, recording=TEN_SECONDS, **options):
        save(labels, "take.labels.csv")
        return load_takes(save(recording), options=ReadOptions.of(**options))[0]

    return load


def test_overlapping_labels_stay_as_written_and_a_repeated_row_counts_once(take):
    assert spans(take("label,start,end\na,1,6\nb,2,3\nb,2,3\nc,5,8\n")) == [("a", 1, 6), ("b", 2, 3), ("c", 5, 8)]


@pytest.mark.filterwarnings("error")
def test_touching_repetitions_stay_separate_without_a_warning(take):
    assert spans(take("label,start,end\na,1,2\na,2,3\n")) == [("a", 1, 2), ("a", 2, 3)]


@pytest.mark.parametrize("row", ["a,101,102", "a,9,11", "a,-3,1"])
def test_a_label_outside_the_recording_is_an_error_with_its_line(take, row):
    with pytest.raises(KinecueError, match=r"line 3: .* lies outside .*take.csv, which lasts 10.00 s"):
        take(WAVE + row)


def test_a_label_that_overhangs_a_little_is_trimmed(take):
    assert spans(take("label,start,end\na,9,10.2\n")) == [("a", 9, 10)]


def test_an_instant_gets_the_stated_duration(take):
    with pytest.warns(KinecueWarning, match="Each covers 0.4 s"):
        assert spans(take("label,start,end\na,3,3\n", point_duration=0.4)) == [("a", 2.8, 3.2)]


def test_labels_in_frames_follow_the_recordings_own_numbers(take):
    recording = f"frame,{HEADER}\n" + "".join(f"{50 + 2 * i},{i / 10},1,2,3,4\n" for i in range(100))
    assert spans(take("label,start_frame,end_frame\na,70,89\n", recording)) == [("a", 1, 2)]


TWO_BODIES = "time,body,head_x,head_y,neck_x,neck_y\n" + "".join(
    f"{i / 10},still,1,2,3,4\n{i / 10},busy,{i},2,3,4\n" for i in range(50)
)


def test_labels_that_name_nobody_go_to_who_moves_unless_actor_says(take):
    with pytest.warns(KinecueWarning, match="They go to body busy"):
        assert take(WAVE, TWO_BODIES).recording.bodies == ["busy"]
    with pytest.raises(KinecueError, match=r"several bodies move.*--actor still or busy"):
        take(WAVE, re.sub(r"(?m)^([\d.]+),still,1,", lambda row: f"{row[1]},still,{float(row[1]) * -9},", TWO_BODIES))
    assert take(WAVE, TWO_BODIES, actor="still").segments == (Segment(1, 2, "wave", "still"),)
    with pytest.raises(KinecueError, match=r"has no body 'ada'\. It has still, busy"):
        take(WAVE, TWO_BODIES, actor="ada")


def test_several_tiers_need_a_choice(take):
    labels = "tier,label,start,end\narms,wave,1,2\nlegs,kick,1,2\n"
    with pytest.raises(KinecueError, match="--tier arms or legs"):
        take(labels)
    assert spans(take(labels, tier="legs")) == [("kick", 1, 2)]


def test_a_label_column_needs_no_file(save):
    path = save(
        f"{HEADER},Activity\n" + "".join(f"{i / 10},1,2,3,4,{'wave' if 10 <= i < 20 else 'rest'}\n" for i in range(30))
    )
    assert spans(load_takes(path, options=ReadOptions.of(background="rest"))[0]) == [("wave", 1, 2)]
    with pytest.warns(KinecueWarning, match="--background NAME"):
        load_takes(path)


@pytest.mark.parametrize("name", ["take.labels.tsv", "Take_labels.CSV", "take.txt", "labels/take.csv", "take.eaf"])
def test_labels_are_found_by_the_recordings_name(save, tmp_path, name):
    save(TEN_SECONDS)
    path = save(WAVE, name)
    if name.endswith(".eaf"):
        write_elan([Segment(1, 2, "wave")], path)
    assert find_recordings(tmp_path) == [tmp_path / "take.csv"]
    assert [spans(each) for each in load_takes(tmp_path)] == [[("wave", 1, 2)]]


def test_two_files_of_labels_for_one_take_are_an_error(save, tmp_path):
    save(TEN_SECONDS), save(WAVE, "take.labels.csv"), write_elan([], tmp_path / "take.eaf")
    with pytest.raises(KinecueError, match=r"both take\.eaf and take\.labels\.csv"):
        find_takes(tmp_path)


def test_one_export_serves_the_recordings_that_it_names(save, tmp_path):
    for name in "abc":
        save(HEADER + "\n" + "".join(f"{i / 30},1,2,3,4\n" for i in range(100)), f"{name}.csv")
    tasks = [samples.label_studio_task([Segment(1, 2, name)], f"{name.upper()}.mp4") for name in "ba"]
    save(json.dumps(tasks), "project-3.json")
    save("label-fps = 30", "kinecue.toml")
    with pytest.warns(KinecueWarning, match="c.csv: no labels file"):
        assert [spans(each) for each in load_takes(tmp_path)] == [[("a", 1, 2)], [("b", 1, 2)]]


def test_detections_count_as_labels_only_when_named(save, tmp_path):
    save(TEN_SECONDS)
    path = save("recording,body,label,start,end,confidence,detected_at\nx/take.csv,0,wave,1,2,0.9,1.3\n", "found.csv")
    with pytest.raises(KinecueError, match=r"no labels.*take\.labels\.csv"):
        find_takes(tmp_path)
    assert spans(load_takes(tmp_path, options=ReadOptions(labels=path))[0]) == [("wave", 1, 2)]


def test_an_empty_labels_file_means_all_background_and_subjects_are_read(save, tmp_path):
    for name in ("take10", "take2"):
        save(TEN_SECONDS, f"{name}.csv"), save("", f"{name}.labels.csv")
    save("Recording;Subject\ntake2.csv;Ada\ntake10;Bo\n", "subjects.csv")
    assert [(each.subject, each.segments) for each in load_takes(tmp_path)] == [("Ada", ()), ("Bo", ())]


def test_folders_of_clips_are_classes_given_some_background(save, tmp_path):
    save(TEN_SECONDS, "wave/1.csv"), save(TEN_SECONDS, "rest/1.csv")
    with pytest.raises(KinecueError, match="add a folder `background`"):
        find_takes(tmp_path)
    assert [spans(each) for each in load_takes(tmp_path, options=ReadOptions.of(background="rest"))] == [
        [],
        [("wave", 0, 10)],
    ]


def test_a_take_beside_its_conversion_counts_once(save, tmp_path):
    save(TEN_SECONDS), save("", "take.trc"), save(WAVE, "take.labels.csv")
    with pytest.warns(KinecueWarning, match="take.trc: left out"):
        assert [source.path.name for source in find_takes(tmp_path)] == ["take.csv"]


@pytest.mark.parametrize("name", ["take.labels.csv.csv", "take.labels.csv.txt"])
def test_labels_are_found_under_a_doubled_ending(save, tmp_path, name):
    save(TEN_SECONDS), save(WAVE, name)
    assert [spans(take) for take in load_takes(tmp_path)] == [[("wave", 1, 2)]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("take.txt", "1\t2\tsalué\n".encode("cp1252"), r"take.txt, line 1: this is not UTF-8"),
        ("take.labels.xlsx", b"PK", "take.labels.xlsx: cannot be read as a workbook"),
        ("take.csv", f"{HEADER},label\n0,1,2,3,4,salué\n".encode("cp1252"), "take.csv, line 2: this is not UTF-8"),
    ],
)
def test_labels_that_cannot_be_read_are_not_said_to_be_absent(save, tmp_path, name, data, cause):
    save(TEN_SECONDS), save(data, name)
    with pytest.raises(KinecueError, match=cause):
        load_takes(tmp_path)


def test_a_spreadsheet_beside_its_export_is_passed_over(save, tmp_path):
    save(TEN_SECONDS), save(WAVE, "take.labels.csv"), save(b"PK", "take.labels.xlsx")
    with pytest.warns(KinecueWarning, match="xlsx: passed over"):
        assert [spans(take) for take in load_takes(tmp_path)] == [[("wave", 1, 2)]]


def test_own_labels_replace_an_older_file_which_is_then_named(save, tmp_path):
    save(TEN_SECONDS), save(WAVE, "take.labels.csv"), write_elan([], tmp_path / "take.eaf")
    os.utime(tmp_path / "take.eaf", (1e9, 1e9))
    with pytest.warns(KinecueWarning, match=r"take\.eaf: passed over"):
        assert [spans(take) for take in load_takes(tmp_path)] == [[("wave", 1, 2)]]


def test_a_namesake_of_a_csv_file_is_a_take_if_it_has_labels_of_its_own(save, tmp_path):
    save(TEN_SECONDS), save(TEN_SECONDS, "take.tsv"), save(WAVE, "take.labels.csv"), save("", "take.tsv.labels.csv")
    assert [len(take.segments) for take in load_takes(tmp_path)] == [1, 0]


def test_every_file_that_is_passed_over_is_named(save, tmp_path):
    save(TEN_SECONDS, "licence plate.csv"), save(WAVE, "licence plate.labels.csv")
    save("?", "take2.mat"), save(WAVE, "tkae3.txt"), save("?", "README.md"), save("?", "model.onnx")
    for find in (find_recordings, find_takes):
        with pytest.warns(KinecueWarning, match=r"^\S*take2\.mat, \S*tkae3\.txt: passed over"):
            assert len(find(tmp_path)) == 1


def test_a_take_outside_the_splits_is_named(save, tmp_path):
    for name in ("train/a", "test/b", "c"):
        save(TEN_SECONDS, f"{name}.csv"), save(WAVE, f"{name}.labels.csv")
    with pytest.warns(KinecueWarning, match=r"c\.csv: in neither train/ nor test/"):
        find_takes(tmp_path)


@pytest.fixture
def namesakes(save, tmp_path):
    save(TEN_SECONDS, "ada/take.csv"), save(TEN_SECONDS, "bo/take.csv")
    return tmp_path


def test_takes_of_one_name_are_told_apart_by_their_folders(save, namesakes):
    labels = save("recording,label,start,end\nx/ada/take.mp4,wave,1,2\nbo\\take,jump,3,4\n", "all.csv")
    save("recording,subject\nada/take.csv,Ada\nbo/take.csv,Bo\n", "subjects.csv")
    takes = load_takes(namesakes, options=ReadOptions.of(labels=labels))
    assert [(take.subject, spans(take)) for take in takes] == [("Ada", [("wave", 1, 2)]), ("Bo", [("jump", 3, 4)])]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("subjects.csv", "recording,subject\ntake,Ada\n"),
        ("subjects.csv", "recording,subject\ntake,Ada\ntake,Bo\n"),
        ("labels/all.csv", "recording,label,start,end\ntake,wave,1,2\n"),
        ("labels/take.csv", WAVE),
    ],
)
def test_a_name_that_fits_two_takes_is_refused(save, namesakes, name, text):
    save(text, name)
    if name == "subjects.csv":
        save(WAVE, "ada/take.labels.csv"), save(WAVE, "bo/take.labels.csv")
    with pytest.raises(KinecueError, match="folder"):
        find_takes(namesakes)


def test_the_labels_of_one_take_are_not_laid_over_the_others(save, namesakes):
    save(TEN_SECONDS, "ada/other.csv")
    options = ReadOptions.of(labels=save("recording,label,start,end\nada/take,wave,1,2\n", "all.csv"))
    with pytest.warns(KinecueWarning, match="no labels file"):
        assert [source.path for source in find_takes(namesakes, options=options)] == [namesakes / "ada/take.csv"]


def test_two_uploads_of_one_name_are_not_merged(save, tmp_path):
    save(TEN_SECONDS), save(json.dumps([samples.label_studio_task([Segment(1, 2, name)]) for name in "ab"]), "x.json")
    with pytest.raises(KinecueError, match=r"any of task 1/take\.mp4, task 2/take\.mp4"):
        load_takes(tmp_path)


def test_spellings_that_differ_between_files_and_their_names_are_one(save, tmp_path):
    for name, label in [("é", "saluté"), ("b", "saluté"), ("c", "Salute\u0301.")]:
        save(TEN_SECONDS, f"{name}.csv")
        save(WAVE.replace("wave", label), unicodedata.normalize("NFD", f"{name}.labels.csv"))
    assert inspect(tmp_path)["classes"] == {"saluté": 3}


def test_a_label_column_is_read_for_each_of_many_bodies(save):
    rows = (f"{i / 10},b{i // 2},1,2,3,4,{'ab'[i % 2]}\n" for i in range(4000))
    path = save("time,body,head_x,head_y,neck_x,neck_y,label\n" + "".join(rows))
    (take,) = load_takes(path, options=ReadOptions.of(background="a"))
    assert (len(take.segments), take.segments[7].body) == (2000, "b7")


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
def test_an_id_that_changes_within_a_label_raises_no_question(take):
    rows = (f"{i / 10},{7 + (i > 14)},{i},2,3,4\n" for i in range(30))
    assert spans(take(WAVE, "time,body,head_x,head_y,neck_x,neck_y\n" + "".join(rows))) == [("wave", 1, 2)]
