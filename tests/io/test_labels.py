import json
import unicodedata

import pytest

from kinecue import KinecueError, KinecueWarning, Segment, read_labels
from kinecue.results.inspection import inspect
from tests.io import samples

CLEAN = "label,start,end\nwave,0.5,1.2\nsaluté,62,63.4\n"
SEGMENTS = [Segment(0.5, 1.2, "wave"), Segment(62, 63.4, "saluté")]
BY_FRAME = ["idle"] * 5 + ["wave"] * 7 + ["idle"] * 608 + ["saluté"] * 14
SAME = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends and separate accents": unicodedata.normalize("NFD", CLEAN).replace("\n", "\r"),
    "titles and empty rows": "Labels, 2nd try\nStart date,2024-01-05\n\n" + CLEAN.replace("\ns", "\n,,\n\ns"),
    "padding": "label , start , end \n wave , 0.5, 1.2\nsaluté,62,63.4,\n",
    "other names, order and columns": "No;STOP (s);Notes;Start Time;Behaviour\n1;1.2;fast;0.5;wave\n2;63.4;;62;saluté",
    "an unknown name for the label": CLEAN.replace("label", "Übung"),
    "durations": "onset,duration,event\n0.5,0.7,wave\n62,1.4,saluté\n",
    "milliseconds": "action,start_ms,end_ms\nwave,500,1200\nsaluté,62000,63400\n",
    "a row of units": "label,start,end\n,ms,ms\nwave,500,1200\nsaluté,62000,63400\n",
    "frames": "class,StartFrame,EndFrame\nwave,5,11\nsaluté,620,633\n",
    "seconds beside frames": "label,start_frame,end_frame,start,end\nwave,1,2,0.5,1.2\nsaluté,3,4,62,63.4\n",
    "clock text": 'label,from,to\nwave,0:00.5,"00:00:01,200"\nsaluté,1:02,0:01:03.4\n',
    "no header": CLEAN.partition("\n")[2],
    "Audacity with frequencies": "0,500000\t1,200000\twave\n\\\t100\t900\n62,000000\t63,400000\tsaluté\n",
    "ELAN's export in every notation": "a\t\t00:00:00.500\t0.5\t00:00:01.200\t1.2\twave\n"
    "a\t\t00:01:02.000\t62.0\t00:01:03.400\t63.4\tsaluté\n",
    "ELAN's export with a header": "Begin Time - ss.msec\tEnd Time - ss.msec\tmoves\n"
    "0.5\t1.2\twave\n62\t63.4\tsaluté\n",
    "BORIS's aggregated events": "Subject,Behavior,Behavior type,Start (s),Stop (s),Duration (s)\n"
    "A,wave,STATE,0.5,1.2,0.7\nA,saluté,STATE,62,63.4,1.4\n",
    "BORIS's offset before its starts and stops": "Time offset (s),Behavior,Start (s),Stop (s)\n"
    "70,wave,70.5,71.2\n70,saluté,132,133.4\n",
    "BORIS's offset before its events": "Time offset (s),Behavior,Behavior type,Time\n"
    "0,wave,START,0.5\n0,wave,STOP,1.2\n0,saluté,START,62\n0,saluté,STOP,63.4\n",
    "BORIS's offset above its events": "Time offset (s),-0.5\nTime,Behavior,Status\n"
    "0,wave,START\n0.7,Wave.,STOP\n61.5,saluté,START\n62.9,saluté,STOP\n",
    "a row for each frame": "frame,label\n" + "".join(f"{i},{name}\n" for i, name in enumerate(BY_FRAME)),
    "a row for each frame's time": "time,label\n" + "".join(f"{i / 10},{name}\n" for i, name in enumerate(BY_FRAME)),
    "explicit background": CLEAN + "Background,2,3\nidle,3,4\n",
}


def spans(segments):
    return [(each.label, round(each.start, 6), round(each.end, 6)) for each in segments]


@pytest.mark.parametrize("variant", SAME)
def test_labels_saved_another_way_read_the_same(save, variant):
    path = save(SAME[variant], "notes.txt")
    assert spans(read_labels(path, fps=10, background="IDLE")) == spans(SEGMENTS)
    assert inspect(path)["format"] == "labels"


@pytest.mark.parametrize(
    "document",
    [
        [{"label": "wave", "start": 0.5, "end": 1.2}, {"end": 63.4, "start": 62, "label": "saluté"}],
        {
            "segments": [
                {"action": "wave", "startMs": 500, "endMs": 1200},
                {"action": "saluté", "startMs": 62000, "endMs": 63400},
            ]
        },
        [
            {
                "id": 1,
                "annotator": 1,
                "audio": "a.wav",
                "what": [{"start": s.start, "end": s.end, "labels": [s.label]} for s in SEGMENTS],
            }
        ],
        {
            "attribute": {"1": {"aname": "moves", "anchor_id": "FILE1_Z2_XY0", "options": {"0": "wave"}}},
            "file": {"1": {"fname": "a.mp4"}},
            "view": {"1": {"fid_list": [1]}},
            "metadata": {
                s.label: {"vid": "1", "z": [s.start, s.end], "av": {"1": s.label.replace("wave", "0")}}
                for s in SEGMENTS
            },
        },
    ],
    ids=["a list", "a list in an object", "Label Studio's short form", "VIA"],
)
def test_labels_in_json(save, document):
    path = save(json.dumps(document), "notes.json")
    assert read_labels(path) == SEGMENTS
    assert inspect(path)["format"] == "labels"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("62", "soon"), "line 3: its start 'soon' is not a number"),
        (CLEAN.replace("1.2", ""), "line 2: its end is ''"),
        (CLEAN.replace("63.4", "6"), "line 3: 'saluté' runs from 62 to 6"),
        (CLEAN.replace("wave", ""), "line 2: the row has times but no label"),
        (CLEAN[:-6], "line 3: the row has 2 of 3 cells"),
        (CLEAN.replace(".", ","), "line 2: .*both decimal marks and separators"),
        ('label,start,end\nwave,"1,500","2,750"\n', "line 2: .*thousands separator"),
        ("label,start\nwave,1\n", "no end column"),
        ("label,start_frame,end_frame\nwave,1,2\n", "count frames.*--fps"),
        ("Was,Von,Bis\nwave,1,2\n", "--columns label=NAME,start=NAME,end=NAME"),
        ("1,10,50\n", "no header"),
        ("1.0\tabc\twave\n3.0\t4.0\tjump\n", "line 1: its end 'abc' is not a number"),
        ("1.0\t2.0\twave\n3.O\t4.0\tjump\n", "line 2: its start '3.O' is not a number"),
        ("1.0\t2.x\twave\n", "line 1: its end '2.x' is not a number"),
        ("1.x\t2.0\twave\n", "line 1: its start '1.x' is not a number"),
        ("Time,Behavior,Status\n1,wave,START\n", "line 2: 'wave' starts and never stops"),
        ("Begin Time - msec,End Time - msec,arms,legs\n1,2,wave,\n", "--tier arms or legs"),
    ],
)
def test_doubtful_or_damaged_labels_are_refused_with_the_cause(save, text, message):
    with pytest.raises(KinecueError, match=message):
        read_labels(save(text))


def test_columns_and_label_unit_say_what_a_table_does_not(save):
    path = save("Was,Von,Bis\nwave,500,1200\n")
    assert read_labels(path, columns="label=Was,start=von,end=3", label_unit="ms") == SEGMENTS[:1]


@pytest.mark.parametrize("text", ["", "\n", "label,start,end\n"])
def test_an_empty_file_has_no_labels(save, text):
    assert read_labels(save(text)) == []


def test_a_slip_in_spelling_and_a_row_of_totals_make_no_class(save):
    with pytest.warns(KinecueWarning, match="line 5: this row adds up the others"):
        labels = read_labels(save("label,start,end\nWave.,1,2\nwave,3,4\nwave,5,6\nTotal,9,12\n"))
    assert [label.label for label in labels] == ["wave"] * 3


def test_instants_are_kept_as_they_stand(save):
    assert read_labels(save("time,event\n1.5,clap\n")) == [Segment(1.5, 1.5, "clap")]


def test_an_elan_reference_takes_its_parents_times_and_a_bare_tier_names_its_action(tmp_path):
    from pympi import Eaf

    document = Eaf()
    document.add_linguistic_type("gloss", "Symbolic_Association", timealignable=False)
    document.add_tier("clap")
    document.add_tier("meaning", "gloss", parent="clap")
    document.add_annotation("clap", 500, 1200, "")
    document.add_ref_annotation("meaning", "clap", 600, "wave")
    document.to_file(tmp_path / "a.eaf")
    assert read_labels(tmp_path / "a.eaf") == [Segment(0.5, 1.2, "clap"), SEGMENTS[0]]
    assert read_labels(tmp_path / "a.eaf", tier="Meaning") == SEGMENTS[:1]
    with pytest.raises(KinecueError, match=r"no labels on tier legs\. It has clap, meaning"):
        read_labels(tmp_path / "a.eaf", tier="legs")


def test_a_damaged_elan_file_is_refused_with_its_line(save):
    with pytest.raises(KinecueError, match="line 2"):
        read_labels(save("<ANNOTATION_DOCUMENT>\n<TIER", "a.eaf"))


def test_inspect_shows_frames_as_they_stand_without_a_rate(tmp_path):
    facts = inspect(samples.label_studio(SEGMENTS[:1], tmp_path))
    assert (facts["unit"], facts["segments"][0]["start"], facts["segments"][0]["end"]) == ("frames", 16, 36)


@pytest.mark.parametrize("name", ["Exercise 1", "step 1 2 3 4", "set 2;3;4;5"])
@pytest.mark.parametrize("rest", ["", ",0"])
def test_numbers_in_a_label_do_not_change_the_separator(save, name, rest):
    path = save(f"label,start,end{',body' * bool(rest)}\n{name},0.5,1.2{rest}\n{name},2,3{rest}\n", "notes.csv")
    assert spans(read_labels(path)) == [(name, 0.5, 1.2), (name, 2, 3)]
    assert inspect(path)["format"] == "labels"


def test_a_numbered_label_is_read_without_a_header(save):
    assert spans(read_labels(save("Exercise 1,0.5,1.2\n"))) == [("Exercise 1", 0.5, 1.2)]


def test_a_comma_in_a_note_is_not_blamed_on_decimal_marks(save):
    with pytest.raises(KinecueError, match=r"line 2: .*quotation marks"):
        read_labels(save("label,start,end,notes\nwave,1,2,good, really\n"))


def test_a_last_label_that_only_sounds_like_a_total_is_kept(save):
    assert len(read_labels(save("label,start,end\na,0,1\nb,1,2\nsumo squat,2,3\n"))) == 3


@pytest.mark.parametrize("rows", ["time,label\n1,tap\n2,tap\n3,tap\n", "frame,label\n10,tap\n20,tap\n30,tap\n"])
def test_separate_instants_are_not_joined(save, rows):
    assert [each.start for each in read_labels(save(rows), fps=10)] == [1, 2, 3]


def test_an_open_quotation_mark_does_not_swallow_later_labels(tmp_path):
    (tmp_path / "take.txt").write_text('0.5\t1.2\twave\n2.0\t3.0\t"big wave\n4.0\t5.0\tsquat\n')
    with pytest.raises(KinecueError, match="line 2: a quotation mark is left open"):
        read_labels(tmp_path / "take.txt")
