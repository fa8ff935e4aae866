import json

import pytest

from kinecue import KinecueError, KinecueWarning, read_labels
from kinecue.core.events import Segment
from kinecue.io.contents import holds_labels
from kinecue.io.options import ReadOptions
from kinecue.takes.discovery import find_takes, load_takes
from tests.io import tool_samples
from tests.io.samples import save

SEGMENTS = [Segment(1.0, 2.5, "wave"), Segment(2.5, 3.0, "grüßen"), Segment(4.1, 6.0, "wave")]
TAKE = ["time,head_x,head_y,neck_x,neck_y", *(f"{i / 10},1,2,3,4" for i in range(70))]


def spans(path, **options):
    return [(each.label, round(each.start, 6), round(each.end, 6)) for each in read_labels(path, **options)]


@pytest.mark.parametrize("name", tool_samples.LABELS)
def test_a_tools_file_gives_the_labels_that_were_written(name, tmp_path):
    path = tool_samples.LABELS[name](SEGMENTS, tmp_path)
    assert spans(path, fps=30) == [(each.label, each.start, each.end) for each in SEGMENTS]
    assert holds_labels(path, ReadOptions()) == (name != "SimBA")


def test_simbas_table_labels_its_own_poses_unless_a_classifier_filled_it_in(tmp_path):
    path = tool_samples.simba(SEGMENTS, tmp_path)
    [take] = load_takes(tmp_path, options=ReadOptions.of(fps=30))
    assert [(each.label, round(each.start, 6)) for each in take.segments] == [(s.label, s.start) for s in SEGMENTS]
    assert {label for label, *_ in spans(path, fps=30, columns="label=grüßen")} == {"grüßen"}
    save(path, [",Nose_x,Nose_y,Nose_p,Probability_rear,rear", "0,1.5,2.5,1,0.9,1", "1,1.5,2.5,1,0.2,0"])
    with pytest.raises(KinecueError, match="no labels"):
        find_takes(tmp_path)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["time,go,stop", "0.0,1,0", "1.0,1,2", "2.0,0,1"] + [f"{i}.0,0,0" for i in range(3, 9)], [(0, 2), (1, 3)]),
        (["frame;go", "5;1", "6;1", "7;0", "8;1", "20;1"], [(0.5, 0.7), (0.8, 0.9), (2, 2.1)]),
        (["go,rest", "False,True", "True,True", "False,False"], [(0, 0.2), (0.1, 0.2)]),
    ],
)
def test_each_run_of_ones_is_a_label_and_they_may_overlap(lines, expected, tmp_path):
    assert [span[1:] for span in spans(save(tmp_path / "take.csv", lines), fps=10)] == expected


def test_frames_that_deepethogram_has_not_labelled_are_mentioned(tmp_path):
    with pytest.warns(KinecueWarning, match="2 frames are -1"):
        assert spans(save(tmp_path / "a.csv", [",go", "0,1", "1,-1", "2,-1"]), fps=10) == [("go", 0, 0.1)]


def test_praats_short_form_is_read_in_utf_16_with_points_and_tiny_overlaps(tmp_path):
    moves = '"IntervalTier" "moves" 0 3 3 0 1 "" 0.9999999 2 "say ""ü"" 2" ! a "comment" 5\n2 3 "b"'
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n0 3 <exists> 2 {moves} "TextTier" "taps" 0 3 1 1.5 ""'
    (tmp_path / "take.TextGrid").write_bytes(text.encode("utf-16"))
    assert spans(tmp_path / "take.TextGrid") == [('say "ü" 2', 1, 2), ("taps", 1.5, 1.5), ("b", 2, 3)]


def test_a_cues_id_settings_and_markup_are_no_part_of_its_name(tmp_path):
    blocks = ["WEBVTT - moves\nKind: captions", "NOTE\nfirst pass", "STYLE\n::cue {}", "00:01.000 --> 00:02.000\n7"]
    blocks += ["second\n00:03.000 --> 00:04.000 align:start\n<v Ada><i>rock</i> &amp;\nroll", "00:05.000 --> 00:06.000"]
    assert spans(save(tmp_path / "a.vtt", ["\n\n".join(blocks)])) == [("7", 1, 2), ("rock & roll", 3, 4)]


def test_a_cvat_attribute_gives_the_labels_when_it_is_named(tmp_path):
    states = [(0, 0, "sit"), (5, 0, "run"), (8, 1, "run"), (20, 0, "run")]
    boxes = (
        f'<box frame="{i}" outside="{out}"><attribute name="act">{act}</attribute></box>' for i, out, act in states
    )
    path = save(tmp_path / "a.xml", ['<annotations><track label="person">', *boxes, "</track></annotations>"])
    with pytest.warns(KinecueWarning, match="attribute act changes"):
        assert spans(path, fps=10) == [("person", 0, 0.8), ("person", 2, 2.1)]
    assert spans(path, fps=10, tier="act") == [("sit", 0, 0.5), ("run", 0.5, 0.8), ("run", 2, 2.1)]


def test_cvats_tags_on_consecutive_images_are_one_label(tmp_path):
    images = (f'<image id="{i}"><tag label="wave"/></image>' for i in (3, 4, 9))
    path = save(tmp_path / "a.xml", ["<annotations>", *images, "</annotations>"])
    assert spans(path, fps=10) == [("wave", 0.3, 0.5), ("wave", 0.9, 1)]


def test_a_fault_in_one_datavyu_column_leaves_the_others(tmp_path):
    header = "a.ordinal,a.onset,a.offset,a.hand,a.move,b.ordinal,b.onset,b.offset,b.code01"
    path = save(tmp_path / "a.csv", [header, "0,1000,00:00:02:500,left,wave,0,900,0,x"])
    assert spans(path, tier="a") == [("left wave", 1, 2.5)]
    with pytest.raises(KinecueError, match=r"line 2: .* ends before it starts"):
        spans(path, tier="b")


@pytest.mark.parametrize("bad", ["b,wave,soon,2", "b,wave,3,2", "b,wave", "b,,1,2", "b,wave,1,2,3"])
def test_a_bad_row_of_a_shared_table_stops_only_its_own_recording(bad, tmp_path):
    save(tmp_path / "a.csv", TAKE), save(tmp_path / "b.csv", TAKE)
    save(tmp_path / "labels.csv", ["recording,label,start,end", "a,wave,1,2", bad, "b,wave,4,5"])
    good, other = find_takes(tmp_path)
    assert len(good.load().segments) == 1
    with pytest.raises(KinecueError, match=r"labels\.csv, line 3"):
        other.load()


def test_a_bad_row_that_may_be_any_recordings_stops_them_all(tmp_path):
    path = save(tmp_path / "labels.csv", ["label,start,end,recording", "wave,1,2,a", "big, wave,1,2,a", "wave,1,2,b"])
    with pytest.raises(KinecueError, match="line 3"):
        read_labels(path, tier="a")


def test_activitynet_needs_no_wrapper(tmp_path):
    videos = {
        name: {"annotations": [{"segment": times, "label": "wave"}]} for name, times in (("a", ["1", 2]), ("b", []))
    }
    path = save(tmp_path / "all.json", [json.dumps(videos)])
    assert spans(path, tier="a") == [("wave", 1, 2)]
    with pytest.raises(KinecueError, match="video b, annotation 1"):
        spans(path, tier="b")


def test_a_cameras_xml_and_a_transcript_do_not_rival_a_takes_labels(tmp_path):
    save(tmp_path / "take.csv", TAKE), save(tmp_path / "take_labels.csv", ["label,start,end", "nod,1,2"])
    save(tmp_path / "take.xml", ["<NonRealTimeMeta/>"]), tool_samples.srt(SEGMENTS, tmp_path)
    with pytest.warns(KinecueWarning, match=r"take\.srt, .*take\.xml: passed over"):
        assert [each.label for each in load_takes(tmp_path)[0].segments] == ["nod"]


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("a.srt", ["1", "00:00:01,000 --> 00:00:02,000", "wave", "", "2", "00:00:03,000 -> 00:00:04,000"], "line 5"),
        ("a.TextGrid", ['"ooTextFile" "TextGrid" 0 3 1', '"IntervalTier" "a" 0 3 2', '0 1 "b"'], "line 3: .*cut short"),
        ("a.csv", [",go", *(f"{i},0" for i in range(20)), "20,x"], "line 22: 'go' is 'x'"),
        ("a.xml", ["<annotations><meta><task/><task/></meta></annotations>"], "several videos"),
        ("a.csv", ["a.ordinal,a.onset,a.offset,a.code01", "0,1.000,2.500,wave"], "'1.000' may be seconds"),
        ("a.xml", ["<project/>"], "XML, but not CVAT's"),
    ],
)
def test_damaged_labels_are_refused_with_the_cause(name, lines, cause, tmp_path):
    with pytest.raises(KinecueError, match=cause):
        read_labels(save(tmp_path / name, lines), fps=10)
