import json
import socket

import pytest
from pythonosc.osc_message import OscMessage
from websockets.sync.client import connect

import kinecue
from kinecue import KinecueError
from kinecue.studio.server import opened
from kinecue.synthetic import perform

WAVE = perform(2, script=[("wave", 1.5)], tempo=1).recording
MID_WAVE = 90
SENSOR = {"kind": "ws", "port": 0, "layout": "kinect-v2", "dims": 3}


@pytest.fixture
def studio(project):
    with opened(project.folder) as actions:
        yield actions


def listening(studio, **changes):
    studio.live.choose_source(SENSOR | changes)
    return studio.stage.status()["source"]["title"]


def send(sender, recording):
    for time, joints in zip(recording.times, recording.joints[:, 0], strict=True):
        sender.send(json.dumps({"time": time, "joints": joints.tolist()}))


def test_it_opens_on_the_demo_performer_with_the_demo_model(studio, until):
    until(lambda: studio.stage.monitor.workings()["scores"])
    status, picture = studio.stage.status(), studio.stage.monitor.workings()["picture"]
    assert (status["source"]["kind"], status["source"]["signal"]) == ("demo", "tracking")
    assert "wave" in status["model"]["classes"]
    assert picture["rows"] == 25


def test_a_sensor_s_events_reach_the_app_as_detect_finds_them(studio, osc_receiver, model):
    address = listening(studio)
    studio.live.switch_output({"kind": "osc", "on": True, "port": osc_receiver.getsockname()[1]})
    studio.live.switch_output({"kind": "ws", "on": True, "port": 0})
    with connect(studio.stage.status()["outputs"]["ws"]) as receiver, connect(address) as sender:
        sender.send("not a frame")
        send(sender, WAVE)
        start, end = (json.loads(receiver.recv(30)) for _ in range(2))
    (found,) = kinecue.Detector(model).detect(WAVE)
    assert (start["type"], end["label"], end["start"], end["end"]) == ("start", "wave", found.start, found.end)
    assert OscMessage(osc_receiver.recv(1000)).params[1] == "wave"
    assert studio.stage.status()["losses"]["skipped"] == 1


@pytest.mark.parametrize("change", ["source", "model"])
def test_a_change_in_mid_gesture_ends_its_event_and_ids_go_on(studio, model, change):
    address = listening(studio)
    studio.live.switch_output({"kind": "ws", "on": True, "port": 0})
    with connect(studio.stage.status()["outputs"]["ws"]) as receiver:
        with connect(address) as sender:
            send(sender, WAVE.slice(0, MID_WAVE))
            events = [json.loads(receiver.recv(30))]
            if change == "source":
                address = listening(studio)
            else:
                model.copy(studio.project.folder / ".part").rename(
                    studio.project.folder / "mine.onnx"
                )  # No page is open.
            events.append(json.loads(receiver.recv(30)))
        with connect(address) as sender:
            send(sender, WAVE)
            events.append(json.loads(receiver.recv(30)))
    assert [(event["type"], event["id"]) for event in events] == [("start", 1), ("end", 1), ("start", 2)]


def test_an_app_that_is_switched_off_in_mid_gesture_still_gets_the_end(studio, osc_receiver, until):
    studio.live.switch_output({"kind": "osc", "on": True, "port": osc_receiver.getsockname()[1]})
    with connect(listening(studio)) as sender:
        send(sender, WAVE.slice(0, MID_WAVE))
        assert OscMessage(osc_receiver.recv(1000)).address == "/kinecue/start"
        studio.live.switch_output({"kind": "osc", "on": False})
        until(lambda: OscMessage(osc_receiver.recv(1000)).address == "/kinecue/end")


def test_a_source_that_cannot_be_opened_leaves_the_old_one(studio, until):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(KinecueError, match="cannot listen"):
        listening(studio, port=taken.getsockname()[1])
    until(lambda: studio.stage.status()["source"]["signal"] == "tracking")


def test_a_source_gives_its_port_back(studio):
    address = listening(studio)
    assert listening(studio, port=int(address.rpartition(":")[2])) == address


def test_a_source_that_no_model_fits_can_still_be_recorded(studio, until):
    with connect(listening(studio, layout="mediapipe-hand")) as sender:
        assert "this source has the 3D joints of mediapipe-hand" in studio.stage.status()["model"]["problem"]
        studio.live.record({"countdown": 0})
        for frame in range(31):
            sender.send(json.dumps({"time": frame / 30, "joints": [[1, 2, joint] for joint in range(21)]}))
        until(lambda: studio.stage.status()["recording"]["seconds"] == 1)
        assert studio.describe({})["takes"] == []
        with pytest.raises(KinecueError, match="being recorded"):
            studio.live.choose_source({"kind": "demo"})
        studio.live.stop_recording({})
    assert kinecue.read(studio.project.take("take1.csv")).layout.name == "mediapipe-hand"


def test_a_file_is_recorded_from_its_start_to_its_end_and_then_replayed(studio, add_take, until):
    original = kinecue.read(add_take("old.csv", seconds=0.5))
    studio.live.choose_source({"kind": "replay", "take": "old.csv"})
    studio.live.record({"countdown": 5})
    recorded = until(lambda: studio.stage.status()["recorded"])
    assert (kinecue.read(studio.project.take(recorded["take"]["name"])).joints == original.joints).all()
    assert studio.stage.status()["source"]["signal"] != "closed"


def test_a_take_that_cannot_be_written_says_so(studio, until):
    with connect(listening(studio)) as sender:
        studio.live.record({"countdown": 0})
        (studio.project.folder / "take1.csv").mkdir()
        send(sender, WAVE.slice(0, 3))
        assert "cannot be written" in until(lambda: studio.stage.status()["recorded"])["notes"][0]
        assert studio.stage.status()["source"]["signal"] != "closed"
