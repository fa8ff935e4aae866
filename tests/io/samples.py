"""Writers of the formats that Kinecue only reads, for tests and benchmarks. Each follows its tool's own description.

A writer takes a one-body Kinect v2 recording at 30 frames/s, or segments, and a folder. It gives the path to read.
"""

import json
import warnings

import numpy as np

from kinecue.io import write_elan, write_labels, write_recording

FPS = 30


def save(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())
    return path


def poses(recording):
    return recording.joints[:, 0].astype(float).round(5).tolist()


def join(values, separator=" "):
    return separator.join(map(str, np.ravel(values).tolist()))


def _own(write, name):
    def writer(content, folder):
        write(content, folder / name)
        return folder / name

    return writer


def decimal_commas(recording, folder):
    names = ";".join(f"{joint};;" for joint in recording.layout.joints)
    rows = (
        f"{round(i * 1000 / FPS, 3)};{join(pose, ';')}".replace(".", ",") for i, pose in enumerate(poses(recording))
    )
    return save(folder / "take.csv", ["Session 4", f";{names}", "Time (ms)" + ";X;Y;Z" * 25, *rows])


def packed_cells(recording, folder):
    rows = (";".join(map(join, pose)) for pose in poses(recording))
    return save(folder / "take.csv", [";".join(recording.layout.joints), *rows])


def long_table(recording, folder):
    named = ((i, zip(recording.layout.joints, pose, strict=True)) for i, pose in enumerate(poses(recording)))
    rows = (f"{i},{joint},{join(point, ',')}" for i, pose in named for joint, point in pose)
    return save(folder / "take.csv", ["frame,joint,x,y,z", *rows])


def headerless(recording, folder):
    states = ([[*point, 2] for point in pose] for pose in poses(recording))
    return save(folder / "take.txt", (f"{5 * 10**9 + i * 333_333} {join(pose)}" for i, pose in enumerate(states)))


def landmarks(recording, folder):
    def frame(i, pose):
        named = zip(recording.layout.joints, pose, strict=True)
        return {"frame": i, "landmarks": [{"name": name, **dict(zip("xyz", at, strict=True))} for name, at in named]}

    return save(folder / "take.json", [json.dumps([frame(*each) for each in enumerate(poses(recording))])])


def json_lines(recording, folder):
    frames = ({"time": i / FPS, "joints": pose} for i, pose in enumerate(poses(recording)))
    return save(folder / "take.jsonl", map(json.dumps, frames))


def openpose(recording, folder):
    for i, pose in enumerate(poses(recording)):
        person = {
            "person_id": [-1],
            "pose_keypoints_2d": [],
            "pose_keypoints_3d": [v for at in pose for v in (*at, 0.9)],
        }
        save(folder / "take" / f"take_{i:012}_keypoints.json", [json.dumps({"version": 1.3, "people": [person]})])
    return folder / "take"


def ntu(recording, folder):
    lines = [len(recording.times)]
    for pose in poses(recording):
        lines += [1, "72057594037931101 0 1 1 1 1 0 0.02 0.05 2", 25, *(join(at) + " 1" * 8 + " 2" for at in pose)]
    return save(folder / "take.skeleton", lines)


def trc(recording, folder):
    header = [
        "PathFileType\t4\t(X/Y/Z)\ttake.trc",
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
        f"{FPS}\t{FPS}\t{len(recording.times)}\t25\tm",
        "Frame#\tTime\t" + "\t\t\t".join(recording.layout.joints),
        "\t\t" + "\t".join(f"{axis}{i + 1}" for i in range(25) for axis in "XYZ"),
        "",
    ]
    rows = ("\t".join([str(i + 1), f"{i / FPS:.3f}", join(pose, "\t")]) for i, pose in enumerate(poses(recording)))
    return save(folder / "take.trc", [*header, *rows])


def bvh(recording, folder):
    """Every joint hangs on the first and has position channels, as some exporters write."""
    root, *others = recording.layout.joints
    block = "{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
    lines = ["HIERARCHY", f"ROOT {root}", block, *(f"JOINT {name}\n{block}\n}}" for name in others), "}", "MOTION"]
    shifts = np.array(poses(recording))
    shifts[:, 1:] -= shifts[:, :1]
    rows = map(join, np.concatenate([shifts.round(5), np.zeros_like(shifts)], axis=-1))
    return save(folder / "take.bvh", [*lines, f"Frames: {len(shifts)}", "Frame Time: 0.033333", *rows])


def c3d(recording, folder):
    from c3d import Writer

    writer = Writer(point_rate=FPS, point_units="m")
    writer.set_point_labels(list(recording.layout.joints))
    writer.add_frames([(np.pad(pose, ((0, 0), (0, 2))), np.empty((0, 0))) for pose in recording.joints[:, 0]])
    with (folder / "take.c3d").open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.write(file)
    return folder / "take.c3d"


def numpy_array(recording, folder):
    np.save(folder / "take.npy", recording.joints[:, 0])
    return folder / "take.npy"


def oad(recording, folder):
    for i, pose in enumerate(poses(recording)):
        save(folder / "skeleton" / f"{i + 7}.txt", map(join, pose))
    return folder


def pku_mmd(recording, folder):
    return save(folder / "0002-L.txt", (join(pose) + " 0" * 75 for pose in poses(recording)))


def audacity(segments, folder):
    return save(folder / "take.txt", (f"{each.start:f}\t{each.end:f}\t{each.label}" for each in segments))


def boris(segments, folder):
    edges = (
        (time, each.label, word) for each in segments for time, word in ((each.start, "START"), (each.end, "STOP"))
    )
    rows = (f"{time:.3f}\tvideo.mp4\tAda\t{label}\t\t{word}" for time, label, word in edges)
    header = [
        "Observation id\tday 1",
        "Time offset (s)\t0.0",
        "Time\tMedia file path\tSubject\tBehavior\tComment\tStatus",
    ]
    return save(folder / "take.tsv", [*header, *rows])


def elan_export(segments, folder):
    spans = ((round(each.start * 1000), round(each.end * 1000), each.label) for each in segments)
    return save(folder / "take.txt", (f"moves\t\t{start}\t{end}\t{end - start}\t{name}" for start, end, name in spans))


def label_studio_task(segments, video="take.mp4"):
    def region(segment):
        frames = {"start": round(segment.start * FPS) + 1, "end": round(segment.end * FPS)}
        return {
            "from_name": "moves",
            "type": "timelinelabels",
            "value": {"ranges": [frames], "timelinelabels": [segment.label]},
        }

    annotation = {"result": list(map(region, segments)), "was_cancelled": False}
    return {"id": 1, "annotations": [annotation], "data": {"video": f"/data/upload/1/0a1b2c3d-{video}"}}


def label_studio(segments, folder):
    return save(folder / "project.json", [json.dumps([label_studio_task(segments)])])


RECORDINGS = {
    "own CSV": _own(write_recording, "take.csv"),
    "a table with decimal commas": decimal_commas,
    "a table with x y z cells": packed_cells,
    "a long table": long_table,
    "a table without a header": headerless,
    "landmark JSON": landmarks,
    "JSON lines": json_lines,
    "an OpenPose folder": openpose,
    "NTU": ntu,
    "TRC": trc,
    "BVH": bvh,
    "C3D": c3d,
    "NumPy": numpy_array,
    "OAD": oad,
    "PKU-MMD": pku_mmd,
}
LABELS = {
    "own CSV": _own(write_labels, "take.labels.csv"),
    "ELAN": _own(write_elan, "take.eaf"),
    "ELAN's export": elan_export,
    "Audacity": audacity,
    "BORIS": boris,
    "Label Studio": label_studio,
}
