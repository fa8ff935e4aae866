"""What the performer can do, as key poses."""

from dataclasses import dataclass

from kinecue.synthetic.body import CHANNELS

Pose = dict[str, float]


@dataclass(frozen=True)
class Move:
    """A movement that starts and ends at rest."""

    seconds: float
    """How long it lasts at tempo 1."""
    keys: dict[float, Pose]
    """The poses that it passes through, as offsets from rest, by the share of its duration that has gone."""

    def mirrored(self) -> Move:
        return Move(self.seconds, {phase: _mirror(pose) for phase, pose in self.keys.items()})


def _mirror(pose: Pose) -> Pose:
    other = {"left": "right", "right": "left"}
    return {
        "_".join(other.get(word, word) for word in channel.split("_")): (
            -value if channel in ("twist", "lean", "look") else value
        )
        for channel, value in pose.items()
    }


def _right(**pose: float) -> Pose:
    """A pose whose limb channels are those of the right side."""
    return {channel if channel in CHANNELS else f"{channel}_right": value for channel, value in pose.items()}


def _both(**pose: float) -> Pose:
    return _mirror(_right(**pose)) | _right(**pose)


def _hold(seconds: float, pose: Pose) -> Move:
    return Move(seconds, {0.3: pose, 0.7: pose})


_WAVE_IN = _right(arm_forward=15, arm_out=70, arm_roll=80, elbow=105, wrist=15, lean=-4)
_WAVE_OUT = _right(arm_forward=15, arm_out=75, arm_roll=80, elbow=45, wrist=-20, lean=-4)
_GUARD = _right(arm_forward=15, elbow=105, twist=-8)
_STRIKE = _right(arm_forward=88, arm_out=8, arm_roll=-50, elbow=-6, twist=26, bend=8, look=-20)
_PUNCH = Move(1.0, {0.24: _GUARD, 0.46: _STRIKE, 0.54: _STRIKE, 0.76: _GUARD})
_SQUAT = _both(leg_forward=85, leg_out=6, knee=110, bend=42, nod=-25, arm_forward=110)
_CROUCH = _both(leg_forward=42, knee=66, bend=28, nod=-15, arm_forward=-25)
_TAKE_OFF = _both(heel=35, arm_forward=70, arm_out=15, elbow=25)
_AIRBORNE = _both(lift=24, heel=45, leg_forward=10, knee=18, arm_forward=150, arm_out=20)
_LANDING = _both(leg_forward=34, knee=54, bend=18, arm_forward=35, elbow=20)

LABELLED = {
    "jump": Move(1.3, {0.27: _CROUCH, 0.42: _TAKE_OFF, 0.54: _AIRBORNE, 0.66: _TAKE_OFF, 0.78: _LANDING}),
    "punch_left": _PUNCH.mirrored(),
    "punch_right": _PUNCH,
    "squat": Move(2.0, {0.45: _SQUAT, 0.55: _SQUAT}),
    "wave": Move(2.0, {0.22: _WAVE_IN, 0.36: _WAVE_OUT, 0.5: _WAVE_IN, 0.64: _WAVE_OUT, 0.78: _WAVE_IN}),
}
GESTURES = tuple(LABELLED)

_ONE_SIDED = {
    "scratch the head": _hold(2.4, _right(arm_forward=95, arm_out=30, arm_roll=-15, elbow=120, wrist=25, nod=12)),
    "check the time": _hold(2.2, _right(arm_forward=35, arm_out=15, arm_roll=-65, elbow=80, nod=30, look=-10)),
    "look behind": _hold(2.2, _right(twist=40, look=55)),
    "touch a knee": _hold(2.2, _right(bend=55, lean=10, arm_forward=35, nod=10)),
    "lift a foot": Move(1.2, {0.5: _right(leg_forward=28, knee=60, heel=25, lean=-4)}),
}
DISTRACTORS = (
    *_ONE_SIDED.values(),
    *(move.mirrored() for move in _ONE_SIDED.values()),
    _hold(3.0, _both(arm_forward=-25, arm_out=32, arm_roll=-60, elbow=75)),  # Hands on hips.
    _hold(3.2, _both(arm_out=150, elbow=10, bend=-8, nod=-15)),  # A stretch.
)
"""Everyday movements that get no label, so that "anything that moves" is not a good detector."""
