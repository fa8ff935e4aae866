from dataclasses import replace

import numpy as np
import pytest

from kinecue import Detector, KinecueWarning
from kinecue.runtime.compass import Stance
from kinecue.training.orientation import stance_of
from kinecue.training.prepare import aligned
from kinecue.training.tracks import tracks_of
from tests.runtime.streams import AXES, LABELS, changed, matrix, take


def turned(axes, label=None):
    segments = tuple(replace(segment, label=label or segment.label) for segment in take().segments)
    return replace(take(), recording=changed(lambda joints: joints @ matrix(axes)), segments=segments)


PLAIN = turned("+x +y +z")


@pytest.mark.parametrize("axes", AXES.values(), ids=AXES)
def test_a_folder_may_mix_axes(axes):
    takes = aligned([turned(axes), PLAIN, PLAIN], None)
    for each in takes:
        np.testing.assert_array_equal(each.recording.joints, PLAIN.recording.joints)
    assert (takes[0].recording.up, stance_of(takes)) == ("+y", Stance("+x", 1))


def test_a_folder_in_other_axes_keeps_them():
    (only,) = aligned([turned(AXES["z up"])], None)
    assert (only.recording.up, stance_of([only]).lying) == ("+z", ())


def test_takes_of_lying_down_stay_as_they_are_however_many():
    prone = turned("+x -z +y", "swim")
    takes = aligned([prone, prone, PLAIN], None)
    np.testing.assert_array_equal(takes[0].recording.joints, prone.recording.joints)
    assert (takes[0].recording.up, stance_of(takes).lying) == ("+y", ("-z",))


def test_a_take_that_may_be_lying_or_in_other_axes_stays_and_gets_a_question():
    supine = turned(AXES["z up"], "sit_up")
    with pytest.warns(KinecueWarning, match="lying down"):
        np.testing.assert_array_equal(aligned([supine, PLAIN], None)[0].recording.joints, supine.recording.joints)


def test_a_class_that_faces_away_stays_learnable():
    away = turned(AXES["from behind"], "turned_away")
    takes = aligned([PLAIN, PLAIN, away], None)
    np.testing.assert_array_equal(takes[2].recording.joints, away.recording.joints)
    assert stance_of(takes).right == ""


def test_no_track_runs_across_a_jump():
    jumped = changed(lambda joints: joints + 3 * (np.arange(len(joints)) >= 30)[:, None, None, None])
    assert len(tracks_of(replace(take(), recording=jumped), LABELS, 10)) == 2


def test_a_trained_model_keeps_its_stance_and_what_its_classes_need(tmp_path):
    pytest.importorskip("torch")
    from kinecue.models.kinds import train_options
    from kinecue.training.pipeline import train_takes

    train_takes([PLAIN, turned("+x -z +y", "swim")], tmp_path / "model.onnx", train_options(epochs=1))
    info = Detector(tmp_path / "model.onnx").info
    assert (info.up, info.stance) == ("+y", Stance("+x", 1, ("-z",)))
    mover = info.layout.joints[np.argmax(info.needs[info.classes.index("punch_left")].movement)]
    assert mover in info.layout.part("arm_left")
