import socket
import struct
from contextlib import ExitStack, suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("pythonosc")


from kinecue import KinecueError, Layout
from kinecue.live.frames import Skeleton
from kinecue.live.guard import Address, Guard
from kinecue.live.osc import OscParser, listen
from tests.live.wire import PATIENCE, packet

SKELETON = Skeleton(Layout("two", ("head", "hand_left")), 2)
parse = OscParser(SKELETON, Guard()).parse
POSE = (1.0, 2.0, 3.0, 4.0)


def bundle(*elements):
    return b"#bundle\0" + bytes(8) + b"".join(struct.pack(">i", len(element)) + element for element in elements)


def test_the_time_is_a_double_and_a_missing_joint_is_nan():
    message = b"/kinecue/frame\0\0,dsffff\0" + struct.pack(">d4s4f", 1.8e9 + 0.001, b"a", np.nan, np.nan, 3, 4)
    (frame,) = parse(message)
    assert frame.time == 1.8e9 + 0.001
    np.testing.assert_array_equal(frame.bodies["a"], [[np.nan, np.nan], [3, 4]])


@pytest.mark.parametrize(
    ("arguments", "bodies"), [(POSE, ["0"]), ((7, *POSE), ["7"]), ((1, 2, None, None), ["0"]), ((), []), (["a"], [])]
)
def test_the_body_is_optional(arguments, bodies):
    assert list(parse(packet(1.5, *arguments, time_type="f"))[0].bodies) == bodies


def test_a_bundles_bodies_with_one_time_are_one_frame():
    frames = parse(bundle(packet(1, "a", *POSE), bundle(packet(1, "b", *POSE)), packet(2, "a", *POSE)))
    assert [(frame.time, list(frame.bodies)) for frame in frames] == [(1, ["a", "b"]), (2, ["a"])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not an OSC message"),
        (packet(1, *POSE, address="/other"), "/kinecue/frame"),
        (packet(1, *POSE[:3]), "has 2 joints"),
        (packet(1, "long name", *POSE)[:-4], "type tags"),
        (packet(1, *POSE)[:-2], "type tags"),
        (packet(1.8e9, *POSE, time_type="f"), "32-bit"),
        (bundle() + struct.pack(">i", -4), "cut short"),
    ],
)
def test_a_fault_is_named(data, message):
    with pytest.raises(KinecueError, match=message):
        parse(data)


@given(st.integers(0, 70), st.binary(max_size=5))
def test_a_damaged_packet_is_frames_or_refused(at, damage):
    data = bundle(packet(1, "a", *POSE))
    with suppress(KinecueError):
        assert all(
            pose.shape == (2, 2) for f in parse(data[:at] + damage + data[at + 1 :]) for pose in f.bodies.values()
        )


def test_a_token_leads_the_address():
    guarded = OscParser(SKELETON, Guard("secret")).parse
    assert guarded(packet(1, *POSE, address="/secret/kinecue/frame"))
    with pytest.raises(KinecueError, match="/TOKEN/"):
        guarded(packet(1, *POSE))


def test_senders_with_other_clocks_are_kept_apart_and_a_new_port_is_no_new_sender():
    with listen(Address("127.0.0.1", 0), SKELETON, Guard()) as source, ExitStack() as stack:
        ports, senders = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(3)], []
        for port, time in ((0, 5.0), (1, 900.0), (0, 5.1), (2, 900.1), (0, 0.0)):
            ports[port].sendto(packet(time), Address.parse(source.name))
            senders.append(source.get(PATIENCE).sender)
    assert senders == [0, 1, 0, 1, 0]
