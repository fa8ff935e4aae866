from dataclasses import replace

from kinecue.synthetic import perform
from kinecue.training.splits import class_counts, hold_out

SCRIPT = [("squat", 1.0), ("punch_left", 1.0)] * 4


def test_whole_subjects_are_held_out():
    takes = [replace(perform(i, script=SCRIPT[:2], fps=8), subject=str(i // 2)) for i in range(10)]
    train, held = hold_out(takes, seed=0)
    assert (len(train), len(held)) == (8, 2)
    assert not {take.subject for take in train} & {take.subject for take in held}


def test_the_only_take_of_a_class_is_never_held_out():
    takes = [perform(i, script=SCRIPT[:2], fps=8) for i in range(4)] + [perform(9, script=[("jump", 1.0)], fps=8)]
    assert all(class_counts(hold_out(takes, seed)[0])["jump"] == 1 for seed in range(10))


def test_a_single_take_gives_up_its_last_stretch():
    take = perform(0, script=SCRIPT, fps=8)
    (train,), (held,) = hold_out([take], seed=0)
    assert (len(train.segments), len(held.segments)) == (6, 2)
    assert len(train.recording.times) + len(held.recording.times) == len(take.recording.times)
