"""Send a recording to `kinecue live MODEL --from ws://127.0.0.1:8765`, as a sensor's bridge would.

Usage: python sender.py RECORDING [ws://127.0.0.1:8765]
"""

import json
import sys
import time

import numpy as np
from websockets.sync.client import connect

import kinecue

recording = kinecue.read(sys.argv[1])
with connect(sys.argv[2] if len(sys.argv) > 2 else "ws://127.0.0.1:8765", proxy=None, max_queue=None) as socket:
    began = time.monotonic()
    for moment, ids, poses in zip(recording.times, recording.body_ids, recording.joints, strict=True):
        time.sleep(max(0, began + moment - time.monotonic()))
        bodies = {
            body: [None if np.isnan(joint).any() else joint.tolist() for joint in pose]
            for body, pose in zip(ids, poses, strict=True)
            if body
        }
        socket.send(json.dumps({"time": moment, "bodies": bodies}))
