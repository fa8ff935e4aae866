"""Running commands, and files to run them on."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from kinecue.cli.main import main
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import perform

SCRIPT = [("squat", 2.0), ("wave", 2.0)]


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refusal(*arguments):
    """The message of a command that must exit with status 2 and print no result."""
    result = run(*arguments, status=2)
    assert result.stdout == ""
    return result.stderr


def start(*arguments, **options):
    """The command in a process of its own."""
    command = [sys.executable, "-m", "kinecue", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def save_take(path, seed=0):
    """A squat and a wave, with their labels."""
    take = perform(seed, script=SCRIPT, tempo=1)
    write_recording(take.recording, path)
    write_labels(take.segments, Path(path).with_suffix(".labels.csv"))
    return take


def edited(model, target, edit):
    """A copy of a model, after `edit` has changed its metadata."""
    onnx = pytest.importorskip("onnx")
    graph = onnx.load(os.fspath(model))
    fields = json.loads(next(entry.value for entry in graph.metadata_props if entry.key == "kinecue"))
    onnx.helper.set_model_props(graph, {"kinecue": json.dumps(fields | edit)})
    Path(target).write_bytes(graph.SerializeToString())
    return target


def with_classes(model, **names):
    """A copy of the bundled model with some classes renamed."""
    from kinecue.synthetic import GESTURES

    return edited(model, "renamed.onnx", {"classes": [names.get(name, name) for name in sorted(GESTURES)]})
