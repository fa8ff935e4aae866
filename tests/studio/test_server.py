import json
import signal
import sys

import pytest
from click.testing import CliRunner
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import kinecue
from kinecue.cli.main import main
from kinecue.io import write_recording
from kinecue.synthetic import perform
from kinecue.takes.discovery import load_takes

LABEL = {"label": "wave", "start": 0.1, "end": 0.5}


@pytest.fixture(scope="module")
def shared(launch, tmp_path_factory):
    """A studio with one take, and another take beside its folder."""
    parent = tmp_path_factory.mktemp("shared")
    for name in ("project/take1.csv", "secret.csv"):
        write_recording(perform(1, seconds=1).recording, parent / name)
    studio = launch(parent / "project")
    yield studio
    assert "Traceback" not in studio.stop()
    assert sorted(path.name for path in parent.rglob("*")) == ["project", "secret.csv", "take1.csv"]


def test_the_page_is_served_on_loopback_and_may_load_only_its_own_files(shared):
    status, text, headers = shared.request("/")
    assert shared.url.startswith("http://127.0.0.1:")
    assert (status, "Kinecue studio" in text) == (200, True)
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "default-src 'self'; frame-ancestors 'none'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize("headers", [{"Host": "other.test"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}])
def test_other_hosts_and_origins_are_refused(shared, headers):
    assert shared.request("/api/project", **headers)[0] == 403
    assert shared.request("/api/take/delete", '{"name": "take1.csv"}', **headers)[0] == 403


def test_only_the_studio_s_own_page_gets_the_feed(shared):
    with connect(f"ws://{shared.address}/feed", origin=f"http://{shared.address}") as feed:
        assert json.loads(feed.recv(30))["source"]["kind"] == "demo"
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{shared.address}/feed", origin="http://localhost:1")


@pytest.mark.parametrize("path", ["/../app.py", "/%2e%2e/app.py", "/take1.csv", "/api/take?name=../secret.csv"])
def test_no_address_leads_to_another_file(shared, path):
    assert shared.request(path)[0] in (404, 422)


@pytest.mark.parametrize(
    ("action", "body"),
    [
        ("labels", {"name": "../secret.csv", "add": [LABEL]}),
        ("labels", {"name": "take1.csv", "add": [LABEL | {"end": float("nan")}]}),
        ("labels", {"name": "take1.csv", "add": [LABEL | {"body": "\ud800"}]}),
        ("labels", {"name": "take1.csv", "add": 3}),
        ("labels", {"name": "take1.csv", "add": ["wave"]}),
        ("take/rename", {"name": "take1.csv", "to": "../moved"}),
        ("take/delete", {"name": "\ud800"}),
        ("take/delete", {"name": "take1.csv", "folder": "that of an earlier studio"}),
        ("source", {"kind": "replay", "take": "../secret.csv"}),
        ("source", {"kind": "ws", "port": 0, "dims": 3, "layout": "../layout.toml"}),
        ("source", {"kind": "given"}),
        ("output", {"kind": "../events.jsonl", "on": True}),
        ("output", {"kind": "osc", "on": True, "port": None}),
        ("sensitivity", {"sensitivity": 7}),
        ("record", {}),
        ("settings", {"form": "record", "values": {"gestures": ["a"]}}),
        ("take/answer", {"name": "take1.csv", "answers": {"labels": "../secret.csv"}}),
        ("take/answer", {"name": "take1.csv", "answers": {"fps": "quick"}}),
        ("gesture/rename", {"from": "wave", "to": "hello"}),
        ("correction/hold", {"event": "1"}),
        ("correction/save", {"id": 1}),
        ("model/restore", {"id": "../model.onnx"}),
        ("train", {}),
        ("train", []),
    ],
)
def test_a_bad_request_gets_a_sentence(shared, action, body):
    status, text, _ = shared.request(f"/api/{action}", json.dumps(body))
    assert status in (400, 422)
    assert text.endswith(".")


def test_a_request_has_limits(shared):
    assert shared.request("/api/labels", "[" * 100_000)[0] == 422
    assert "at most" in shared.request("/api/labels", " " * (16 * 2**20 + 1))[1]


def test_another_address_needs_a_token(tmp_path):
    result = CliRunner().invoke(main, ["studio", str(tmp_path / "new"), "--host", "0.0.0.0", "--no-browser"])
    assert (result.exit_code, "--token" in result.stderr) == (2, True)
    assert not (tmp_path / "new").exists()


def test_a_token_is_shown_once_and_then_kept_in_a_cookie(start):
    studio = start("--token", "s3cret")
    assert studio.url.endswith("/?token=s3cret")
    assert [studio.request(path)[0] for path in ("/", "/?token=wrong", "/api/project")] == [403] * 3
    status, _, headers = studio.request("/?token=s3cret")
    assert (status, headers["Location"]) == (303, "/")
    assert studio.request("/api/project", Cookie=headers["Set-Cookie"].partition(";")[0])[0] == 200


def test_a_killed_studio_keeps_the_take_and_every_saved_label(start, project, add_take, until):
    add_take()
    studio = start()
    studio.post("record", countdown=0, gestures=["jump"], repeats=9, seconds=0.5, rest=1, free=0)
    until((project.folder / "demo1.labels.csv").exists)
    studio.post("labels", name="take1.csv", add=[LABEL])
    studio.process.kill()
    studio.process.wait()
    recorded, labelled = load_takes(project.folder)
    assert recorded.recording.duration > recorded.segments[0].end
    assert (recorded.segments[0].label, labelled.segments[0].label) == ("jump", "wave")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_ends_open_events_and_finishes_the_take(start, project, add_take, until, tmp_path):
    events, replayed = tmp_path / "events.jsonl", add_take("../wave.csv", script=[("wave", 0.7)], tempo=0.6)
    studio = start("--from", replayed, "--to", events)
    studio.post("record", countdown=0)
    until(events.read_text)
    studio.process.send_signal(signal.SIGINT)
    assert (studio.process.communicate(timeout=30)[1], studio.process.returncode) == ("", 0)
    assert [json.loads(line)["type"] for line in events.read_text().splitlines()] == ["start", "end"]
    assert [path.name for path in project.folder.glob("*.csv*")] == ["take1.csv"]
    assert kinecue.read(project.folder / "take1.csv").duration > 0.7
