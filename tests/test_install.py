"""Kinecue as a user gets it: installed into a new environment, far from this checkout."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UV = (sys.executable, "-m", "uv")

pytestmark = pytest.mark.slow


def call(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def succeed(*command, folder):
    status, output = call(*command, folder=folder)
    assert status == 0, output
    return output


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_kinecue_runs_the_demo_and_with_its_extra_trains_on_it(source, tmp_path):
    if source == "wheel":
        succeed(*UV, "build", "--wheel", "--out-dir", tmp_path, ROOT, folder=tmp_path)
        url = next(tmp_path.glob("*.whl")).as_uri()
    elif (ROOT / ".git").exists():
        url = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    succeed(*UV, "venv", "--python", sys.executable, "env", folder=tmp_path)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"}))
    install = (*UV, "pip", "install", "--python", tmp_path / "env")

    succeed(*install, f"kinecue @ {url}", folder=tmp_path)
    output = succeed(scripts / "kinecue", "demo", folder=tmp_path)
    assert "wave" in output and (tmp_path / "kinecue-demo" / "report.html").exists()
    train = (scripts / "kinecue", *shlex.split(output.splitlines()[-1], posix=os.name != "nt")[1:], "--epochs", "2")
    status, output = call(*train, folder=tmp_path)
    assert status == 2 and 'pip install "kinecue[train]"' in output

    succeed(*install, f"kinecue[train] @ {url}", folder=tmp_path)
    succeed(*train, folder=tmp_path)
    trained, take = "kinecue-demo/my-model.onnx", "kinecue-demo/synthetic1.csv"
    assert "wave" in succeed(scripts / "kinecue", "detect", trained, take, folder=tmp_path)
