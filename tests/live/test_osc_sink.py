import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

pytest.importorskip("pythonosc")

from pythonosc.osc_message import OscMessage

from kinecue.core.events import Event, TickProgress, TickScores
from kinecue.live.endpoints import Endpoints
from tests.live.wire import PATIENCE

ACTION = [
    Event("start", 1, "wave", "0", 1.1, None, 0.5, 1.3, set=2, count=7),
    TickProgress(1, "wave", "0", 1.4, 0.25),
    Event("end", 1, "wave", "0", 1.0, 2.1, 0.75, 1.3, 2.6, set=2, count=7),
]


def packets(messages, count):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, Endpoints() as endpoints:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(PATIENCE)
        sink = endpoints.sink(f"osc://127.0.0.1:{udp.getsockname()[1]}")
        for message in messages:
            sink.send(message)
        return [OscMessage(udp.recv(1024)) for _ in range(count)]


def test_messages_are_sent_as_documented():
    got = packets([*ACTION, TickScores(0.1, "a", {"background": 0.25, "wave": 0.75})], 12)
    assert [(message.address, *message.params) for message in got] == [
        ("/kinecue/start", 1, "wave", "0", 1.1, 0.5, 1.3),
        ("/kinecue/body/0/wave/set", 2),
        ("/kinecue/body/0/wave/count", 7),
        ("/kinecue/body/0/wave/active", 1),
        ("/kinecue/progress", 1, "wave", "0", 1.4, 0.25),
        ("/kinecue/body/0/wave/progress", 0.25),
        ("/kinecue/end", 1, "wave", "0", 1.0, 2.1, 0.75, 1.3, 2.6),
        ("/kinecue/body/0/wave/progress", 0),
        ("/kinecue/body/0/wave/active", 0),
        ("/kinecue/scores", 0.1, "a", 0.25, 0.75),
        ("/kinecue/body/a/background/score", 0.25),
        ("/kinecue/body/a/wave/score", 0.75),
    ]
    assert {message.dgram[-8:-4] for message in got if "/body/" in message.address} == {b",i\0\0", b",f\0\0"}


def test_odd_names_stay_one_part_of_an_address_and_a_pair_has_its_own():
    label = "a/b *?[x]{y,z} #%"
    whole, single = packets([Event("start", 1, label, "Zoë", 1.1, None, 0.5, 1.3, partner="b")], 2)
    assert (whole.params[1:3], whole.params[-1]) == ([label, "Zoë"], "b")
    assert re.fullmatch(r"[\w/%]+", single.address, re.ASCII)
    assert list(map(unquote, single.address.split("/"))) == ["", "kinecue", "pair", "Zoë", "b", label, "set"]


@pytest.mark.skipif(not shutil.which("pd"), reason="Pure Data is not installed")
def test_the_example_patch_reads_them_in_pure_data(tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        port = udp.getsockname()[1]
    patch = (Path(__file__).parents[2] / "examples" / "receiver.pd").read_text()
    (tmp_path / "receiver.pd").write_text(patch.replace("9001", str(port)))
    command = ["pd", "-nogui", "-nosound", "-nomidi", "-noprefs", "-nrt", "-stderr", "receiver.pd"]
    command[-1:-1] = "-send", "pd-receiver.pd ready"  # Its complaint about this shows that the patch is open.
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as pd, Endpoints() as endpoints:
        try:
            next(line for line in pd.stderr if "ready" in line)
            sink = endpoints.sink(f"osc://127.0.0.1:{port}")
            for message in ACTION:
                sink.send(message)
            printed = (line.strip() for line in pd.stderr if line.startswith(("active", "count", "progress")))
            got = [next(printed) for _ in range(5)]
        finally:
            pd.kill()
    assert got == ["count: 7", "active: 1", "progress: 0.25", "progress: 0", "active: 0"]
