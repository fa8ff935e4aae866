import numpy as np
import pytest

from kinecue import KinecueError, KinecueWarning, read
from kinecue.io import read_chunks, write_recording
from kinecue.io.tables import parser as table_parser
from kinecue.results.inspection import inspect

CLEAN = "time,head_x,head_y,neck_x,neck_y\n0.0,0.5,1.25,-0.25,1200.5\n0.04,0.75,1.5,,\n0.08,1,2,3,4\n"
JOINTS = [[[0.5, 1.25], [-0.25, 1200.5]], [[0.75, 1.5], [np.nan] * 2], [[1, 2], [3, 4]]]
HEADER, ROWS = CLEAN.split("\n", 1)


def rows_with(*cells):
    return "".join(f"{row},{cell}\n" for row, cell in zip(ROWS.splitlines(), cells, strict=True))


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",,", ",nan,nan").replace(",", "   "),
    "a space after each comma": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "".join(
        '"' + '","'.join(row.replace(".", "#").split(",")) + '"\n' for row in CLEAN.splitlines()
    ).replace("#", ","),
    "decimal commas between tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "decimal commas between spaces": CLEAN.replace(",,", ",nan,nan").replace(",", " ").replace(".", ","),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "names over the last of their columns": ",,Head,,Neck\nTime,X,Y,X,Y\n" + ROWS,
    "dashes for units": f"{HEADER}\n-,-,-,-,-\n{ROWS}",
    "thousands separators": CLEAN.replace("1200.5", '"1,200.5"'),
    "a typographic minus": CLEAN.replace("-", "\u2212"),
    "words for missing": CLEAN.replace(",,", ",NA,#N/A"),
    "zeros for missing": CLEAN.replace(",,", ",0,0.0"),
    "Windows line ends and a byte-order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": CLEAN.replace("\n0.04", "\n\n  \n,,,,\n0.04") + ",,,,\n\n",
    "a separator after each row": CLEAN.replace("\n", ",\n"),
    "titles": "sep=,\nSéance 3, x and y of José\nRate,25\n\n" + CLEAN,
    "capitals": CLEAN.upper(),
    "names as words": "Time (s),Head X,Head Y,Neck X,Neck Y\n" + ROWS,
    "glued names": "timestamp,HEADX,HEADY,neckx,necky\n" + ROWS,
    "the axis first": "t,x_head,y_head,x_neck,y_neck\n" + ROWS,
    "the axis glued in front": "Time,XHead,YHead,XNeck,YNeck\n" + ROWS,
    "long, with numbers before names": "time,joint_id,joint_name,x,y\n0,3,head,0.5,1.25\n0,4,neck,-0.25,1200.5\n"
    "0.04,3,head,0.75,1.5\n0.08,3,head,1,2\n0.08,4,neck,3,4\n",
    "long names": "# Seconds,pose.Head.Position.X,pose.Head.Position.Y,pose.Neck.Position.X,pose.Neck.Position.Y\n"
    + ROWS,
    "two header rows": ",Head,,Neck,\nTime,X,Y,X,Y\n" + ROWS,
    "three header rows": "scorer,net,net,net,net\nbodyparts,head,head,neck,neck\ntime,x,y,x,y\n" + ROWS,
    "angles beside positions": ",Head,Head,Head,Head,Neck,Neck\n,1,1,1,1,2,2\n"
    ",Position,Position,Rotation,Rotation,Position,Position\nTime,X,Y,X,Y,X,Y\n"
    "0,0.5,1.25,90,45,-0.25,1200.5\n0.04,0.75,1.5,90,45,,\n0.08,1,2,90,45,3,4\n",
    "a joint's name over each of its values": "time,head,head,neck,neck\n" + ROWS,
    "a shared last word": "time,head_px_x,head_px_y,neck_px_x,neck_px_y\n" + ROWS,
    "a box beside the joints": f"{HEADER},bbox_x,bbox_y\n" + rows_with(*["5,6"] * 3),
    "a row of units": f"{HEADER}\ns,m,m,m,m\n{ROWS}",
    "other columns": f"{HEADER},notes\n" + rows_with('"a, b\nc"', "", "x"),
    "orientations": f"{HEADER},head_qx,head_qy,head_qz,head_qw\n" + rows_with(*["0,0,0,1"] * 3),
    "a point in each cell": "time;head;neck\n0.0;0.5 1.25;(-0.25, 1200.5)\n0.04;0.75 1.5;\n0.08;1 2;3 4\n",
    "confidences": "time,head_x,head_y,head_conf,neck_x,neck_y,neck_conf\n0.0,0.5,1.25,1,-0.25,1200.5,0.1\n"
    "0.04,0.75,1.5,1,9,9,0\n0.08,1,2,0,3,4,0\n",
    "tracking states": "time,head_state,head_x,head_y,neck_state,neck_x,neck_y\n"
    "0.0,Tracked,0.5,1.25,Inferred,-0.25,1200.5\n"
    "0.04,Tracked,0.75,1.5,NotTracked,9,9\n0.08,Tracked,1,2,Tracked,3,4\n",
    "long": "time,joint,x,y\n0,head,0.5,1.25\n0,neck,-0.25,1200.5\n0.04,head,0.75,1.5\n0.08,neck,3,4\n0.08,head,1,2\n",
    "long, joint after joint": "joint,time,x,y\nhead,0,0.5,1.25\nhead,0.04,0.75,1.5\nhead,0.08,1,2\n"
    "neck,0,-0.25,1200.5\nneck,0.08,3,4\n",
    "joints named inside each row": "time,joint,x,y\n0,head,0.5,1.25,neck,-0.25,1200.5\n"
    "0.04,head,0.75,1.5\n0.08,head,1,2,neck,3,4\n",
}


@pytest.fixture(params=["csv", "polars"])
def parser(request, monkeypatch):
    """Either way of parsing rows, whatever the file's size."""
    if request.param == "polars":
        monkeypatch.setattr(table_parser, "SMALL_BYTES", 0)


@pytest.mark.parametrize("variant", SAME)
def test_a_table_saved_another_way_reads_the_same(save, parser, variant):
    found = read(save(SAME[variant]))
    assert found.layout.joints == ("head", "neck")
    np.testing.assert_allclose(found.times, [0, 0.04, 0.08])
    np.testing.assert_array_equal(found.joints[:, 0], JOINTS)


def timed(name, times):
    return f"{name},head_x,head_y,neck_x,neck_y\n" + "".join(f"{time},1,2,3,4\n" for time in times)


@pytest.mark.parametrize(
    ("name", "times", "options"),
    [
        ("timestamp", [1732732566.5, 1732732566.54, 1732732566.58], {}),
        ("time", [5000, 5040, 5080], {}),
        ("timestamp", [333500, 373500, 413500], {}),
        ("timestamp", [89810000000, 89810400000, 89810800000], {}),
        ("timestamp", [7 * 10**9, 7040 * 10**6, 7080 * 10**6], {}),
        ("Time (ms)", [0, 40, 80], {}),
        ("timestamp_usec", [0, 40000, 80000], {}),
        ("time", ["23:59:59.960", "00:00:00.000", "00:00:00.040"], {}),
        ("Time", ["2024-02-29T10:00:00.98Z", "2024-02-29T10:00:01.02Z", "2024-02-29T10:00:01.06Z"], {}),
        ("time", ["1:02.5", "1:02.54", "1:02.58"], {}),
        ("time", [0, 400_000, 800_000], {"fps": 25}),
        ("Frame#", [7, 9, 11], {"fps": 50}),
        ("time", [0, 1, 2], {"fps": 25}),
        ("time", [0.0, 1.0, 2.0], {"fps": 25}),
        ("Time (min)", [0, 0.04 / 60, 0.08 / 60], {}),
        ("time", [45000 + seconds / 86400 for seconds in (0, 0.04, 0.08)], {"time_unit": "days"}),
        ("time", ["0 days 00:00:00", "0 days 00:00:00.040000", "0 days 00:00:00.080000"], {}),
        ("mystery", [9, 3, 5], {"fps": 25}),
        ("mystery", [0, 40, 80], {"columns": "time=mystery", "time_unit": "ms"}),
    ],
)
def test_time_in_any_unit_becomes_seconds_from_the_first_frame(save, parser, name, times, options):
    np.testing.assert_allclose(read(save(timed(name, times)), **options).times, [0, 0.04, 0.08], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (timed("frame", [0, 1, 2]), "--fps"),
        (timed("time", [0.0, 1.0, 2.0]), "--fps.*--time-unit"),
        (timed("timestamp", [0, 50_000, 100_000]), "--time-unit us or ticks"),
        (timed("time", [0, 100_000, 200_000]), "--time-unit us or ticks"),
        (timed("time", ["10:00:01"] * 20 + ["10:00:02"] * 20), "--fps"),
        (timed("time", [45000 + frame / 25 / 86400 for frame in range(3)]), "--time-unit s, min or days"),
        (timed("time", [0, 0.04, 0.02]), "line 4: time runs backwards"),
        (timed("time", [0, "", 0.02]), r"line 3, column 1 \(time\): the row has no time"),
        (CLEAN.replace("0.75", "#DIV/0!"), r"line 3, column 2 \(head_x\): '#DIV/0!' is not a number"),
        (CLEAN.replace("1200.5", '"1,200"'), "line 2.*decimal mark or a thousands separator"),
        (CLEAN[:-5], "line 4: the row ends after 3 of 5 cells"),
        (CLEAN.replace("1.5,,", "1.5"), "line 3: the row ends after 3 of 5 cells"),
        (CLEAN.replace(".", ","), "line 2: .*both decimal marks and separators"),
        (CLEAN.replace("neck_y", "other"), "'neck_x' has no y"),
        (CLEAN.replace("neck", "head"), "two sets of columns"),
        (CLEAN.encode() + "é".encode("cp1252"), "line 5: this is not UTF-8"),
        (
            "time,joint,x,y\n" + "".join(f"{i // 2 / 25},{'ab'[i % 2]},1,2\n" for i in range(7)),
            "line 8: the last pose has 1 of 2",
        ),
        ("frame,type,landmark,x,y\n0,world,0,1,2\n0,world,1,1,2\n0,pose,0,1,2\n", "rows mix pose, world"),
        ("class,a_x,a_y,b_x,b_y\nwave,1,2,3,4\nTotal,1,2,3,4\n", "line 3: this row holds totals"),
        (HEADER, "no frames"),
        ("", "empty"),
        ("1," * 20_001, "The limit is 20000"),
        ("1" * 2**21, "longer than 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_doubtful_or_damaged_table_is_refused_with_the_cause(save, parser, text, message):
    with pytest.raises(KinecueError, match=message):
        read(save(text))


def numbered(count, axes="xy", word="x"):
    values = np.random.default_rng(0).uniform(-1, 1, (3, count * len(axes))).round(3)
    header = ",".join(f"{word}{joint}_{axis}" for joint in range(count) for axis in axes)
    return "\n".join([header, *(",".join(map(str, row)) for row in values)])


def test_seventeen_numbered_joints_need_a_layout_and_inspect_goes_on(save):
    path = save(numbered(17, word="kp"))
    with pytest.raises(KinecueError, match="--layout coco-17, h36m or numbered"):
        read(path, fps=30)
    facts = inspect(path)
    assert (facts["layout"], facts["fps"], list(facts["first_pose"])[:2]) == (None, None, ["0", "1"])
    assert read(path, fps=30, layout="Human3.6M").layout.joints[0] == "spine_base"
    assert read(path, fps=30, layout="numbered").layout.bones == ()
    with pytest.raises(KinecueError, match="17 joints, but layout kinect-v2 has 25"):
        read(path, fps=30, layout="kinect-v2")


def test_numbered_joints_that_fit_no_layout_keep_their_names(save):
    assert read(save(numbered(3, word="j")), fps=30).layout.joints == ("j0", "j1", "j2")


def test_some_of_mediapipes_numbers_are_those_joints(save):
    text = "frame,landmark,x,y\n" + "".join(f"{frame},{i},{i},1\n" for frame in (0, 1) for i in (24, 0, 11))
    found = read(save(text), fps=30)
    assert found.layout.joints == ("nose", "shoulder_left", "hip_right")
    assert found.joints[0, 0, :, 0].tolist() == [0, 11, 24]


def test_the_order_of_a_known_layouts_columns_does_not_matter(save, recording, tmp_path):
    write_recording(recording, tmp_path / "a.csv")
    rows = (",".join(row.split(",")[::-1]) for row in (tmp_path / "a.csv").read_text().splitlines())
    found = read(save("\n".join(rows)))
    assert (found.layout, found.up) == (recording.layout, "+y")
    np.testing.assert_array_equal(found.joints, recording.joints)


def test_rows_of_bare_coordinates_are_cut_where_the_pose_repeats(save, recording):
    text = "X,Y,Z\n" + "\n".join(",".join(map(str, point)) for point in recording.joints.reshape(-1, 3))
    assert len(inspect(save(text))["joints"]) == 25
    np.testing.assert_array_equal(read(save(text), fps=30, layout="kinect-v2").joints, recording.joints)


def test_columns_maps_what_cannot_be_inferred(save):
    path = save("who;when;a;b;c;d;e;f\nada;0.0;1;2;9;3;4;9\nada;0.1;5;6;9;7;8;9\n")
    with pytest.raises(KinecueError, match="--columns"):
        read(path)
    found = read(path, columns="time=When,body=1,joints=3-8,each=yx-")
    assert (found.bodies, found.joints[1, 0].tolist()) == (["ada"], [[6, 5], [8, 7]])
    with pytest.raises(KinecueError, match=r"'stamp', which is not a column\. It has who, when"):
        read(path, columns="time=stamp")


def test_a_choice_between_sets_of_coordinates_is_announced(save):
    path = save("frame,joint,x_norm,y_norm,x_px,y_px\n0,head,0.1,0.2,10,20\n0,neck,0.3,0.4,30,40\n")
    with pytest.warns(KinecueWarning, match="Read x_norm, not x_px"):
        read(path)
    assert read(path, columns="joints=5-6").joints[0, 0].tolist() == [[10, 20], [30, 40]]


def test_min_confidence_leaves_out_doubtful_joints(save):
    path = save(SAME["confidences"])
    assert np.isnan(read(path, min_confidence=0.5).joints[0, 0, 1]).all()
    assert read(path, min_confidence=0).joints[1, 0, 1].tolist() == [9, 9]


def test_bodies_without_ids_are_followed_by_position(save):
    rows = [f"{i / 25},{x},0,{x},1\n" for i in range(4) for x in ([1, 5] if i % 2 else [5, 1])]
    found = read(save(HEADER + "\n" + "".join(rows)))
    assert [found.track(body)[1][:, 0, 0].tolist() for body in found.bodies] == [[5] * 4, [1] * 4]


@pytest.mark.parametrize("body_after_body", [False, True])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_pieces_add_up_to_the_whole(save, parser, monkeypatch, body_after_body, end):
    monkeypatch.setattr(table_parser, "BLOCK_BYTES", 300)
    cases = [(i, body) for i in range(60) for body in "ab"]
    rows = [f"{i / 25},{body},{i},1,2,{ord(body)}" for i, body in sorted(cases, key=lambda case: case[body_after_body])]
    path = save(end.join(["time,body,head_x,head_y,neck_x,neck_y", *rows, ""]))
    pieces = list(read_chunks(path))
    assert len(pieces) == 1 if body_after_body else len(pieces) > 5
    assert np.concatenate([piece.track("b")[1][:, 0, 0] for piece in pieces]).tolist() == list(range(60))
    np.testing.assert_allclose(np.concatenate([piece.times for piece in pieces]), np.arange(60) / 25)


def test_a_long_file_with_old_mac_line_ends_is_cut_at_them(save, parser, monkeypatch):
    monkeypatch.setattr(table_parser, "BLOCK_BYTES", 300)
    monkeypatch.setattr(table_parser, "MAX_LINE_BYTES", 100)
    pieces = list(read_chunks(save(timed("time", np.arange(200) / 25).replace("\n", "\r"))))
    assert (len(pieces) > 5, sum(len(piece.times) for piece in pieces)) == (True, 200)


def test_a_fault_in_a_late_piece_has_its_line(save, parser, monkeypatch):
    monkeypatch.setattr(table_parser, "BLOCK_BYTES", 300)
    text = "Title\n" + timed("time", np.arange(400) / 25).replace("\n2.0,", "\n\n2.0,").replace(
        "\n12.0,1", "\n12.0,oops"
    )
    with pytest.raises(KinecueError, match="line 304, column 2"):
        read(save(text))


def test_poses_are_not_lost_to_a_rounded_clock_and_a_quick_move_makes_no_second_body(save):
    rows = (f"{i // 3 / 10},{0.1 * (i > 15)},1,{0.1 * (i > 15)},{2 + i / 1000}\n" for i in range(30))
    path = save(HEADER + "\n" + "".join(rows))
    with pytest.raises(KinecueError, match=r"20 poses .* would be lost.*time=none"):
        read(path)
    with pytest.warns(KinecueWarning, match="Left out 20 rows"):
        assert read(path, time_unit="s").bodies == ["0"]
    assert len(read(path, columns="time=none", fps=30).times) == 30


@pytest.mark.parametrize(
    ("header", "joints"),
    [
        (",Ada:C7,,Ada:LFHD,\nTime,X,Y,X,Y\ns,mm,mm,mm,mm", ("c7", "lfhd")),
        ("time,Bo:C7_x,Bo:C7_y,Bo:LFHD_x,Bo:LFHD_y", ("c7", "lfhd")),
        ("time,Ada:C7_x,Ada:C7_y,Bat:tip_x,Bat:tip_y", ("ada_c7", "bat_tip")),
    ],
)
def test_the_performers_name_is_no_part_of_a_markers(save, header, joints):
    assert read(save(f"{header}\n{ROWS}")).layout.joints == joints


@pytest.mark.parametrize(
    "names", [["L_HEEL", "R_HEEL", "C7", "L_MM", "R_MM"], [*(f"j{number}" for number in range(10)), "tip"]]
)
def test_no_marker_is_left_out_for_its_name(save, names):
    header = ",".join(["time", *(f"{name}_{axis}" for name in names for axis in "xy")])
    found = read(save(header + "".join(f"\n{time}{',1.5' * 2 * len(names)}" for time in (0, 0.04))))
    assert (len(found.layout.joints), found.layout.joints[-1]) == (len(names), names[-1].lower())


def test_pixels_and_a_score_in_one_cell_are_2d(save):
    found = read(save('time,head,neck\n0,"[300, 90, 0.9]","[340, 150, 0.8]"\n0.04,"[301, 91, 0.9]","[9, 9, 0]"\n'))
    np.testing.assert_array_equal(found.joints[:, 0], [[[300, 90], [340, 150]], [[301, 91], [np.nan] * 2]])


@pytest.mark.parametrize("name", ["take.txt", "take.npy"])
def test_22_bare_joints_in_3d_are_not_taken_for_33_in_2d(recording, tmp_path, name):
    def saved(joints):
        (np.save if name.endswith("npy") else np.savetxt)(tmp_path / name, joints.reshape(len(joints), 66))
        return tmp_path / name

    poses = np.tile(recording.joints[:, 0], (1, 2, 1))
    assert read(saved(poses[:, :33, :2]), fps=30).layout.name == "mediapipe-pose"
    with pytest.raises(KinecueError, match="each=xyz"):
        read(saved(poses[:, :22]), fps=30)
    assert read(tmp_path / name, fps=30, columns="joints=1-66,each=xyz").joints.shape == (12, 1, 22, 3)
