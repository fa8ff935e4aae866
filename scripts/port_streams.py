"""Write seeded synthetic streams and the messages that Python gives for them, to test a port of the runtime by.

    python -m scripts.port_streams DIR

Each folder in DIR is an export of one kind of model, with its streams in `streams/`. docs/web.md gives their format.
"""

import json
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import kinecue
from kinecue.core.errors import KinecueWarning
from kinecue.core.recording import Take
from kinecue.io import write_labels, write_recording
from kinecue.synthetic import DEMO_MODEL, perform
from kinecue.web.export import export

type Frames = list[tuple[float, dict[str, np.ndarray]]]

FORMAT_1 = Path(__file__).parents[1] / "tests" / "runtime" / "format1.onnx"
SCRIPT = [("squat", 2.0), ("squat", 0.0), ("punch_left", 0.7), ("wave", 0.7), ("squat", 0.5)]
LAYOUT = perform(0, seconds=1).recording.layout


def gestures(seed: int) -> Take:
    return perform(seed, script=SCRIPT, seconds=14, tempo=1.2)


def overlapping(seed: int) -> Take:
    """In 2D, the arms of a wave on a body that squats."""
    body, arms = (perform(seed, script=[(name, 2)] * 3, tempo=1, seconds=14) for name in ("squat", "wave"))
    joints = body.recording.joints.copy()
    for arm in (LAYOUT.indices(LAYOUT.part(f"arm_{side}")) for side in ("left", "right")):
        joints[:, :, arm] = (arms.recording.joints - (arms.recording.joints - joints)[:, :, arm[:1]])[:, :, arm]
    return Take(replace(body.recording, joints=joints[..., :2]), tuple(sorted(body.segments + arms.segments)))


def couple(seed: int) -> Take:
    """Two people who squat side by side."""
    takes = [perform(2 * seed + i, script=[("squat", 1.5)] * 3, tempo=1, seconds=14) for i in range(2)]
    joints = [t.recording.joints - t.recording.joints[0, 0, 0] + np.float32([i, 0, 3]) for i, t in enumerate(takes)]
    ids = np.tile(["a", "b"], (len(joints[0]), 1))
    recording = replace(takes[0].recording, joints=np.concatenate(joints, axis=1), body_ids=ids)
    return Take(recording, tuple(kinecue.Segment(s.start, s.end, "together") for s in takes[0].segments))


KINDS: dict[str, tuple[Callable[[int], Take], Path | dict]] = {
    "format1": (gestures, FORMAT_1),
    "demo": (gestures, DEMO_MODEL),
    "groups": (overlapping, {"joints": ",".join(joint for joint in LAYOUT.joints if "thumb" not in joint)}),
    "pairs": (couple, {"pairs": True}),
}
"""A kind's performance, and its model or the options that train one."""


def uneven(frames: Frames, rng: np.random.Generator) -> Frames:
    """Jitter, dropped frames, repeats and late frames, on a clock that does not start at 0."""
    kept = [(1e6 + time + rng.uniform(-0.01, 0.01), bodies) for time, bodies in frames if rng.random() > 0.3]
    return [kept[i - back] for i in range(3, len(kept)) for back in (0, rng.integers(3))[: 1 + (rng.random() < 0.1)]]


def missing(frames: Frames, rng: np.random.Generator) -> Frames:
    """Flickering joints in each spelling, an arm that stays away, and for a while only the legs."""
    for time, bodies in frames:
        for pose in bodies.values():
            pose[rng.random(len(pose)) < 0.05] = rng.choice([np.nan, 0, -1, 1e20])
            if 1 < time < 6:
                pose[LAYOUT.indices(LAYOUT.part("arm_right")[1:])] = np.nan
            if 8 < time < 10:
                pose[LAYOUT.indices(LAYOUT.part("arm_left") + LAYOUT.part("arm_right") + LAYOUT.part("head"))] = np.nan
    return frames


def lost(frames: Frames, rng: np.random.Generator) -> Frames:
    """A gap that is bridged, one that is not, and a clock that restarts."""
    gap = rng.uniform(2.5, 3.2)
    return [(t - 9 * (t > 11), {} if gap < t < gap + 1.2 or 7 < t < 7.5 else bodies) for t, bodies in frames]


def crowd(frames: Frames, rng: np.random.Generator) -> Frames:
    """A copy of everyone stands apart and acts later. Ids are swapped, and then replaced."""
    lag, result = int(rng.integers(10, 30)), []
    for i, (time, bodies) in enumerate(frames):
        copies = {f"{name}2": pose + 3 * np.eye(pose.shape[1])[0] for name, pose in frames[max(i - lag, 0)][1].items()}
        names = [*bodies, *copies][:: -1 if time > 3 else 1]
        names = [f"new {name}" for name in names] if time > 8 else names
        result.append((time, dict(zip(names, (bodies | copies).values(), strict=True))))
    return result


def moved(change: Callable[[np.ndarray], np.ndarray]) -> Callable[[Frames, np.random.Generator], Frames]:
    return lambda frames, _: [(t, {name: change(pose) for name, pose in bodies.items()}) for t, bodies in frames]


z_up = moved(lambda pose: pose[:, [0, 2, 1]] * (1, -1, 1) if pose.shape[1] == 3 else pose * (1, -1))
FAULTS = {
    "plain": ([], {}),
    "uneven": ([uneven], {"sensitivity": 0.5}),
    "missing": ([missing], {}),
    "lost": ([lost], {"set_gap": 0.5}),
    "crowd": ([crowd], {}),
    "other-up": ([z_up], {}),
    "stated-up": ([moved(lambda pose: pose * (-1, -1, 1)[: pose.shape[1]])], {"up": "-y"}),
    "from-behind": ([moved(lambda pose: pose * (-1, 1, -1)[: pose.shape[1]])], {}),
    "left-handed": ([moved(lambda pose: pose * (1, 1, -1)[: pose.shape[1]])], {}),
    "root-centred": ([moved(lambda pose: pose - pose[0])], {"sensitivity": 1}),
    "everything": ([z_up, crowd, missing, lost, uneven], {"sensitivity": 0.8}),
}
"""What is done to a performance, and the detector's options."""


def streams(perform_one: Callable[[int], Take], model: Path) -> Iterator[tuple[str, dict]]:
    for seed, (name, (faults, options)) in enumerate(FAULTS.items()):
        recording, rng = perform_one(100 + seed).recording, np.random.default_rng(seed)
        rows = zip(recording.times.tolist(), recording.body_ids.tolist(), recording.joints.astype(float), strict=True)
        frames = [(time, dict(zip(names, poses, strict=True))) for time, names, poses in rows]
        for fault in faults:
            frames = fault(frames, rng)
        sent = [
            {"time": time, "bodies": [(body, _listed(pose)) for body, pose in bodies.items()]}
            for time, bodies in frames
        ]
        if name == "uneven":  # Each body in a frame of its own.
            sent = [frame | {"bodies": [body]} for frame in sent for body in frame["bodies"]]
        yield name, {"options": options, "frames": sent} | answers(model, sent, options)


def _listed(pose: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(joint[0]) else joint for joint in pose.round(4).tolist()]


def answers(model: Path, frames: list[dict], options: dict) -> dict[str, list[dict]]:
    progress = []
    detector = kinecue.Detector(model, on_progress=progress.append, threads=1, **options)
    with warnings.catch_warnings(action="ignore", category=KinecueWarning):
        events = [event for frame in frames for event in detector.push_bodies(dict(frame["bodies"]), frame["time"])]
    events += detector.flush()
    return {"events": [each.to_dict() for each in events], "progress": [each.to_dict() for each in progress]}


def write(kind: str, folder: Path) -> None:
    perform_one, model = KINDS[kind]
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore", category=KinecueWarning):
        if isinstance(model, dict):
            for seed in range(3):
                take = perform_one(seed)
                write_recording(take.recording, Path(scratch, f"{seed}.csv"))
                write_labels(take.segments, Path(scratch, f"{seed}.labels.csv"))
            model = kinecue.train(scratch, Path(scratch, "model.onnx"), epochs=3, **model).path
        export(model, folder)
    (folder / "streams").mkdir(exist_ok=True)
    for name, stream in streams(perform_one, folder / "model.onnx"):
        (folder / "streams" / f"{name}.json").write_text(json.dumps(stream), "utf-8")


if __name__ == "__main__":
    for each in KINDS:
        write(each, Path(sys.argv[1], each))
