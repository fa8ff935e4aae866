"""Writers of tools' own files, as in `samples`. Each follows its tool's description, and its library is not used."""

import gzip
import json
import pickle
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from kinecue.io import write_labels, write_recording
from tests.io.samples import FPS, join, poses, save


def workbook(path, sheets):
    """`sheets` has the rows of each sheet by its name. A cell is a number, text or None."""

    def cell(value, row, column):
        place = f"{chr(64 + column // 26) * (column > 25)}{chr(65 + column % 26)}{row}"
        content = f' t="inlineStr"><is><t>{value}</t></is>' if isinstance(value, str) else f"><v>{value}</v>"
        return "" if value is None else f'<c r="{place}"{content}</c>'

    main, related = (f"http://schemas.openxmlformats.org/{at}" for at in ("spreadsheetml", "officeDocument"))
    relations = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    link = f'<Relationship Id="s{{0}}" Type="{related}/2006/relationships/{{1}}" Target="{{2}}"/>'
    with ZipFile(path, "w", ZIP_DEFLATED) as file:
        listed = "".join(f'<sheet name="{name}" sheetId="{i + 1}" r:id="s{i}"/>' for i, name in enumerate(sheets))
        spaces = f'xmlns="{main}/2006/main" xmlns:r="{related}/2006/relationships"'
        file.writestr("xl/workbook.xml", f"<workbook {spaces}><sheets>{listed}</sheets></workbook>")
        file.writestr("_rels/.rels", relations.format(link.format(0, "officeDocument", "xl/workbook.xml")))
        links = (link.format(i, "worksheet", f"worksheets/sheet{i}.xml") for i in range(len(sheets)))
        file.writestr("xl/_rels/workbook.xml.rels", relations.format("".join(links)))
        for i, rows in enumerate(sheets.values()):
            if not isinstance(rows, str):
                cells = ("".join(cell(value, n, c) for c, value in enumerate(row)) for n, row in enumerate(rows, 1))
                rows = "".join(f'<row r="{n}">{row}</row>' for n, row in enumerate(cells, 1))
            file.writestr(
                f"xl/worksheets/sheet{i}.xml", f"<worksheet {spaces}><sheetData>{rows}</sheetData></worksheet>"
            )
    return path


def _wide(recording):
    names = ["time", *(f"{joint}_{axis}" for joint in recording.layout.joints for axis in "xyz")]
    return names, [[i / FPS, *np.ravel(pose).tolist()] for i, pose in enumerate(poses(recording))]


def xlsx(recording, folder):
    names, rows = _wide(recording)
    return workbook(folder / "take.xlsx", {"Poses": [names, *rows]})


def parquet(recording, folder):
    import polars as pl

    names, rows = _wide(recording)
    pl.DataFrame(rows, names, orient="row").write_parquet(folder / "take.parquet")
    return folder / "take.parquet"


def gzipped(recording, folder):
    write_recording(recording, plain := folder / "plain.csv")
    (folder / "take.csv.gz").write_bytes(gzip.compress(plain.read_bytes(), 6))
    plain.unlink()
    return folder / "take.csv.gz"


def vicon(recording, folder):
    count = len(recording.layout.joints)
    devices = ["Devices", 2 * FPS, ",,Plate - Force,,", "Frame,Sub Frame,Fx,Fy,Fz", ",,N,N,N"]
    devices += [f"{i // 2 + 1},{i % 2},1.5,2.5,-600.5" for i in range(2 * len(recording.times))]
    names = ",," + "".join(f"Ada:{joint},,," for joint in recording.layout.joints)
    header = ["Trajectories", FPS, names, "Frame,Sub Frame" + ",X,Y,Z" * count, "," + ",mm" * 3 * count]
    rows = (f"{i + 1},0,{join(pose, ',')}" for i, pose in enumerate(poses(recording)))
    return save(folder / "take.csv", [*devices, "", *header, *rows, "", "Joints", FPS, "Frame,Sub Frame,RX", "1,0,5.5"])


def qualisys(recording, folder):
    facts = {"NO_OF_FRAMES": len(recording.times), "NO_OF_MARKERS": 25, "FREQUENCY": FPS, "DATA_INCLUDED": "3D"}
    header = [f"{key}\t{value}" for key, value in facts.items()] + [
        join(["MARKER_NAMES", *recording.layout.joints], "\t")
    ]
    return save(folder / "take.tsv", [*header, *(join(pose, "\t") for pose in poses(recording))])


def motive(recording, folder):
    def each(text):
        return "".join(f",{text}".format(joint) for joint in recording.layout.joints for _ in range(7))

    settings = f"Format Version,1.23,Export Frame Rate,{FPS}.000000,Length Units,Meters,Coordinate Space,Global"
    header = [settings, "", ",Type" + each("Rigid Body"), ",Name" + each("{}"), ",ID" + each('"1A"')]
    header += ["," + (",Rotation" * 4 + ",Position" * 3) * 25, "Frame,Time (Seconds)" + ",X,Y,Z,W,X,Y,Z" * 25]
    turned = ([[0, 0, 0, 1, *point] for point in pose] for pose in poses(recording))
    return save(
        folder / "take.csv", [*header, *(f"{i},{i / FPS:.6f},{join(pose, ',')}" for i, pose in enumerate(turned))]
    )


def mvnx(recording, folder):
    segments = "".join(f'<segment label="{joint}"/>' for joint in recording.layout.joints)
    frames = [f'<frame type="tpose"><position>{"0.5 " * 75}</position></frame>']
    frames += [
        f'<frame index="{i}" type="normal"><orientation>{"1 0 0 0 " * 25}</orientation>'
        f"<position>{join(pose)}</position></frame>"
        for i, pose in enumerate(poses(recording))
    ]
    start = f'<mvnx xmlns="http://www.xsens.com/mvn/mvnx"><subject frameRate="{FPS}"><segments>{segments}</segments>'
    return save(folder / "take.mvnx", [start, "<frames>", *frames, "</frames></subject></mvnx>"])


def numpy_frames(recording, folder):
    (folder / "take").mkdir()
    for i, pose in enumerate(recording.joints[:, 0]):
        np.save(folder / "take" / f"{i}.npy", pose.ravel())
    return folder / "take"


def pandas_table(path, names, values, pickled=None):
    """pandas' table form, as DeepLabCut saves it."""
    import h5py

    rows = np.empty(len(values), [("index", int), ("values_block_0", float, len(names))])
    rows["index"], rows["values_block_0"] = np.arange(len(values)), values
    with h5py.File(path, "w") as file:
        file["df_with_missing/table"] = rows
        file["df_with_missing"].attrs["pandas_type"] = np.bytes_("frame_table")
        file["df_with_missing/table"].attrs["values_block_0_kind"] = np.bytes_(pickled or pickle.dumps(names, 0))
    return path


def deeplabcut(recording, folder):
    names = [("DLC_3D", joint, axis) for joint in recording.layout.joints for axis in "xyz"]
    return pandas_table(folder / "take.h5", names, recording.joints.reshape(len(recording.times), -1))


def deeplabcut_csv(recording, folder):
    parts = join(np.repeat(recording.layout.joints, 3), ",")
    header = ["scorer" + ",DLC_3D" * 75, f"bodyparts,{parts}", "coords" + ",x,y,z" * 25]
    return save(folder / "take.csv", [*header, *(f"{i},{join(pose, ',')}" for i, pose in enumerate(poses(recording)))])


def sleap_analysis(recording, folder):
    import h5py

    with h5py.File(folder / "take.analysis.h5", "w") as file:
        file.create_dataset("tracks", data=recording.joints[..., :2].astype(float).transpose(1, 3, 2, 0), compression=4)
        file["node_names"], file["track_names"] = np.bytes_(list(recording.layout.joints)), np.bytes_(["0"])
    return folder / "take.analysis.h5"


def slp(path, nodes, frames, tracks=()):
    """`frames` has a list of `(track, is_predicted, points)` for each frame. The node list is in reverse."""
    import h5py

    spans, instances, points = [], [], {False: [], True: []}
    for i, frame in enumerate(frames):
        spans.append((i, 0, i, len(instances), len(instances) + len(frame)))
        for track, predicted, pose in frame:
            first = len(points[predicted])
            instances.append((len(instances), predicted, i, 0, track, -1, first, first + len(pose)))
            points[predicted] += [(x, y, x == x, 0.9) for x, y in pose]

    def table(rows, names, kind):
        return np.array(rows, [(name, bool if name == "visible" else kind) for name in names.split()])

    skeleton = {"nx_graph": {"nodes": [{"id": i} for i in range(len(nodes))][::-1]}}
    with h5py.File(path, "w") as file:
        file["frames"] = table(spans, "frame_id video frame_idx instance_id_start instance_id_end", "u8")
        fields = "instance_id instance_type frame_id skeleton track from_predicted point_id_start point_id_end"
        file["instances"] = table(instances, fields, "i8")
        file["points"], file["pred_points"] = (table(points[kind], "x y visible score", "f8") for kind in points)
        file["tracks_json"] = np.array([json.dumps([0, name]) for name in tracks], "S")
        file["videos_json"] = np.bytes_(['{"backend": {}}'])
        described = {"skeletons": [skeleton], "nodes": [{"name": name} for name in nodes[::-1]]}
        file.create_group("metadata").attrs.update(format_id=1.2, json=np.bytes_(json.dumps(described)))
    return path


def sleap_project(recording, folder):
    frames = [[(0, True, pose)] for pose in recording.joints[:, 0, :, :2].tolist()]
    return slp(folder / "take.slp", recording.layout.joints, frames, ["0"])


def ultralytics(recording, folder):
    """Its places are shares of a picture that is 10 m wide, with the origin in its middle."""
    for i, pose in enumerate(recording.joints[:, 0, :, :2] / 10 + 0.5):
        low, high = np.nanmin(pose, axis=0), np.nanmax(pose, axis=0)
        values = [
            *(low + high) / 2,
            *high - low,
            *np.pad(np.nan_to_num(pose), ((0, 0), (0, 1)), constant_values=0.9).flat,
        ]
        save(folder / "labels" / f"take_{i + 1}.txt", ["0 " + " ".join(f"{value:g}" for value in values)])
    return folder / "labels"


def holistic_points(frames):
    """`(frames, 543, 3)` random points: the pose, the face, the left hand and the right."""
    return np.random.default_rng(0).uniform(0.2, 0.8, (frames, 543, 3)).round(5)


def holistic_frames(points, folder):
    (folder / "take").mkdir()
    for i, frame in enumerate(np.nan_to_num(points)):
        np.save(
            folder / "take" / f"{i}.npy", np.append(np.pad(frame[:33], ((0, 0), (0, 1)), constant_values=1), frame[33:])
        )
    return folder / "take"


def holistic_coords(points, folder):
    names = ",".join(f"{axis}{i + 1}" for i in range(501) for axis in "xyzv")
    seen = (np.arange(501) < 33)[:, None]
    rows = (f"nod,{join(np.hstack([frame[:501], seen]), ',')}" for frame in points)
    return save(folder / "coords.csv", [f"class,{names}", *rows])


def _long(points, parts):
    """`parts`: each one's name, its first point and its joints' names."""
    import polars as pl

    rows = [(part, joint, first + i) for part, first, joints in parts for i, joint in enumerate(joints)]
    kinds, joints, places = (np.array(column) for column in zip(*rows, strict=True))
    columns = {"frame": np.arange(len(points)).repeat(len(rows))}
    columns |= {"part": np.tile(kinds, len(points)), "joint": np.tile(joints, len(points))}
    return pl.DataFrame(columns | dict(zip("xyz", points[:, places].reshape(-1, 3).T, strict=True))).fill_nan(None)


def kaggle_parquet(points, folder):
    sizes = (("face", 33, 468), ("left_hand", 501, 21), ("pose", 0, 33), ("right_hand", 522, 21))
    table = _long(points, [(part, first, range(count)) for part, first, count in sizes])
    table.rename({"part": "type", "joint": "landmark_index"}).write_parquet(folder / "take.parquet")
    return folder / "take.parquet"


def _mediapipe_names():
    from kinecue.core.skeletons.layouts import get_layout

    split = (joint.replace("foot", "foot_index").rpartition("_") for joint in get_layout("mediapipe-pose").joints)
    return [f"{side}_{name}".strip("_") for name, _, side in split]


def freemocap(points, folder):
    parts = [("mediapipe_body", 0, _mediapipe_names()), ("mediapipe_com", 0, ["full_body", "left_hand"])]
    parts += [
        ("mediapipe_hand", at, [f"{side}_{i:04}" for i in range(21)]) for side, at in (("right", 522), ("left", 501))
    ]
    table = _long(points, [*parts, ("mediapipe_face", 33, [f"{i:04}" for i in range(468)])])
    table.rename({"part": "model", "joint": "keypoint"}).write_csv(folder / "take_by_frame.csv")
    return folder / "take_by_frame.csv"


def envisionbox(points, folder):
    joints = [name.upper().replace("RIGHT_EYE_INNER", "RIGHT_EYE_OUTER") for name in _mediapipe_names()]
    names = ",".join(f"{axis}_{joint}" for joint in joints for axis in ("X", "Y", "Z", "visibility"))
    seen = (np.pad(frame[:33], ((0, 0), (0, 1)), constant_values=0.9) for frame in points)
    return save(
        folder / "take_body.csv", [f"time,{names}", *(f"{i * 1000 / FPS},{join(at, ',')}" for i, at in enumerate(seen))]
    )


def _frames(segment):
    return range(round(segment.start * FPS), round(segment.end * FPS))


def _flags(segments):
    names = sorted({each.label for each in segments})
    flags = np.zeros((_frames(segments[-1]).stop + 3, len(names)), dtype=int)
    for each in segments:
        flags[_frames(each), names.index(each.label)] = 1
    return ",".join(names), [join(row, ",") for row in flags]


def deepethogram(segments, folder):
    names, rows = _flags(segments)
    lines = (f"{i},{int('1' not in row)},{row}" for i, row in enumerate(rows))
    return save(folder / "take_labels.csv", [f",background,{names}", *lines])


def boris_binary(segments, folder):
    names, rows = _flags(segments)
    return save(folder / "take.csv", [f"time,{names}", *(f"{round(i / FPS, 9)},{row}" for i, row in enumerate(rows))])


def simba(segments, folder):
    names, rows = _flags(segments)
    header = f",Nose_x,Nose_y,Nose_p,Tail_x,Tail_y,Tail_p,Low_prob_detections_0.5,{names}"
    return save(
        folder / "take.csv", [header, *(f"{i},10.5,20.5,1.0,50.5,80.5,1.0,0,{row}" for i, row in enumerate(rows))]
    )


def activitynet(segments, folder):
    annotations = [{"segment": [each.start, each.end], "label": each.label} for each in segments]
    return save(
        folder / "all.json", [json.dumps({"version": "1.3", "database": {"take": {"annotations": annotations}}})]
    )


def cvat(segments, folder):
    def track(each):
        frames = _frames(each)
        boxes = (f'<box frame="{i}" outside="{int(i == frames.stop)}"/>' for i in (*frames, frames.stop))
        return f'<track id="0" label="{each.label}">{"".join(boxes)}</track>'

    start = "<annotations><meta><task><source>take.mp4</source></task></meta>"
    return save(folder / "annotations.xml", [start, *map(track, segments), "</annotations>"])


def praat(segments, folder):
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "xmin = 0",
        "xmax = 9",
        "tiers? <exists>",
        "size = 1",
    ]
    lines += ["item []:", "item [1]:", 'class = "IntervalTier"', 'name = "moves"', "xmin = 0", "xmax = 9"]
    lines.append(f"intervals: size = {len(segments)}")
    for i, each in enumerate(segments, 1):
        lines += [f"intervals [{i}]:", f"xmin = {each.start}", f"xmax = {each.end}", f'text = "{each.label}"']
    return save(folder / "take.TextGrid", lines)


def _cue(each, mark):
    times = (
        f"{t // 3600:02.0f}:{t // 60 % 60:02.0f}:{t % 60:06.3f}".replace(".", mark) for t in (each.start, each.end)
    )
    return f"{' --> '.join(times)}\n{each.label}\n"


def srt(segments, folder):
    return save(folder / "take.srt", (f"{i}\n{_cue(each, ',')}" for i, each in enumerate(segments, 1)))


def webvtt(segments, folder):
    return save(folder / "take.vtt", ["WEBVTT\n", *(f"cue {i}\n{_cue(each, '.')}" for i, each in enumerate(segments))])


def datavyu(segments, folder):
    rows = (f'{i},{round(each.start * 1e3)},{round(each.end * 1e3)},"{each.label}",' for i, each in enumerate(segments))
    return save(folder / "take.csv", ["moves.ordinal,moves.onset,moves.offset,moves.code01,", *rows])


def xlsx_labels(segments, folder):
    rows = [["label", "start", "end"], *([each.label, each.start, each.end] for each in segments)]
    return workbook(folder / "take.labels.xlsx", {"Labels": rows})


def gzipped_labels(segments, folder):
    write_labels(segments, plain := folder / "plain.csv")
    (folder / "take.labels.csv.gz").write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()
    return folder / "take.labels.csv.gz"


def parquet_labels(segments, folder):
    import polars as pl

    rows = [(each.label, each.start, each.end) for each in segments]
    pl.DataFrame(rows, ["label", "start", "end"], orient="row").write_parquet(folder / "take.labels.parquet")
    return folder / "take.labels.parquet"


RECORDINGS = {
    "an Excel workbook": xlsx,
    "Parquet": parquet,
    "gzipped CSV": gzipped,
    "Vicon": vicon,
    "Qualisys": qualisys,
    "Motive": motive,
    "MVNX": mvnx,
    "a .npy for each frame": numpy_frames,
    "DeepLabCut's H5": deeplabcut,
    "DeepLabCut's CSV": deeplabcut_csv,
}
FLAT_RECORDINGS = {"SLEAP's analysis H5": sleap_analysis, "SLEAP's .slp": sleap_project, "Ultralytics": ultralytics}
"""These keep x and y alone."""
HOLISTIC = {
    "Holistic, a .npy for each frame": holistic_frames,
    "Holistic's coords.csv": holistic_coords,
    "Holistic in Kaggle's Parquet": kaggle_parquet,
    "FreeMoCap": freemocap,
    "EnvisionBox": envisionbox,
}
"""These take `holistic_points`."""
LABELS = {
    "DeepEthogram": deepethogram,
    "BORIS's binary table": boris_binary,
    "SimBA": simba,
    "ActivityNet": activitynet,
    "CVAT": cvat,
    "Praat": praat,
    "SRT": srt,
    "WebVTT": webvtt,
    "Datavyu": datavyu,
    "an Excel workbook": xlsx_labels,
    "Parquet": parquet_labels,
    "gzipped CSV": gzipped_labels,
}
