"""Labels in JSON: Label Studio's exports, VIA 3 projects, ActivityNet, and lists of objects with a start and an end."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from kinecue.core.errors import KinecueError, warn
from kinecue.io.labels.bad_rows import bad_row
from kinecue.io.labels.label import Label
from kinecue.io.labels.table import from_rows
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import name_of
from kinecue.io.text.json_files import load_json

_LABEL_STUDIO_RATE = 24


def read(path: Path, options: ReadOptions) -> list[Label]:
    document = load_json(path)
    try:
        if isinstance(document, dict) and {"metadata", "view"} <= set(document):
            return list(_via(document, path))
        if videos := _activitynet_videos(document):
            return [label for name, video in videos.items() for label in _activitynet(name, video, path)]
        items = _items(document)
        if items and any(_regions(item) is not None for item in items):
            return _told_apart([list(_label_studio(task, path, options)) for task in items])
        keys = list(dict.fromkeys(key for item in items for key in item))
        if len(keys) > 100:
            raise ValueError("its objects have over 100 keys")
        rows = [["" if item.get(key) is None else str(item[key]) for key in keys] for item in items]
    except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError, IndexError) as error:
        lack = f"an entry has no {error}" if isinstance(error, KeyError) else error
        raise KinecueError(
            f"{path}: cannot be read as Label Studio, VIA 3, ActivityNet or a list of labels: {lack}."
        ) from error
    return from_rows(list(enumerate([keys, *rows])) if rows else [], ";", path, options, "entry")


def _items(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    lists = [value for value in document.values() if isinstance(value, list)]
    return lists[0] if len(lists) == 1 and _regions(document) is None else [document]


def _regions(task: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The regions of a Label Studio task, from its last annotation. None if it is no task."""
    if "data" in task and "annotations" in task:
        done = [each for each in task["annotations"] if not each.get("was_cancelled")]
        return [{**each["value"], "from": each.get("from_name", "")} for each in (done[-1]["result"] if done else [])]
    if "annotator" in task or "annotation_id" in task:  # JSON-MIN.
        lists = ((key, value) for key, value in task.items() if isinstance(value, list))
        return [{**each, "from": key} for key, value in lists for each in value if isinstance(each, dict)]
    return None


def _label_studio(task: dict[str, Any], path: Path, options: ReadOptions) -> Iterator[Label]:
    data = task.get("data", task)
    source = task.get("file_upload") or data.get("video") or data.get("audio") or f"task {task.get('id')}"
    # An upload gets eight hexadecimal digits before its name. Files from a storage keep their folders.
    source = unquote(str(source))
    recording = re.sub(r"^[0-9a-f]{8}-", "", source.partition("?d=")[2] or re.split(r"[/\\=]", source)[-1])
    rate = data.get("fps")  # A project may take its frameRate from each task.
    place = f"{path}, task {task.get('id')} ({recording})"
    if len(task.get("annotations", ())) > 1:
        warn(f"{place}: it was annotated {len(task['annotations'])} times. The last annotation is used.")
    for region in _regions(task) or ():
        in_frames = "ranges" in region
        spans = region["ranges"] if in_frames else [region] if "start" in region else []
        for span in spans:
            for name in region.get("timelinelabels") or region.get("labels") or region.get("timeserieslabels") or ():
                start, end = float(span["start"]), float(span["end"])
                label = Label(start, end, name_of(name), place, in_frames, "", name_of(str(region["from"])), recording)
                if in_frames and rate and not options.label_fps:
                    label = label._replace(start=(start - 1) / float(rate), end=end / float(rate), in_frames=False)
                yield label._replace(first_frame=1, tool_rate=_LABEL_STUDIO_RATE)


def _told_apart(tasks: list[list[Label]]) -> list[Label]:
    """Two uploads of one name are two videos. Each is put in a folder named for its place in the export."""
    counts = Counter(labels[0].recording for labels in tasks if labels)
    return [
        label._replace(recording=f"task {number}/{label.recording}") if counts[label.recording] > 1 else label
        for number, labels in enumerate(tasks, 1)
        for label in labels
    ]


def _activitynet_videos(document: Any) -> dict[str, Any]:
    videos = document.get("database", document) if isinstance(document, dict) else None
    fits = isinstance(videos, dict) and any(
        isinstance(each, dict) and "annotations" in each for each in videos.values()
    )
    return {name: each for name, each in videos.items() if isinstance(each, dict)} if videos and fits else {}


def _activitynet(name: str, video: dict[str, Any], path: Path) -> Iterator[Label]:
    for number, entry in enumerate(video.get("annotations", ()), 1):
        place = f"{path}, video {name}, annotation {number}"
        try:
            start, end = map(float, entry["segment"])
            yield Label(start, end, name_of(str(entry["label"])), place, recording=name)
        except KeyError, TypeError, ValueError:
            yield bad_row(f'{place}: expected a "label" and a "segment" of two times.', recording=name)


def _via(project: dict[str, Any], path: Path) -> Iterator[Label]:
    for key, entry in project["metadata"].items():
        if entry["z"] and not entry.get("xy"):
            file = project["file"][str(project["view"][entry["vid"]]["fid_list"][0])]["fname"]
            for attribute, value in entry["av"].items():
                described = project["attribute"][attribute]
                name = name_of(str(described.get("options", {}).get(value, value)))
                start, end = float(entry["z"][0]), float(entry["z"][-1])
                yield Label(
                    start, end, name, f"{path}, segment {key}", tier=str(described["aname"]), recording=str(file)
                )
