"""`kinecue.toml`, the questions that it answers, and `--input-format`."""

import pickle

import pytest
from click.testing import CliRunner

from kinecue import KinecueError, read, read_labels
from kinecue.cli.main import main
from kinecue.core.questions import Question
from kinecue.io.options import ReadOptions
from kinecue.io.settings import mark_own, rename, set_options
from kinecue.results.inspection import inspect
from kinecue.takes.discovery import find_takes, load_takes

UNTIMED = "head_x,head_y,neck_x,neck_y\n" + "1,2,3,4\n" * 50
TIMED = "time,head_x,head_y,neck_x,neck_y\n0,1,2,3,4\n0.04,1,2,3,4\n"


def test_a_given_option_beats_a_files_table_which_beats_its_folder(save):
    save('fps = 10\nup = "+y"\n[studio]\n[files."phone/*"]\nfps = 20\n[files."b.csv"]\nfps = 25\n', "kinecue.toml")
    save('fps = 40\n[files."c.csv"]\nup = ""\n', "lab/kinecue.toml")
    found = [read(save(UNTIMED, name)) for name in ("a.csv", "phone/a.csv", "b.csv", "lab/a.csv", "lab/c.csv")]
    assert [(round(each.fps), each.up) for each in found] == [
        (10, "+y"),
        (20, "+y"),
        (25, "+y"),
        (40, "+y"),
        (40, None),
    ]
    assert round(read(save(UNTIMED, "b.csv"), fps=50).fps) == 50


def test_a_given_option_wins_even_at_its_default(save, tmp_path):
    save("mirror = true\npoint-duration = 2\n", "kinecue.toml")
    options = ReadOptions.of(mirror=False, point_duration=0.5).at(tmp_path)
    assert (options.mirror, options.point_duration) == (False, 0.5)


def test_takes_and_labels_follow_it_and_files_are_named_from_its_folder(save, tmp_path):
    save(UNTIMED), save("label,start,end\nwave,500,1000\nrest,0,500\n", "notes/mine.csv")
    stated = 'fps = 10\nbackground = ["rest"]\nlabels = "notes/mine.csv"\n[files."notes/*"]\nlabel-unit = "ms"\n'
    save(stated, "kinecue.toml")
    (take,) = load_takes(tmp_path)
    assert [(each.label, each.start, each.end) for each in take.segments] == [("wave", 0.5, 1)]
    assert read_labels(tmp_path / "notes/mine.csv")[0].end == 1
    before = repr(find_takes(tmp_path))
    save(stated.replace('"ms"', '"us"'), "kinecue.toml")
    assert repr(find_takes(tmp_path)) != before  # Kept results are filed under it.


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fsp = 30", "'fsp' is no option"),
        ('fps = "fast"', "fps must be a number above 0"),
        ("fps = true", "fps must be a number above 0"),
        ("layout = 3", "layout must be text"),
        ('time-unit = "h"', "time-unit must be one of s, ms"),
        ("fps = ", "this is not TOML"),
        ("files = 3", "put the options of one file below"),
    ],
)
def test_a_fault_in_it_is_named(save, text, message):
    save(text, "kinecue.toml")
    with pytest.raises(KinecueError, match=rf"kinecue\.toml: {message}"):
        read(save(TIMED))


def test_a_question_is_answered_by_writing_its_option_and_comments_stay(save, tmp_path):
    path, toml = save(UNTIMED), save("# Filmed in May.\n[studio]\nx = 1 # Mine.\n", "kinecue.toml")
    with pytest.raises(Question, match=r"fps = 30 to kinecue\.toml") as asked:
        read(path)
    question = pickle.loads(pickle.dumps(asked.value))
    set_options(question.path, only=True, **{question.option: "25"})
    set_options(tmp_path, fps=10, min_confidence=0.5)
    assert (round(read(path).fps), round(read(save(UNTIMED, "b.csv")).fps)) == (25, 10)
    assert all(words in toml.read_text() for words in ("# Filmed in May.", "# Mine.", "min-confidence = 0.5"))


def test_what_a_folder_says_of_other_formats_spares_our_own_files(save, tmp_path):
    mark_own(path := save(TIMED))
    assert not (tmp_path / "kinecue.toml").exists()
    set_options(tmp_path, time_unit="ms", up="+y")
    mark_own(path, "-x")
    assert (read(path).times[1], read(path).up) == (0.04, "-x")
    rename(path, moved := path.rename(tmp_path / "new.csv"))
    assert read(moved).up == "-x"


@pytest.mark.parametrize("text", [TIMED, "0,1,2,3,4\n0.04,1,2,3,4\n"])
def test_input_format_overrules_a_files_name(save, text):
    path, columns = save(text, "0001-L.txt"), "time=1,joints=2-5,each=xy"
    with pytest.raises(KinecueError, match="expected 150 numbers"):
        read(path, columns=columns)
    assert read(path, input_format="table", columns=columns).times.tolist() == [0, 0.04]
    result = CliRunner().invoke(main, ["inspect", str(path), "--input-format", "table", "--columns", columns])
    assert "2 in 2D" in result.stdout


def test_a_folders_format_leaves_its_labels_alone_and_a_files_table_finds_any_ending(save, tmp_path):
    save(TIMED, "0001-L.txt"), save("0\t0.04\twave\n", "0001-L.tsv"), save(TIMED, "b.dat"), save("", "b.labels.csv")
    save('input-format = "table"\n[files."*.dat"]\ninput-format = "table"\n', "kinecue.toml")
    assert [len(take.segments) for take in load_takes(tmp_path)] == [1, 0]
    assert inspect(save("1,2,wave\n", "x.dat2"), ReadOptions.of(input_format="table-labels"))["classes"] == {"wave": 1}
