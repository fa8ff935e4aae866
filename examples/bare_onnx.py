"""Score frames with ONNX Runtime alone, as a program in C#, C++ or JavaScript would. It does not import Kinecue.

Usage: python bare_onnx.py MODEL RECORDING.csv

The recording has one body with no joint missing, at the model's rate and in its axes. Each output line is a time, the
likeliest class and its probability. docs/model.md says how to fill in missing joints, and how scores become events.
"""

import csv
import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

onnxruntime.disable_telemetry_events()  # Windows ignores the variable.
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
info = json.loads(session.get_modelmeta().custom_metadata_map["kinecue"])
classes = ["background", *info["classes"]]
columns = [f"{joint}_{axis}" for joint in info["layout"]["joints"] for axis in "xyz"[: info["dims"]]]

# All that the model remembers of a body: one entry here, and its last frame.
memory = np.zeros((1, *info["details"]["memory"]), np.float32)
previous = None

with Path(sys.argv[2]).open(newline="", encoding="utf-8") as file:
    for tick, row in enumerate(csv.DictReader(file)):
        frame = np.array([row[column] for column in columns], np.float32).reshape(-1, info["dims"]).T
        # (ticks, bodies, dims, 2 * joints): for each axis, this frame's joints and then the last frame's.
        frames = np.hstack([frame, frame if previous is None else previous])[None, None]
        scores, memory = session.run(["scores", "next_memory"], {"frames": frames, "memory": memory})
        previous = frame
        # The model looks ahead, so these scores describe an earlier frame.
        if tick >= info["delay"]:
            probabilities = scores[0, 0, 0]
            time = (tick - info["delay"]) / info["rate"]
            print(f"{time:.3f} {classes[probabilities.argmax()]} {probabilities.max():.4f}")
