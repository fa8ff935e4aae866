import numpy as np

from kinecue import Segment
from kinecue.evaluation.outcome import Outcome
from kinecue.evaluation.result import Evaluation
from kinecue.results import verdicts


def test_a_loose_detection_is_one_mistake_and_false_events_agree_with_their_rate():
    truths = tuple(Segment(start, start + 4, "wave") for start in (0, 10, 20))
    spans = [(0, 3), (3.2, 4), (13, 16), (40, 42)]  # A hit, its double, a loose one, and one on nothing.
    frames = np.ones((2, 2), dtype=int)
    outcome = Outcome(
        "a", 60, ("background", "wave"), frames, frames, truths, tuple(Segment(*span, "wave") for span in spans)
    )
    figures = Evaluation("model", (outcome,)).to_dict()
    assert verdicts.tallies(figures) == {"wave": verdicts.Tally(labelled=3, found=1, mistimed=1, missed=1, false=2)}
    assert figures["false_events_per_minute"] == 2
    assert [(mistake["kind"], mistake["cause"]) for mistake in verdicts.mistakes(figures)] == [
        ("false event", "a second event for one action"),
        ("mistimed", "labelled 10.0 to 14.0 s, detected 13.0 to 16.0 s"),
        ("miss", "nothing detected"),
        ("false event", "nothing labelled"),
    ]
