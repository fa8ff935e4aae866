import gzip
from datetime import timedelta

import numpy as np
import polars as pl
import pytest

import kinecue
from kinecue import KinecueError, KinecueWarning
from kinecue.io.text import containers, xml_files
from kinecue.takes.discovery import find_recordings, load_takes
from tests.io import tool_samples
from tests.io.samples import save
from tests.io.tool_samples import workbook

NAMES = ["time", "head_x", "head_y", "neck_x", "neck_y"]
ROWS = [NAMES, [0, 1.5, 2, 3, 4], [0.04, 2.5, 2, None, None]]
TEXT = "time,head_x,head_y,neck_x,neck_y\n0,1.5,2,3,4\n0.04,2.5,2,,\n"
POSES = [[[1.5, 2], [3, 4]], [[2.5, 2], [np.nan] * 2]]


def test_the_sheet_is_the_only_one_with_numbers_or_else_is_asked_for(tmp_path):
    one = workbook(
        tmp_path / "one.xlsx", {"Notes": [["Filmed by Ada"]], "Poses": [["Day one"], [], *ROWS], "Blank": []}
    )
    np.testing.assert_array_equal(kinecue.read(one).joints[:, 0], POSES)
    two = workbook(tmp_path / "two.xlsx", {"Speed": [NAMES, [0, 9, 8, 7, 6]], "Place": ROWS})
    with pytest.raises(KinecueError, match="--sheet Speed or Place"):
        kinecue.read(two)
    np.testing.assert_array_equal(kinecue.read(two, sheet="place").joints[:, 0], POSES)


def test_a_fault_in_a_sheet_has_its_row(tmp_path):
    with pytest.raises(KinecueError, match=r"line 6, column 3 \(head_y\)"):
        kinecue.read(workbook(tmp_path / "take.xlsx", {"Poses": [[], [], *ROWS, [0.08, 1, "lost", 3, 4]]}))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_byte_order_mark_is_honoured(encoding, pack, tmp_path):
    path = tmp_path / ("take.csv" if pack is bytes else "take.csv.gz")
    path.write_bytes(pack(("\ufeff" * encoding.endswith("be") + TEXT).encode(encoding)))
    np.testing.assert_array_equal(kinecue.read(path).joints[:, 0], POSES)


def test_parquets_durations_are_seconds(tmp_path):
    table = pl.read_csv(TEXT.encode()).with_columns(time=pl.Series([timedelta(), timedelta(milliseconds=40)]))
    table.write_parquet(tmp_path / "take[1].parquet")
    assert kinecue.read(tmp_path / "take[1].parquet").fps == pytest.approx(25)


def test_a_packed_take_finds_its_labels_and_other_workbooks_are_no_takes(recording, tmp_path):
    take = tool_samples.gzipped(recording, tmp_path)
    workbook(tmp_path / "take.xlsx", {"Labels": [["label", "start", "end"], ["wave", 0.1, 0.3]]})
    workbook(tmp_path / "people.xlsx", {"All": [["name", "age", "height"], ["Ada", 31, 1.7]]})
    with pytest.warns(KinecueWarning, match=r"people\.xlsx: passed over"):
        assert find_recordings(tmp_path) == [take]
        assert [each.label for each in load_takes(tmp_path)[0].segments] == ["wave"]


def test_a_file_that_unpacks_to_far_more_than_a_table_does_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "_ALWAYS_ALLOWED", 2**16)
    (tmp_path / "take.csv.gz").write_bytes(gzip.compress(TEXT.encode() + b"1,1,2,3,4\n" * 10**5))
    workbook(tmp_path / "take.xlsx", {"Poses": " " * 10**6})
    pl.select(time=pl.zeros(10**6), head_x=1, head_y=2).write_parquet(tmp_path / "take.parquet")
    for path in tmp_path.iterdir():
        with pytest.raises(KinecueError, match="over 200 times its size"):
            kinecue.read(path)


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(tmp_path):
    cells = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(KinecueError, match="column 16,384 and row 1,048,576"):
        kinecue.read(workbook(tmp_path / "take.xlsx", {"Poses": cells}))


@pytest.mark.parametrize("name", ["take.xml", "take.eaf", "take.mvnx"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "bb">]><a>&b;</a>', "declares entities"),
        ("<a>" * 40, "nested over 32 deep"),
        ("<a>" + "<b/>" * 200, "over 100 elements"),
        ("<a>\n<b>", "line 3"),
    ],
)
def test_xml_has_limits(name, text, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(xml_files, "MAX_HELD", 100)
    with pytest.raises(KinecueError, match=cause):
        (kinecue.read if "mvnx" in name else kinecue.read_labels)(save(tmp_path / name, [text]))


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("take.mat", b"MATLAB 5.0 MAT-file, Platform: x".ljust(124) + b"\0\1IM", "a MATLAB file"),
        ("take.csv", b"\x89HDF\r\n\x1a\n\0\0", "an HDF5 file"),
        ("take.pkl", b"\x80\x04\x95\0", "a Python pickle"),
        ("take.zip", b"PK\x03\x04\0\0", "a ZIP archive"),
        ("take.csv", b"<!DOCTYPE html>\n<html>", "a web page"),
        ("take.json", b"\x1f\x8b\x08\0", "a gzip archive"),
        ("take.xlsx", b"%PDF-1.4", "a PDF"),
        ("take.csv.gz", gzip.compress(TEXT.encode())[:-12], "cut short"),
        ("take.dat", b"\xc8\0\0\0\xff", "a binary file"),
    ],
)
def test_a_file_that_cannot_be_read_is_called_what_it_is(name, data, kind, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(KinecueError, match=kind) as refusal:
        kinecue.read(tmp_path / name)
    assert "UTF-8" not in str(refusal.value)
