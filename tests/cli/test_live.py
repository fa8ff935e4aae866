import json
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import kinecue
from kinecue.io import write_recording
from kinecue.live import source
from tests.cli.commands import refusal, run
from tests.live.wire import (
    PATIENCE,
    Live,
    command,
    detected,
    fake_clock,
    finished,
    frames,
    lines,
    messages,
    packet,
    piped,
    posix,
    squat_and_wave,
    until_mid_wave,
)
from tests.runtime.streams import take


def through_stdin(model, recording, count):
    return piped(model, lines(recording), "--silence", "inf")[0]


def through_websocket(model, recording, count):
    client = pytest.importorskip("websockets.sync.client")
    with Live(model, "--from", "ws://127.0.0.1:0", "--silence", "inf") as live:
        with client.connect(live.addresses[0], proxy=None) as connection:
            for message in messages(recording):
                connection.send(message)
        return live.events(count)


def through_osc(model, recording, count):
    pytest.importorskip("pythonosc")
    with (
        Live(model, "--from", "osc://127.0.0.1:0", "--silence", "inf") as live,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.connect(("127.0.0.1", int(live.addresses[0].rpartition(":")[2])))
        for moment, bodies in frames(recording):
            for arguments in [(body, *pose.ravel().tolist()) for body, pose in bodies.items()] or [()]:
                udp.send(packet(moment, *arguments))
            time.sleep(0.0005)  # UDP has no back pressure.
        udp.send(packet(moment + 2))
        return live.events(count)


TRANSPORTS = [through_stdin, through_websocket, through_osc]


@pytest.mark.parametrize("through", TRANSPORTS)
def test_every_transport_gives_the_events_of_detect(model, through):
    recording = squat_and_wave().recording
    expected = detected(model, recording)
    assert finished(through(model, recording, 2 * len(expected))) == expected


@pytest.mark.slow
def test_an_oad_sequence_gives_the_events_of_detect_through_every_transport(real_data, tmp_path):
    pytest.importorskip("torch")
    oad, model = real_data("oad"), tmp_path / "oad.onnx"
    kinecue.train([oad / name for name in "1248"], output=model, epochs=3)
    recording = kinecue.read(oad / "0")
    expected = detected(model, recording)
    for through in TRANSPORTS:
        found = finished(through(model, recording, 2 * len(expected)))
        assert found == expected, through.__name__


def test_malformed_lines_are_reported_and_change_nothing(model):
    recording = squat_and_wave().recording
    good = lines(recording).splitlines()
    bad = [b"{", b"\xff\xfe\xfd", b"[" * 200_000, b"x" * 20_000_000, b'{"time": 1, "joints": [[1, 2, 3]]}', b"null"]
    data = b"\xef\xbb\xbf" + b"\r\n".join([*good[:70], *bad, b"", *good[70:], good[-1]])
    events, errors = piped(model, data, "--silence", "inf")
    assert finished(events) == detected(model, recording)
    assert [f"line {71 + i}: skipped" in errors for i in range(7)] == [True] * 6 + [False]
    assert "6 malformed frames skipped, 1 repeated" in errors


@posix
@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_ctrl_c_closes_the_open_event(model, number, request):
    # Under nohup, the command would inherit an ignored SIGHUP and rightly go on ignoring it.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    with Live(model, "--from", "stdin", "--silence", "inf") as live:
        live.stdin.write(lines(until_mid_wave()))
        events = live.events(3)
        live.send_signal(getattr(signal, number))
        assert [label for _, _, label, *_ in finished(events + live.rest())] == ["squat", "wave"]
        assert live.stderr.read() == b""


def test_a_closed_output_pipe_ends_the_command_quietly(model):
    arguments = command(model, "--from", "demo", "--speed", 0)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as live:
        try:
            assert json.loads(live.stdout.readline())["type"] == "start"
            live.stdout.close()
            assert live.wait(PATIENCE) == 0
            assert len(live.stderr.readlines()) == 1
        finally:
            live.kill()


@posix
def test_an_unread_output_pipe_stalls_neither_another_sink_nor_ctrl_c(model, tmp_path):
    log = tmp_path / "events.jsonl"
    arguments = command(model, "--from", "demo", "--speed", 0, "--scores", "--to", "-", "--to", log)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as live:
        try:
            for _ in range(20 * PATIENCE):
                if log.exists() and log.stat().st_size > 500_000:
                    break
                time.sleep(0.05)
            live.send_signal(signal.SIGINT)
            assert live.wait(PATIENCE) == 0
        finally:
            live.kill()
    assert log.stat().st_size > 500_000
    assert finished([json.loads(line) for line in log.read_text().splitlines()])


@pytest.mark.parametrize("name", ["take.csv", "take.jsonl"])
def test_a_file_is_replayed_to_several_sinks_and_added_to_a_log(model, tmp_path, name):
    recording, log = squat_and_wave().recording, tmp_path / "events.jsonl"
    write_recording(recording, tmp_path / "take.csv")
    (tmp_path / "take.jsonl").write_bytes(lines(recording))
    log.write_text("earlier\n")
    printed = run("live", model, "--from", tmp_path / name, "--speed", 0, "--to", "-", "--to", log).stdout
    assert log.read_text() == "earlier\n" + printed
    assert [event[2] for event in finished(list(map(json.loads, printed.splitlines())))] == ["squat", "wave"]


def test_speed_sets_the_pace_of_a_replay(model, tmp_path, monkeypatch):
    clock = fake_clock(monkeypatch, source)
    (tmp_path / "take.jsonl").write_bytes(lines(until_mid_wave()))
    run("live", model, "--from", tmp_path / "take.jsonl", "--speed", 4)
    assert clock.now == pytest.approx(until_mid_wave().times[-1] / 4)


@pytest.mark.parametrize(
    ("scale", "options"),
    [(1000, ["--time-unit", "ms"]), (30, ["--time-unit", "frames", "--fps", 30]), (1, ["--layout", "numbered"])],
)
def test_a_senders_time_unit_and_numbered_joints_are_taken(model, save, scale, options):
    recording = squat_and_wave().recording
    path = save(lines(replace(recording, times=recording.times * scale)), "take.jsonl")
    printed = run("live", model, "--from", path, "--speed", 0, *options).stdout
    found, expected = finished(list(map(json.loads, printed.splitlines()))), detected(model, recording)
    assert [event[:4] for event in found] == [event[:4] for event in expected]


def test_a_sender_in_other_axes_or_a_mirror_gives_the_same_events(model, save):
    recording = take().recording
    mirrored = recording.joints[:, :, list(recording.layout.mirrored)] * (-1, 1, 1)
    for joints, options in ((recording.joints * (-1, -1, 1), []), (mirrored, ["--mirror"])):
        path = save(lines(replace(recording, joints=joints)), "take.jsonl")
        printed = run("live", model, "--from", path, "--speed", 0, *options).stdout
        assert finished(list(map(json.loads, printed.splitlines()))) == detected(model, recording)


def test_events_do_not_continue_a_line_that_a_full_disk_cut(model, save):
    log = save('{"type": "sta', "events.jsonl")
    run("live", model, "--from", save(lines(until_mid_wave()), "take.jsonl"), "--speed", 0, "--to", log)
    cut, *rest = log.read_text().splitlines()
    assert (cut, len(finished(list(map(json.loads, rest))))) == ('{"type": "sta', 2)


def test_pipes_work_without_the_live_extra(model):
    hide = "import sys; sys.modules.update(websockets=None, pythonosc=None); from kinecue.cli.main import main; main()"
    arguments = [sys.executable, "-c", hide, "live", model]
    done = subprocess.run(arguments, input=lines(until_mid_wave()), capture_output=True, check=True)
    assert len(done.stdout.splitlines()) == 4
    done = subprocess.run([*arguments, "--to", "ws:0"], input=b"", capture_output=True)
    assert (done.returncode, b"kinecue[live]" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--from", "absent.csv"], "no such file"),
        (["--from", "absent.jsonl"], "cannot be opened"),
        (["--from", "tcp://127.0.0.1:1"], "ws://HOST:PORT"),
        (["--from", "ws://127.0.0.1"], "needs a port"),
        (["--from", "ws://0.0.0.0:0"], "needs --token"),
        (["--from", "osc://0.0.0.0:0"], "needs --token"),
        (["--to", "webcam"], "a sink is"),
        (["--to", "take.csv"], "a sink is"),
        (["--to", "absent/events.jsonl"], "cannot be opened"),
        (["--layout", "coco-17"], "do not fit"),
        (["--time-unit", "frames"], "--fps"),
        (["--up", "w"], "up axis"),
        (["--token", "a b"], "only letters"),
    ],
)
def test_a_mistake_gets_one_message(model, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("live", model, *arguments)


def test_a_file_is_not_both_source_and_sink(model, tmp_path):
    (tmp_path / "a.jsonl").touch()
    assert "both" in refusal("live", model, "--from", tmp_path / "a.jsonl", "--to", tmp_path / "a.jsonl")
