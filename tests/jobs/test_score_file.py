import csv
from dataclasses import replace

import numpy as np
import pytest

import kinecue
from kinecue.jobs.score_file import detect_with_scores
from kinecue.runtime.score_log import ScoreLog
from kinecue.synthetic import perform


@pytest.mark.parametrize("size", [7, 100, 9999])
def test_rows_written_on_the_way_equal_those_of_the_whole_recording(model, tmp_path, size):
    first, second = (perform(seed, seconds=12, fps=25).recording for seed in (1, 2))
    bodies = np.full((300, 2), ["ann", "bob"])
    bodies[:20, 1] = bodies[90:100, 0] = bodies[130:200, 1] = bodies[270:, 0] = ""
    joints = np.concatenate([first.joints, second.joints], axis=1)
    joints[bodies == ""] = np.nan
    recording = replace(first, joints=joints, body_ids=bodies)
    detector = kinecue.Detector(model)
    expected = detector.detect(recording, log := ScoreLog(detector.info))

    chunks = (recording.slice(start, start + size) for start in range(0, 300, size))
    found = detect_with_scores(detector, chunks, tmp_path / "scores.csv")
    assert [(s.label, s.start, s.end) for s in found] == [(s.label, s.start, s.end) for s in expected]
    _, *rows = csv.reader((tmp_path / "scores.csv").read_text().splitlines())
    assert [row[1] for row in rows] == bodies[bodies != ""].tolist()
    for body in ("ann", "bob"):
        table = np.array([[row[0], *row[2:]] for row in rows if row[1] == body], dtype=float)
        times = recording.times[(bodies == body).any(axis=1)]
        assert table == pytest.approx(np.column_stack([times, log.at(body, times)]), abs=1e-4)
