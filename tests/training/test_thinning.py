from dataclasses import replace

import numpy as np

from kinecue import Layout
from kinecue.synthetic import perform
from kinecue.training.thinning import MOST_JOINTS, telling_joints


def test_a_face_is_thinned_and_the_body_is_kept_whether_or_not_its_joints_have_names():
    body = perform(0, seconds=20).recording
    face = body.joints[:, :, 3:4] + np.random.default_rng(0).normal(0, 0.02, (468, 3)).astype(np.float32)
    names = (*body.layout.joints, *(f"face_{i}" for i in range(468)))
    for layout in (replace(body.layout, joints=names), Layout("numbered", names)):
        kept = telling_joints([replace(body, joints=np.concatenate([body.joints, face], axis=2), layout=layout)])
        assert len(set(kept)) == MOST_JOINTS and set(body.layout.joints) - set(kept) <= {"head"}
    assert telling_joints([body]) == list(body.layout.joints)
