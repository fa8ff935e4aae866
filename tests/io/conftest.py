from dataclasses import replace

import numpy as np
import pytest

from kinecue.synthetic import perform


@pytest.fixture(scope="session")
def recording():
    """Twelve frames of one Kinect v2 body at 30 frames/s, with no joint missing."""
    whole = perform(3, seconds=2).recording.slice(0, 12)
    joints = np.where(np.isnan(whole.joints), np.float32(0.5), whole.joints)
    return replace(whole, times=np.arange(12) / 30, joints=joints)
