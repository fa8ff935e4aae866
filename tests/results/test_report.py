import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from kinecue import Segment
from kinecue.evaluation.outcome import Outcome
from kinecue.evaluation.result import Evaluation
from kinecue.results.report import report_html


class Page(HTMLParser):
    def __init__(self, evaluation):
        super().__init__()
        self.elements, self.rows, self.text = [], [], ""
        self._in_cell = False
        self.feed(report_html(evaluation))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data


def evaluation(word="wave"):
    """A hit, a miss and a false event in 200 s. `word` is every piece of text that a user can choose."""
    truths = (Segment(20, 30, word, word), Segment(65, 67.5, word, word))
    detections = (Segment(20, 30, word, word), Segment(100, 150, word, "other"))
    frames = np.array([[90, 10], [1, 3]])
    return Evaluation(
        word, (Outcome(word, 200, ("background", word), frames, frames, truths, detections, word),), (word,)
    )


def test_the_report_has_the_classes_the_confusion_and_each_mistake_with_its_time():
    rows = Page(evaluation()).rows
    assert ["wave", "2", "1", "0", "1", "1", "0.50", "0.50", "0.50", "0.50"] in rows
    assert ["background", "90", "10"] in rows and ["wave", "25", "75"] in rows
    assert rows[-2:] == [
        ["wave", "wave", "1:05", "65.00", "67.50", "miss", "wave", "nothing detected"],
        ["wave", "other", "1:40", "100.00", "150.00", "false event", "wave", "nothing labelled"],
    ]


def test_the_timeline_places_each_segment_and_marks_the_wrong_ones():
    bars = [
        (a["style"], "wrong" in a["class"]) for tag, a in Page(evaluation()).elements if tag == "i" and "title" in a
    ]
    assert bars == [
        ("left:10.0000%;width:5.0000%", False),
        ("left:32.5000%;width:1.2500%", True),
        ("left:10.0000%;width:5.0000%", False),
        ("left:50.0000%;width:25.0000%", True),
    ]


@pytest.mark.parametrize("word", ["=1+1", "<b>", '"><img src=x>', "</style></title>", "{{ 1 + 1 }}", "挥手 &amp;"])
def test_users_text_stays_text(word):
    page, plain = Page(evaluation(word)), Page(evaluation())
    assert [(tag, list(a)) for tag, a in page.elements] == [(tag, list(a)) for tag, a in plain.elements]
    assert page.text == plain.text.replace("wave", word)


def test_the_report_fetches_and_runs_nothing():
    page = Page(evaluation())
    assert not any(tag in ("script", "link") or {"src", "href"} & set(a) for tag, a in page.elements)
    assert "url(" not in page.text and "@import" not in page.text


def test_a_model_that_classifies_windows_gets_its_confusion_and_no_timeline():
    actions = np.array([[0, 0, 0], [0, 3, 1], [0, 0, 2]])
    page = Page(Evaluation("paper.onnx", (Outcome("take", 9, ("background", "a", "b"), 0 * actions, actions),)))
    assert ["a", "4", "0.86"] in page.rows and ["a", "75", "25"] in page.rows
    assert "83.3%" in page.text and "Truth against detection" not in page.text


def test_a_take_with_no_actions_still_has_a_page():
    empty = replace(evaluation().outcomes[0], truths=(), detections=(), duration=0.0)
    assert "0 missed, 0 false" in Page(Evaluation("model", (empty,))).text


def test_actions_at_once_get_a_lane_each_and_a_late_part_starts_at_the_left():
    truths = (Segment(100, 120, "wave"), Segment(110, 115, "wave"), Segment(120, 130, "wave"))
    outcome = replace(evaluation().outcomes[0], truths=truths, detections=(), duration=50)
    page = report_html(Evaluation("model", (outcome,)), starts=[100])
    lanes = [re.findall(r"<i [^>]*left:([\d.]+)", lane) for lane in page.split('<div class="lane">')[1:]]
    assert lanes == [["0.0000", "40.0000"], ["20.0000"], []]
