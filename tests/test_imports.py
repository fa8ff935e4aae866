"""What is loaded, and when, as seen from a fresh interpreter."""

import json
import os
import subprocess
import sys

import pytest

from tests.cli.commands import save_take

SWITCHES = ("ORT_DISABLE_TELEMETRY", "OPENVINO_TELEMETRY_OPTOUT")
RUNTIMES = ("onnxruntime", "openvino", "mediapipe", "torch")

# Notes the switches at the moment when each top-level package is first looked for, and each use of a socket.
WATCHER = f"""
import atexit, json, os, sys
seen = {{}}
def watch(event, arguments):
    if event in ("import", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        name = arguments[0].split(".")[0] if event == "import" else "the network"
        seen.setdefault(name, [os.environ.get(switch) for switch in {SWITCHES}])
sys.addaudithook(watch)
atexit.register(lambda: print(json.dumps(seen)))
"""


def loaded_by(code, folder):
    environment = os.environ | dict.fromkeys(SWITCHES, "0")
    command = [sys.executable, "-c", WATCHER + code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def command(*arguments):
    return f"from kinecue.cli.main import main; main({list(map(str, arguments))})"


@pytest.mark.parametrize(
    ("code", "runtime"),
    [
        ("from kinecue import Detector", "onnxruntime"),
        ("import kinecue.runtime.model_file", "onnxruntime"),
        ("import kinecue.models.vgg16.scorer; import openvino", "openvino"),
    ],
)
def test_telemetry_is_switched_off_before_a_runtime_is_imported(code, runtime, tmp_path):
    pytest.importorskip(runtime)
    seen = loaded_by(code, tmp_path)
    assert runtime in seen
    assert all(seen[name] == ["1", "1"] for name in RUNTIMES if name in seen)


def test_the_demo_needs_no_extra_and_no_network(tmp_path):
    seen = loaded_by(command("demo"), tmp_path)
    assert seen["onnxruntime"] == ["1", "1"]
    assert not {"torch", "onnx", "openvino", "distributed", "the network"} & set(seen)


def test_detection_loads_neither_torch_nor_anything_else_that_is_slow_to_start(model, tmp_path):
    save_take(tmp_path / "take.csv")
    seen = loaded_by(command("detect", model, "take.csv"), tmp_path)
    assert "onnxruntime" in seen
    assert not {"torch", "onnx", "polars", "rich", "jinja2", "multiprocessing", "PIL"} & set(seen)


def test_help_loads_no_numerical_library(tmp_path):
    seen = loaded_by(command("--help"), tmp_path)
    assert "click" in seen and not {"numpy", "rich", *RUNTIMES} & set(seen)
