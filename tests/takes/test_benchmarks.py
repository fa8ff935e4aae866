"""The benchmarks' readers: on small folders of our own making, and on the real data against its published counts."""

import numpy as np
import pytest

from kinecue import KinecueError, KinecueWarning, read
from kinecue.takes.discovery import find_takes, load_takes
from tests.io.samples import join, save

KINECT_V1 = (
    "HipCenter; Spine; ShoulderCenter; Head; ShoulderLeft; ElbowLeft; WristLeft; HandLeft; ShoulderRight; ElbowRight; "
    "WristRight; HandRight; HipLeft; KneeLeft; AnkleLeft; FootLeft; HipRight; KneeRight; AnkleRight; FootRight"
)


def pose(joints, x=0.0):
    return np.linspace(1, 2, joints * 3).reshape(joints, 3).round(3) + np.array([x, 0, 0])


def spans(take):
    return [(each.label, round(each.start, 6), round(each.end, 6)) for each in take.segments]


def names(root, split):
    return [source.path.stem for source in find_takes(root, split)]


def test_oad_counts_file_numbers_and_includes_the_end(tmp_path):
    for sequence in ("0", "1", "5"):
        for number in range(8, 14):
            save(
                tmp_path / "data" / sequence / "skeleton" / f"{number}.txt", map(join, pose(25)) if number != 9 else []
            )
        save(tmp_path / "data" / sequence / "label" / "label.txt", ["Drinking", "10 11", "eating", "13 13"])
    assert (names(tmp_path, "train"), names(tmp_path, "test")) == (["1"], ["0"])
    (take,) = load_takes(tmp_path / "data" / "5")
    assert spans(take) == [("drinking", 2 / 8, 4 / 8), ("eating", 5 / 8, 6 / 8)]
    assert take.recording.body_ids[:3, 0].tolist() == ["0", "", "0"]
    save(tmp_path / "data" / "5" / "skeleton" / "9.txt", map(join, pose(24)))
    with pytest.raises(KinecueError, match=r"9\.txt, line 24"):
        read(tmp_path / "data" / "5")


def test_oad_finds_the_actor_when_a_bystander_is_listed_first(tmp_path):
    for i in range(6):
        bodies = [pose(25, 9), pose(25, i / 10)][:: 1 if i % 2 else -1]
        save(tmp_path / "skeleton" / f"{i}.txt", map(join, np.concatenate(bodies)))
    save(tmp_path / "label" / "label.txt", ["wave", "1 4"])
    with pytest.warns(KinecueWarning, match="--actor"):
        (take,) = load_takes(tmp_path)
    np.testing.assert_allclose(take.recording.joints[:, 0, 0, 0], 1 + np.arange(6) / 10)


def test_precog_names_its_classes_and_splits_by_subject(tmp_path):
    for name in ("Seq1_8", "Seq1_9"):
        save(tmp_path / f"{name}.csv", [KINECT_V1, *(";".join([*map(join, pose(20)), label]) for label in "000222")])
    assert (names(tmp_path, "train"), names(tmp_path, "test")) == (["Seq1_8"], ["Seq1_9"])
    (take,) = load_takes(tmp_path)
    assert (take.recording.layout.name, take.subject, spans(take)) == ("kinect-v1", "8", [("left punch", 0.1, 0.2)])


def test_utkinect_times_follow_frame_numbers_and_a_faulty_label_is_reported(tmp_path):
    for name in ("s01_e01", "s02_e01"):
        save(tmp_path / "joints" / f"joints_{name}.txt", (f"{n} {join(pose(20))}" for n in (100, 103, 103, 109, 130)))
    save(tmp_path / "actionLabel.txt", ["s01_e01", "walk: 103 108", "carry: NaN NaN", "s02_e01", "walk: 100 102"])
    with pytest.warns(KinecueWarning, match="line 3 .*carry has no frames"):
        (take,) = load_takes(tmp_path)
    np.testing.assert_allclose(take.recording.times, [0, 0.1, 0.3, 1])
    assert (spans(take), names(tmp_path, "test")) == ([("walk", 0.1, 0.3)], ["joints_s02_e01"])


def test_pku_mmd_follows_its_split_file(tmp_path):
    for name in ("0002-L", "0003-M"):
        save(tmp_path / "PKU_Skeleton_Renew" / f"{name}.txt", [join(pose(25)) + " 0" * 75] * 12)
        save(tmp_path / "Train_Label_PKU_final" / f"{name}.txt", ["41,3,5,2"])
    save(
        tmp_path / "Split" / "cross-subject.txt", ["Training videos: ", "0003-M, ", "Validataion videos: ", "0002-L, "]
    )
    assert (names(tmp_path, "train"), names(tmp_path, "test")) == (["0003-M"], ["0002-L"])
    (take,) = load_takes(tmp_path)
    assert (take.recording.bodies, spans(take)) == (["0"], [("41", 0.1, 0.2)])


def test_folders_called_train_and_test_are_a_split(tmp_path):
    for name in ("train/1", "test/2"):
        save(tmp_path / f"{name}.csv", ["time,a_x,a_y,b_x,b_y", "0,1,2,3,4"]), save(tmp_path / f"{name}.labels.csv", [])
    assert (names(tmp_path, "train"), names(tmp_path, "test")) == (["1"], ["2"])


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
@pytest.mark.parametrize(("split", "counts"), [("train", (30, 37_869, 369)), ("test", (20, 37_552, 289))])
def test_the_real_oad_has_its_frames_and_segments(real_data, split, counts):
    takes = load_takes(real_data("oad"), split)
    assert (len(takes), sum(len(t.recording.times) for t in takes), sum(len(t.segments) for t in takes)) == counts
    assert len({segment.label for take in takes for segment in take.segments}) == 10


@pytest.mark.filterwarnings("ignore::kinecue.KinecueWarning")
@pytest.mark.parametrize(
    ("name", "takes", "layout"),
    [
        ("precog", 24, "kinect-v1"),
        ("utkinect", 10, "kinect-v1"),
        ("shrec21", 72, "leap-hand"),
        ("pku-mmd", 2, "kinect-v2"),
    ],
)
def test_the_real_benchmarks_have_their_test_takes(real_data, name, takes, layout):
    sources = find_takes(real_data(name), "test")
    first = sources[0].load()
    assert (len(sources), first.recording.layout.name) == (takes, layout)
    assert first.segments
