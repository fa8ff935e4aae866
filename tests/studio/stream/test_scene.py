from types import SimpleNamespace

from kinecue.live.frames import Frame
from kinecue.studio.stream import scene as module
from kinecue.synthetic import perform

RECORDING = perform(1, seconds=1).recording
POSES = RECORDING.joints[:, 0]


def test_a_sender_that_is_mended_and_started_again_takes_its_own_place(monkeypatch):
    """Over OSC nothing says that the first has gone."""
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(module, "time", clock)
    scene = module.Scene(RECORDING.skeleton)
    for frame, pose in enumerate(POSES):
        scene.see(Frame(frame * 33, {"0": pose}, sender=1))
    assert "not seconds" in scene.problem
    clock.monotonic = lambda: 10.0
    moment = scene.see(Frame(0, {"0": POSES[0]}, sender=2))
    assert (list(moment.bodies), moment.gap, scene.problem) == (["0"], 10, "")
