"""Running an exported folder on Node.js."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

MODULES = Path(__file__).parents[2] / "node_modules"

REPLAY = """
const answers = [];
for (const { options: { set_gap, ...options }, frames } of given) {
  const [events, progress] = [[], []];
  const onProgress = (message) => progress.push(message);
  const detector = await Detector.load("model.onnx", { ...options, setGap: set_gap, onProgress });
  for (const { time, bodies } of frames) events.push(...(await detector.pushBodies(new Map(bodies), time)));
  answers.push({ events: [...events, ...(await detector.flush())], progress });
}
return answers;
"""


def need_node():
    if not (shutil.which("node") and (MODULES / "onnxruntime-web").is_dir()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this needs Node.js, and `npm install` in the checkout")


def run(folder, code, given=None):
    """What the body of an async function returns, which has the export's names and `given`."""
    need_node()
    if not (folder / "node_modules").exists():
        (folder / "node_modules").symlink_to(MODULES, target_is_directory=True)
    script = f"""
        import {{ Detector, KinecueError, Tracker }} from "./kinecue.js";
        import {{ json }} from "node:stream/consumers";
        const given = await json(process.stdin);
        console.log(JSON.stringify(await (async () => {{ {code} }})()));
    """
    command = ["node", "--input-type=module", "--eval", script]
    done = subprocess.run(command, input=json.dumps(given), cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def close_to(messages):
    """The two builds of ONNX Runtime round differently, which can move the last digit of a confidence or a progress."""
    return [
        each | {key: pytest.approx(each[key], abs=0.0021) for key in ("confidence", "value") if key in each}
        for each in messages
    ]
