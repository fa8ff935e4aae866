import json
from types import SimpleNamespace

import numpy as np

from kinecue import Layout, Recording, Segment
from kinecue.core.recording import Take
from kinecue.evaluation.outcome import Outcome, outcome_of, respelled
from kinecue.evaluation.result import Evaluation
from kinecue.runtime.score_log import ScoreLog

CLASSES = ("a", "b")
IDLE, A, B, FAINT_A = [0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.6, 0.3, 0.1]


def take(*segments):
    """Eight frames, ten a second."""
    joints, bodies = np.ones((8, 1, 1, 3), np.float32), np.full((8, 1), "0")
    return Take(Recording(np.arange(8) / 10, joints, bodies, Layout("dot", ("dot",)), "take"), segments)


def scored(take, rows):
    scores = ScoreLog(SimpleNamespace(pairs=0, classes=CLASSES, rate=10))
    scores("0", np.arange(len(rows)) / 10, np.array(rows, np.float32))
    return outcome_of(take, CLASSES, [Segment(0.2, 0.4, "a", "0", 0.8, 0.3, 0.5)], scores)


def test_frame_accuracy_counts_background_and_action_accuracy_sets_it_aside():
    # Frames 2 to 5 are labelled: the frame at the label's end is not.
    outcome = scored(take(Segment(0.2, 0.6, "a", "0")), [IDLE, B, A, A, FAINT_A, B, IDLE, IDLE])
    assert outcome.confusion.tolist() == [[3, 0, 1], [1, 2, 1], [0, 0, 0]]
    result = Evaluation("model", (outcome,))
    assert (result.frame_accuracy, result.action_accuracy) == (5 / 8, 3 / 4)


def test_labelled_frames_in_which_the_body_was_lost_count_as_wrong():
    outcome = scored(take(Segment(0, 0.8, "a", "0")), [A, A])
    assert Evaluation("model", (outcome,)).action_accuracy == 2 / 8


def test_labels_that_differ_by_letter_case_take_the_models_spelling():
    (same,) = respelled([take(Segment(0, 0.1, "A"), Segment(0.2, 0.3, "New"), Segment(0.4, 0.5, "NEW"))], CLASSES)
    assert [segment.label for segment in same.segments] == ["a", "New", "New"]


def test_an_outcome_survives_json():
    outcome = scored(take(Segment(0.2, 0.6, "c", "0")), [A] * 8)
    again = Outcome.from_dict(json.loads(json.dumps(outcome.to_dict())))
    assert Evaluation("model", (again,)).to_dict() == Evaluation("model", (outcome,)).to_dict()
    assert again.detections == outcome.detections
