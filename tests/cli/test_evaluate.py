import json
from pathlib import Path

import pytest

import kinecue
from tests.cli.commands import refusal, run, save_take, with_classes


@pytest.fixture(autouse=True)
def _takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in (1, 2):
        save_take(f"takes/take{seed}.csv", seed)


def figures(*arguments, status=0):
    return json.loads(run("evaluate", *arguments, "--json", status=status).stdout)


def label(text):
    Path("takes/take1.labels.csv").write_text("label,start,end\n" + text)


def test_json_has_every_metric_and_equals_the_api(model):
    got = figures(model, "takes")
    assert (got["recordings"], got["segments"], got["event_f1"]["0.5"]) == (2, 4, 1)
    for name in ("action_accuracy", "frame_accuracy", "start_score", "end_score", "detection_rate"):
        assert 0.7 < got[name] <= 1
    assert (got["map"]["0.5"], got["false_rate"], got["false_events_per_minute"]) == (1, 0, 0)
    assert 0 < got["delay"]["median"] <= got["delay"]["p90"] and got["end_delay"]["median"] < 2
    assert got == json.loads(json.dumps(kinecue.evaluate(model, ["takes"]).to_dict()))


def test_the_table_and_the_report_show_a_wrong_label_as_a_miss_and_a_false_event(model):
    label("JUMP,2,4\n")
    table = [line.split() for line in run("evaluate", model, "takes", "--report", "out/r.html").stdout.splitlines()]
    assert ["jump", "1", "0", "1", "0", "-", "0.00", "0.00", "0.00"] in table
    assert ["squat", "1", "1", "0", "1", "0.50", "1.00", "0.67", "0.67"] in table
    assert "taken for squat" in Path("out/r.html").read_text()


def test_the_count_error_is_per_class_and_take(model):
    label("squat,2,4\nsquat,4.2,4.4\nsquat,4.5,4.7\n")  # One squat is performed, and a wave that has no label.
    got = figures(model, "takes")
    assert got["count"] == {"cases": 4, "exact": 0.5, "within_one": 0.75, "mean_error": 0.75}
    assert (got["per_class"]["squat"]["count_error"], got["per_class"]["jump"]["count_error"]) == (1, None)


def test_overlapping_labels_are_scored_as_written(model):
    alone = figures(model, "takes/take1.csv")
    label(Path("takes/take1.labels.csv").read_text().partition("\n")[2] + "jump,2.5,3\n")
    got = figures(model, "takes/take1.csv")
    assert (got["segments"], got["per_class"]["squat"]["found"], got["per_class"]["jump"]["missed"]) == (3, 1, 1)
    assert got["frame_accuracy"] == alone["frame_accuracy"]


def test_odd_labels_stay_text_in_the_table_and_the_report(model):
    label("=1+1,2,4\n<b>,6,8\n")
    result = run("evaluate", with_classes(model, squat="=1+1"), "takes/take1.csv", "--report", "r.html")
    assert "\n=1+1 " in result.stdout and "\n<b> " in result.stdout
    assert "not trained on <b>" in result.stderr
    assert "</i>&lt;b&gt;</th>" in Path("r.html").read_text() and "</i>=1+1</th>" in Path("r.html").read_text()


def test_sensitivity_changes_the_delay(model):
    eager, wary = (figures(model, "takes", "--sensitivity", value)["delay"]["median"] for value in ("1", "-0.5"))
    assert eager < wary


def test_labels_outside_the_recording_are_refused(model):
    label("wave,2000,4000\n")
    message = refusal("evaluate", model, "takes/take1.csv")
    assert "take1.labels.csv, line 2" in message and "outside" in message
    with pytest.raises(kinecue.KinecueError, match="outside"):
        kinecue.evaluate(model, "takes")


def test_no_labels_at_all_are_refused(model):
    for path in Path("takes").glob("*.labels.csv"):
        path.unlink()
    assert "labels" in refusal("evaluate", model, "takes").split("Error:")[1]


def test_a_bad_take_is_left_out_and_named_everywhere(model):
    label("wave,2000,4000\n")
    result = run("evaluate", model, "takes", "--json", "--report", "r.html", status=2)
    got = json.loads(result.stdout)
    assert (got["recordings"], len(got["failures"])) == (1, 1)
    assert "outside" in result.stderr and "outside" in Path("r.html").read_text()


def test_a_rerun_skips_done_takes_and_notices_new_labels(model):
    first = figures(model, "takes", "--resume", "done")
    kept = {path: path.stat().st_mtime_ns for path in Path("done").iterdir()}
    assert figures(model, "takes", "--resume", "done") == first
    assert {path: path.stat().st_mtime_ns for path in Path("done").iterdir()} == kept and len(kept) == 2
    label("")
    assert figures(model, "takes", "--resume", "done")["segments"] == 2


def test_the_report_never_replaces_a_recording(model):
    assert "is kept" in refusal("evaluate", model, "--report", "takes/take1.csv", "takes/take2.csv")


def test_figures_are_printed_even_if_the_report_cannot_be_written(model):
    assert figures(model, "takes", "--report", "takes/take1.csv/r.html", status=2)["recordings"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("takes", "Give a MODEL"),
        ("m.onnx takes --seed 0", "--seed is for training"),
        ("m.onnx takes --model vgg16", "--model is for training"),
        ("m.onnx takes --cross-validate subject", "trains its own models"),
    ],
)
def test_options_that_would_be_ignored_are_refused(arguments, message):
    assert message in refusal("evaluate", *arguments.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("subject takes", "subjects.csv"),
        ("recording takes/take1.csv", "at least two recordings"),
        ("recording takes --folds 1", "2 or more folds"),
        ("recording takes --sensitivity moonwalk=1", "no class 'moonwalk'"),
    ],
)
def test_cross_validation_that_cannot_work_is_refused_before_training(arguments, message):
    pytest.importorskip("torch")
    assert message in refusal("evaluate", "--cross-validate", *arguments.split())


def test_cross_validation_by_subject_never_tests_on_someone_it_trained_on(model, monkeypatch):
    pytest.importorskip("torch")
    from kinecue.training import pipeline

    trained_on = []

    def train_takes(takes, output, options):
        trained_on.append(sorted(Path(take.recording.name).stem for take in takes))
        return pipeline.Summary(model, kinecue.Detector(model).info, {}, None)

    monkeypatch.setattr(pipeline, "train_takes", train_takes)
    save_take("takes/take3.csv", 3)
    Path("takes/subjects.csv").write_text("recording,subject\ntake1,ann\ntake2,bob\ntake3,ann\n")
    arguments = ("--cross-validate", "subject", "takes", "--resume", "done")
    got = figures(*arguments)
    assert (got["model"], got["recordings"], got["segments"]) == ("2-fold cross-validation by subject", 3, 6)
    assert figures(*arguments) == got
    assert [(fold["subjects"], len(fold["recordings"])) for fold in got["folds"]] == [(["ann"], 2), (["bob"], 1)]
    assert got["spread"]["event_f1"] == {"mean": 1, "sd": 0, "min": 1, "max": 1}
    assert "\nSD " in run("evaluate", *arguments, "--detections", "held.csv").stdout
    assert Path("held.csv").read_text() == run("detect", model, "takes", "--format", "csv").stdout
    assert "does not hold detections" in refusal("evaluate", *arguments, "--detections", "takes/take1.csv")
    assert trained_on == [["take2"], ["take1", "take3"]]
    figures(*arguments, "--seed", "1")
    assert len(trained_on) == 4


@pytest.mark.slow
def test_cross_validation_gives_the_same_in_two_processes(monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.setenv("OMP_NUM_THREADS", str(torch.get_num_threads()))
    arguments = ("--cross-validate", "recording", "takes", "--epochs", "1")
    got = figures(*arguments)
    assert got["recordings"] == 2 and got["action_accuracy"] > 0.6
    assert figures(*arguments, "--jobs", "2") == got
