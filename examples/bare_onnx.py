"""Score frames with ONNX Runtime alone, as a program in C#, C++ or JavaScript would. It does not import Kinecue.

Usage: python bare_onnx.py MODEL RECORDING.csv

The recording has one body, at the model's rate and in its axes. Each output line is a time, the likeliest class and its
probability. Start and end events need the decoder as well.
"""

import csv
import json
import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime

session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
info = json.loads(session.get_modelmeta().custom_metadata_map["kinecue"])
classes = ["background", *info["classes"]]
columns = [f"{joint}_{axis}" for joint in info["layout"]["joints"] for axis in "xyz"[: info["dims"]]]

# Everything that the model remembers of a body. Keep one row for each.
state = np.zeros((1, info["details"]["state_size"]), np.float32)
state[:, : info["details"]["state_nans"]] = np.nan

with Path(sys.argv[2]).open(newline="", encoding="utf-8") as file:
    for tick, row in enumerate(csv.DictReader(file)):
        frame = np.array([row[column] or "nan" for column in columns], np.float32)
        frames = frame.reshape(1, 1, -1, info["dims"])  # (ticks, bodies, joints, dims)
        scores, state = session.run(["scores", "next_state"], {"frames": frames, "state": state})
        # The model looks ahead, so these scores describe an earlier frame.
        if tick >= info["delay"]:
            probabilities = scores[0, 0, : len(classes)]
            time = (tick - info["delay"]) / info["rate"]
            print(f"{time:.3f} {classes[probabilities.argmax()]} {probabilities.max():.4f}")
