from dataclasses import replace

import numpy as np
import pytest
import torch

from kinecue import Layout
from kinecue.core.skeletons.layouts import KNOWN, get_layout
from kinecue.models.job import Track
from kinecue.models.stream.fit.data.footage import Footage
from kinecue.models.stream.fit.data.invention import Inventor
from kinecue.models.stream.fit.data.puppet import bent
from kinecue.models.stream.fit.data.skeleton import measure
from kinecue.models.stream.fit.recipe import Invention


def invented(footage, skeleton, rate=10, **changes):
    return Inventor(footage, skeleton, rate, replace(Invention(), **changes), np.random.default_rng(0)).invent(8000)


def test_a_quarter_turn_about_z_takes_x_to_y():
    bone, turn = torch.tensor([[[2.0], [0], [1]]]), torch.tensor([[[0], [0], [np.pi / 2]]])
    assert bent(bone, turn).flatten().tolist() == pytest.approx([0, 2, 1], abs=1e-6)


def test_invented_bodies_keep_their_bones(footage, skeleton):
    joints = invented(footage, skeleton).joints
    lengths = np.linalg.norm(joints[:, skeleton.bones[:, 0]] - joints[:, skeleton.bones[:, 1]], axis=-1)
    assert np.median(lengths, axis=0) == pytest.approx(skeleton.lengths, rel=0.15)


def test_a_punch_with_the_other_hand_is_invented_as_background(footage, skeleton, job):
    clips, punch = invented(footage, skeleton, job.rate), job.classes.index("punch_right") + 1
    hands = clips.joints[:, job.layout.indices(["hand_left", "hand_right"]), 1] - clips.joints[:, :1, 1]
    left_is_higher = np.add.reduceat(hands[:, 0] - hands[:, 1], clips.edges[:-1]) / np.diff(clips.edges)
    classes = np.maximum.reduceat(clips.labels, clips.edges[:-1])
    assert (classes == punch).sum() > 10 and np.quantile(left_is_higher[classes == punch], 0.9) < 0
    assert (left_is_higher[classes == 0] > 0.1).sum() > 10


def test_a_pose_that_is_all_that_was_recorded_is_not_invented_as_background(footage, skeleton):
    still = footage.joints[:1] + np.random.default_rng(0).normal(0, 0.01, (3, 40, 25, 3)).astype(np.float32)
    holds = Footage.of([Track("", joints, ((0, 40, 1),)) for joints in still], skeleton.filler, 0.5)
    clips = invented(holds, skeleton)
    away = np.linalg.norm(clips.joints - footage.joints[0], axis=-1).max(axis=1)
    assert np.maximum.reduceat(away, clips.edges[:-1])[clips.labels[clips.edges[:-1]] == 0].min() > 0.05


@pytest.mark.parametrize("name", [*KNOWN, "two", "unnamed"])
@pytest.mark.parametrize("dims", [2, 3])
def test_every_bone_of_any_layout_is_moved(name, dims):
    layout = get_layout(name) if name in KNOWN else Layout(name, tuple("abcdefghi"[: 2 if name == "two" else 9]))
    rng = np.random.default_rng(0)
    joints = rng.normal(size=(1, len(layout.joints), dims)).astype(np.float32).repeat(60, axis=0)
    joints[20:40, -1] += 1
    skeleton = measure(layout, joints)
    clips = invented(Footage.of([Track("", joints, ((20, 40, 1),))], skeleton.filler, 0.5), skeleton)
    assert clips.joints.shape[1:] == joints.shape[1:] and np.isfinite(clips.joints).all()
    assert clips.joints[clips.labels == 0][:, skeleton.bones[:, 1]].std(axis=0).min() > 0.01 and clips.labels.any()
