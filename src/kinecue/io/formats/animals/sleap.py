"""SLEAP's analysis `.h5`, and its `.slp` predictions and projects."""

import json
from typing import Any

import numpy as np

from kinecue.io.formats.animals.hdf5 import animals, member, text, texts
from kinecue.io.options import ReadOptions
from kinecue.io.poses import Poses
from kinecue.io.text.files import MAX_WHOLE_BYTES

_MAX_TRACKS_BYTES = 8 * MAX_WHOLE_BYTES
"""Every fragment of a track has room for the whole video, so most of a long file is NaN. That is not kept."""
_PIECE_BYTES = 2**26
_PREDICTED = 1


def read_analysis(file: Any, options: ReadOptions) -> Poses:
    parts, names = texts(file, "node_names"), texts(file, "track_names") if "track_names" in file else []
    tracks = member(file, "tracks", _MAX_TRACKS_BYTES)
    scores = member(file, "point_scores", _MAX_TRACKS_BYTES) if "point_scores" in file else None
    axes = ["track", "xy", "node", "frame"]
    if "dims" in tracks.attrs:
        axes = json.loads(tracks.attrs["dims"])
    elif tracks.shape[1:3] != (2, len(parts)):  # SLEAP can save without transposing.
        axes = axes[::-1]
    count, slots = (tracks.shape[axes.index(axis)] for axis in ("frame", "track"))
    step, pieces, kept = _PIECE_BYTES * count // max(tracks.nbytes, 1) + 1, [], 0
    for start in range(0, count, step):
        points = _frames(tracks, axes, span := slice(start, start + step))
        seen = ~np.isnan(points[..., 0]).all(axis=2)
        seen[:, 0] |= ~seen.any(axis=1)  # A frame with nobody keeps a row.
        frames, slot = np.nonzero(seen)
        sure = None if scores is None else _frames(scores, [axis for axis in axes if axis != "xy"], span)[seen]
        ids = np.array(names)[slot] if len(names) == slots else None
        pieces.append(animals("sleap", frames + start, parts, points[seen], sure, ids))
        if (kept := kept + pieces[-1].joints.nbytes) > MAX_WHOLE_BYTES // 4:
            raise ValueError("its poses take over 256 MiB. Split it")
    if not pieces:
        raise ValueError("it holds no frames")
    return _with_rate(Poses.join(pieces), json.loads(file.attrs.get("video_backend_metadata", "{}")), options)


def _frames(array: Any, axes: list[str], frames: slice) -> np.ndarray:
    """`(frames, tracks, nodes[, xy])`."""
    piece = array[tuple(frames if axis == "frame" else slice(None) for axis in axes)].astype(np.float32)
    return piece.transpose([axes.index(axis) for axis in ("frame", "track", "node", "xy") if axis in axes])


def _with_rate(poses: Poses, video: dict[str, Any], options: ReadOptions) -> Poses:
    """Newer versions note the video's rate. A high-speed camera's file often states another than it filmed at."""
    rate = options.fps or video.get("fps")
    return poses._replace(rate=float(rate)) if isinstance(rate, int | float) and 0 < rate < 1e6 else poses


def read_project(file: Any, options: ReadOptions) -> Poses:
    metadata = member(file, "metadata").attrs
    described, version = json.loads(metadata["json"]), float(metadata["format_id"])
    frames, instances = member(file, "frames")[()], member(file, "instances")[()]
    if not len(instances):
        raise ValueError("it holds no poses")
    if len(videos := np.unique(frames["video"])) > 1 or np.ptp(instances["skeleton"]):
        raise ValueError("it is a project of several videos or skeletons. Export the Analysis HDF5 of each")
    skeleton = described["skeletons"][int(instances["skeleton"][0])]
    parts = [text(described["nodes"][node["id"]]["name"]) for node in skeleton.get("nx_graph", skeleton)["nodes"]]

    sizes = frames["instance_id_end"].astype(int) - frames["instance_id_start"].astype(int)
    if sizes.sum() > len(instances) or len(instances) * len(parts) * 12 > MAX_WHOLE_BYTES:
        raise ValueError("its frames list more poses than it has, or than fit in 1 GiB")
    rows = np.arange(sizes.sum()) + np.repeat(frames["instance_id_start"].astype(int) - sizes.cumsum() + sizes, sizes)
    instances, numbers = instances[rows], frames["frame_idx"].astype(int).repeat(sizes)
    kept = ~_corrected(instances, numbers)
    order = np.lexsort((instances["track"][kept], numbers[kept]))
    instances, numbers = instances[kept][order], numbers[kept][order]
    points, scores = _points(file, instances, len(parts))
    if version < 1.1:  # Then, the corner of the first pixel was the origin. Now its centre is.
        points -= 0.5
    names = [text(json.loads(track)[1]) for track in texts(file, "tracks_json")]
    ids = np.array([*names, ""])[instances["track"].astype(int)]  # No track is -1.

    nobody = frames["frame_idx"][sizes == 0].astype(int)
    empty = np.full((len(nobody), len(parts), 2), np.nan, dtype=np.float32)
    some = animals("sleap", numbers, parts, points, scores, ids)
    poses = Poses.join([some, animals("sleap", nobody, parts, empty, empty[..., 0], np.full(len(nobody), ""))])
    video = json.loads(member(file, "videos_json")[int(videos[0])])
    return _with_rate(poses.rows(np.argsort(poses.clock, kind="stable")), video.get("backend", {}), options)


def _corrected(instances: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The predictions that a person has corrected, which stay in the file beside the correction."""
    predicted = instances["instance_type"] == _PREDICTED
    places = frames * (int(instances["track"].max()) + 2) + instances["track"].astype(int)
    is_source = np.isin(instances["instance_id"], instances["from_predicted"][~predicted])
    return predicted & (is_source | np.isin(places, places[~predicted]))


def _points(file: Any, instances: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    points, scores = np.empty((len(instances), count, 2), np.float32), np.ones((len(instances), count), np.float32)
    if (instances["point_id_end"] - instances["point_id_start"] != count).any():
        raise ValueError(f"a pose does not have the skeleton's {count} points")
    predicted = instances["instance_type"] == _PREDICTED
    for name, rows in (("pred_points", predicted), ("points", ~predicted)):
        if rows.any():
            own = member(file, name)[()][instances["point_id_start"][rows, None].astype(int) + np.arange(count)]
            points[rows] = np.where(own["visible"][..., None], np.stack([own["x"], own["y"]], axis=-1), np.nan)
            scores[rows] = own["score"] if name == "pred_points" else 1
    return points, scores
