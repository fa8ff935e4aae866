"""The JavaScript runtime against Python's, which is the reference."""

import json
from pathlib import Path

import pytest

import kinecue
from kinecue.runtime.model_file import read_info
from kinecue.web.export import export
from scripts import port_streams
from tests.runtime.streams import LABELS, take
from tests.web import node

pytestmark = pytest.mark.filterwarnings("ignore:.*MediaPipe does not give")


@pytest.fixture(scope="module")
def exported(model, tmp_path_factory):
    export(model, folder := tmp_path_factory.mktemp("export"))
    return folder


@pytest.fixture
def frames():
    recording = take().recording
    return list(zip(recording.joints[:, 0].tolist(), recording.times.tolist(), strict=True))


@pytest.mark.parametrize("kind", port_streams.KINDS)
def test_seeded_streams_give_the_same_events_and_progress(kind, tmp_path):
    node.need_node()
    port_streams.write(kind, tmp_path)
    info = read_info(tmp_path / "model.onnx")
    assert (bool(info.groups), bool(info.pairs)) == (kind == "groups", kind == "pairs")
    streams = {path.stem: json.loads(path.read_bytes()) for path in (tmp_path / "streams").iterdir()}
    assert sum(bool(stream["events"]) for stream in streams.values()) >= len(port_streams.FAULTS) - 2
    answers = node.run(tmp_path, node.REPLAY, list(streams.values()))
    for (name, stream), answer in zip(streams.items(), answers, strict=True):
        assert answer["events"] == node.close_to(stream["events"]), name
        assert answer["progress"] == node.close_to(stream["progress"]), name


def test_calls_that_are_not_awaited_keep_their_order_and_a_bad_one_changes_nothing(exported, frames):
    code = """
        const detector = await Detector.load((await import("node:fs")).readFileSync("model.onnx"));
        const buffer = given[0][0].map(() => new Float32Array(3));
        const calls = given.flatMap(([joints, time]) => {
          joints.forEach((joint, i) => buffer[i].set(joint));
          return [detector.push(buffer, time), detector.push([], time + 9).catch(() => [])];
        });
        return (await Promise.all([...calls, detector.flush()])).flat();
    """
    detector = kinecue.Detector(exported / "model.onnx")
    expected = [event.to_dict() for frame in frames for event in detector.push(*frame)]
    assert [event["label"] for event in expected[::2]] == LABELS
    assert node.run(exported, code, frames) == node.close_to(expected)


def test_mistakes_get_clear_errors(exported, model, frames):
    mistakes = {
        "detector.push(pose.slice(1), 0)": "must be 25 joints",
        "detector.push(null, 0)": "must be 25 joints",
        "detector.push(pose.map(([x, y, z]) => ({ x, y, z })), 0)": "array of 3 numbers",
        "detector.push(pose.with(3, ['a', 1, 2]), 0)": "array of 3 numbers",
        "detector.push(pose)": "finite number of seconds",
        "Promise.all([0, 1, 2, 3, 4, 5].map((i) => detector.push(pose, 33 * i)))": "not seconds",
        "Detector.load('absent.onnx')": "cannot be read",
        "Detector.load('package.json')": "not an exported model",
        "Detector.load(given.model)": "not an exported model",
        "Detector.load('model.onnx', { layout: 'coco-17' })": "does not fit",
        "Detector.load('model.onnx', { camera: true })": "MediaPipe does not give",
        "Detector.load('model.onnx', { up: 'y' })": "up is one of",
        "Detector.load('model.onnx', { setGap: -1 })": "from 0 up",
        "Detector.load('model.onnx', { sensitivity: { nod: 1 } })": "no class nod",
        "Detector.load('model.onnx', { sensitivity: 2 })": "between -1 and 1",
    }
    calls = ", ".join(f"await {call}.catch((e) => e instanceof KinecueError && e.message)" for call in mistakes)
    code = f"const [detector, pose] = [await Detector.load('model.onnx'), given.pose]; return [{calls}];"
    messages = node.run(exported, code, {"pose": frames[0][0], "model": str(model)})
    for (call, words), message in zip(mistakes.items(), messages, strict=True):
        assert words in str(message), call


def test_the_manual_s_example_prints_events(exported, frames):
    page = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
    example = page.split("```js\n")[1].split("```")[0].partition("\n")[2]
    code = f"""
        const [frames, said, console] = [given, [], {{ log: (...words) => said.push(words) }}];
        {example}
        return said;
    """
    assert [label for kind, label, _ in node.run(exported, code, frames) if kind == "start"] == LABELS
