import csv
import json
import os
import shutil
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import kinecue
from kinecue.io import write_recording
from tests.cli.commands import edited, refusal, run, save_take, start, with_classes


@pytest.fixture(autouse=True)
def take(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return save_take("take.csv")


def rows(*arguments, status=0):
    return list(csv.DictReader(run("detect", *arguments, "--format", "csv", status=status).stdout.splitlines()))


def test_every_format_gives_the_performed_actions(model, take):
    found = rows(model, "take.csv")
    assert list(found[0]) == ["recording", "body", "label", "start", "end", "confidence", "detected_at"]
    assert [(row["recording"], row["label"]) for row in found] == [("take.csv", "squat"), ("take.csv", "wave")]
    for row, true in zip(found, take.segments, strict=True):
        assert (float(row["start"]), float(row["end"])) == pytest.approx((true.start, true.end), abs=0.5)
        assert true.start < float(row["detected_at"]) < true.end + 1
    lines = map(json.loads, run("detect", model, "take.csv", "--format", "jsonl").stdout.splitlines())
    assert [{name: str(line[name]) for name in found[0]} for line in lines] == found
    table = [line.split() for line in run("detect", model, "take.csv").stdout.splitlines()]
    assert [line[2:4] for line in table[1:]] == [[row["label"], f"{float(row['start']):.2f}"] for row in found]


def test_a_take_with_no_action_gives_a_header_or_a_sentence(model, take):
    write_recording(take.recording.slice(0, 20), "idle.csv")
    assert run("detect", model, "idle.csv", "--format", "csv").stdout.count("\n") == 1
    assert run("detect", model, "idle.csv", "--format", "jsonl").stdout == ""
    assert run("detect", model, "idle.csv").stdout == "No actions were detected.\n"


def test_scores_describe_each_frame_with_the_look_ahead_taken_out(model, take):
    run("detect", model, "take.csv", "--scores", "scores.csv")
    header, *lines = Path("scores.csv").read_text().splitlines()
    assert header == "time,body,background,jump,punch_left,punch_right,squat,wave"
    table = np.loadtxt(lines, delimiter=",")
    assert table[:, 0] == pytest.approx(take.recording.times)
    assert table[:, 2:].sum(axis=1) == pytest.approx(1, abs=1e-4)
    squat = take.segments[0]
    assert table[table[:, 6] > 0.5, 0].mean() == pytest.approx((squat.start + squat.end) / 2, abs=0.25)


@pytest.mark.parametrize("target", ["take.csv", "take.labels.csv", "other.csv", "."])
def test_scores_never_replace_a_users_file(model, target):
    shutil.copy("take.csv", "other.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert target in refusal("detect", model, "take.csv", "--scores", target)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_scores_replace_older_scores_but_only_when_the_recording_reads_to_its_end(model):
    Path("scores.csv").write_text("time,body,background,old\n")
    Path("bad.csv").write_text(Path("take.csv").read_text() + Path("take.csv").read_text().splitlines()[1] + "\n")
    refusal("detect", model, "bad.csv", "--scores", "scores.csv")
    assert Path("scores.csv").read_text() == "time,body,background,old\n"
    run("detect", model, "take.csv", "--scores", "scores.csv")
    assert "squat" in Path("scores.csv").read_text()


def test_sensitivity_is_set_overall_or_by_class(model):
    def starts(*options):
        return [float(row["detected_at"]) for row in rows(model, "take.csv", *options)]

    def expected(sensitivity):
        found = kinecue.Detector(model, sensitivity=sensitivity).detect(kinecue.read("take.csv"))
        return pytest.approx([segment.detected_at for segment in found])

    assert starts("--sensitivity", "-1") == expected(-1)
    assert starts("--sensitivity", "wave=-1", "--sensitivity", "0,5") == expected({"wave": -1, "*": 0.5})
    assert starts("--sensitivity", "-1") != starts("--sensitivity", "1")


@pytest.mark.parametrize(("flags", "file"), [([], "out/take.labels.csv"), (["--elan"], "out/take.eaf")])
def test_detections_are_written_as_labels_that_read_back(model, flags, file):
    found = rows(model, "take.csv", "-o", "out", *flags)
    labels = kinecue.read_labels(file)
    assert [label.label for label in labels] == ["squat", "wave"]
    assert [label.end for label in labels] == pytest.approx([float(row["end"]) for row in found], abs=1e-3)
    assert "1 of 1 were done already" in run("detect", model, "take.csv", "-o", "out", *flags).stderr


def test_a_users_labels_are_replaced_only_on_request(model):
    Path("take.labels.csv").write_text(mine := "label,start,end\nmine,1,2\n")
    assert "take.labels.csv: it holds other labels" in run("detect", model, "take.csv", "-o", ".", status=2).stderr
    assert Path("take.labels.csv").read_text() == mine
    run("detect", model, "take.csv", "-o", ".", "--overwrite")
    assert "squat" in Path("take.labels.csv").read_text()


def test_recordings_of_one_name_in_two_folders_get_their_own_labels(model):
    save_take("all/ann/take.csv", 1)
    save_take("all/bob/take.csv", 2)
    run("detect", model, "all", "-o", "out")
    assert sorted(Path("out").rglob("*.csv")) == [Path("out/ann/take.labels.csv"), Path("out/bob/take.labels.csv")]


def test_a_bad_file_is_reported_and_the_rest_are_done(model):
    Path("empty.csv").touch()
    result = run("detect", model, "empty.csv", "gone.csv", "take.csv", "--format", "csv", status=2)
    assert result.stdout.count("take.csv") == 2
    assert "Error: empty.csv" in result.stderr and "Error: gone.csv" in result.stderr
    assert "2 of 3 failed" in result.stderr


def test_a_rerun_is_never_stale(model):
    def labels(*options):
        result = run("detect", "model.onnx", "take.csv", "--format", "csv", "--resume", "done", *options)
        return [line.split(",")[2] for line in result.stdout.splitlines()[1:]], "done already" in result.stderr

    shutil.copy(model, "model.onnx")
    assert labels() == (["squat", "wave"], False)
    assert labels() == (["squat", "wave"], True)
    assert not labels("--sensitivity", "0.1")[1] and not labels("--up", "+y")[1]
    shutil.copy(with_classes(model, wave="hello"), "model.onnx")
    assert labels() == (["squat", "hello"], False)
    write_recording(kinecue.read("take.csv").slice(0, 150), "take.csv")
    assert labels() == (["squat"], False)


def test_users_text_stays_text_in_spreadsheets_and_terminals(model):
    odd = with_classes(model, squat="=1+1", wave="\x1b[2J,[b]")
    shutil.copy("take.csv", "@take.csv")
    found = rows(odd, "@take.csv", "--scores", "scores.csv", "-o", "out")
    assert [(row["recording"], row["label"]) for row in found] == [
        ("'@take.csv", "'=1+1"),
        ("'@take.csv", "\x1b[2J,[b]"),
    ]
    assert ",'=1+1," in Path("scores.csv").read_text()
    assert kinecue.read_labels("out/@take.labels.csv")[0].label == "=1+1"
    table = run("detect", odd, "take.csv").stdout
    assert "\x1b" not in table and r"\x1b[2J,[b]" in table


def test_a_recording_whose_joints_do_not_fit_is_refused(model, take):
    layout = take.recording.layout.subset(take.recording.layout.joints[:12])
    write_recording(replace(take.recording, joints=take.recording.joints[:, :, :12], layout=layout), "arms.csv")
    message = refusal("detect", model, "arms.csv")
    assert "arms.csv" in message and "do not fit" in message and "hip_left" in message


def test_time_that_runs_backwards_is_refused(model):
    lines = Path("take.csv").read_text().splitlines()
    lines[50], lines[60] = lines[60], lines[50]
    Path("take.csv").write_text("\n".join(lines) + "\n")
    message = refusal("detect", model, "take.csv", "--format", "csv")
    assert "take.csv" in message and "backwards" in message


@pytest.mark.parametrize("command", ["detect", "evaluate"])
def test_a_file_that_is_not_a_usable_model_is_refused(model, command):
    assert "take.csv: not a model" in refusal(command, "take.csv", "take.csv")
    assert "gone.onnx: there is no such model" in refusal(command, "gone.onnx", "take.csv")
    Path("cut.onnx").write_bytes(model.read_bytes()[:9999])
    assert "cut.onnx: not a model" in refusal(command, "cut.onnx", "take.csv")
    assert "newer" in refusal(command, edited(model, "new.onnx", {"format": 999}), "take.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sensitivity 2", "between -1"),
        ("--sensitivity nan", "between -1"),
        ("--sensitivity high", "neither a number"),
        ("--sensitivity moonwalk=1", "no class 'moonwalk'"),
        ("--elan", "-o DIR"),
        ("--jobs 0", "1 or more"),
        ("other.csv --scores s.csv", "one recording"),
        ("-o take.csv", "cannot be written"),
    ],
)
def test_bad_options_are_refused(model, options, message):
    assert message in refusal("detect", model, "take.csv", *options.split())


def test_a_closed_pipe_ends_the_command_in_silence(model):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("detect", model, "take.csv", stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == ""


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_disk_that_fills_up_is_one_message(model, unbuffered):
    resource = pytest.importorskip("resource")
    with Path("out.txt").open("w") as file:
        process = start(
            *("detect", model, "take.csv"),
            stdout=file,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert process.communicate()[1] == "Error: the results cannot be written: File too large.\n"
    assert process.returncode == 2


@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
def test_ctrl_c_stops_every_job_and_keeps_what_is_done(model):
    for copy in range(300):
        os.link("take.csv", f"take{copy}.csv")
    arguments = ("detect", model, ".", "--format", "jsonl", "--jobs", "2", "--resume", "done")
    process = start(*arguments, stdout=subprocess.PIPE, start_new_session=True)
    for _ in range(100):  # By now both workers have started.
        process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=30)[1].strip() == "Aborted!"
    assert 50 <= len(list(Path("done").glob("*.result"))) < 300


def test_output_is_utf8_whatever_the_code_page(model):
    odd, environment = with_classes(model, wave="挥手"), os.environ | {"PYTHONIOENCODING": "cp1252"}
    process = start("detect", odd, "take.csv", stdout=subprocess.PIPE, env=environment, encoding="utf-8")
    assert "挥手" in process.communicate()[0]
