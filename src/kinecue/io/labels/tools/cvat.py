"""CVAT's XML 1.1, for video or for images. A track lasts while its shape is not `outside`, and a tag for its frame."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from kinecue.core.errors import KinecueError, warn
from kinecue.io.labels.label import Label
from kinecue.io.options import ReadOptions
from kinecue.io.text.cells import name_of, spelling
from kinecue.io.text.files import listed, safe_cell
from kinecue.io.text.xml_files import elements

type Run = tuple[int, int, str]
"""The first frame, the last, and a name."""


def read(path: Path, options: ReadOptions) -> list[Label]:
    """Tracks are often all `person`, with the action as an attribute. `--tier` then names that attribute."""
    labels, tags, recording, step = list[Label](), dict[str, set[int]](), "", 1
    last = None
    wanted, attributes, changing = set(map(spelling, options.tier)), set[str](), dict[str, None]()
    try:
        for element in elements(path, ("meta", "track", "image", "annotations"), "CVAT's XML"):
            if (last := element.tag) == "meta":
                recording, step = _task(element, path)
            elif element.tag == "track":
                place = f"{path}, track {element.get('id')}"
                for tier, runs in _track(element, step).items():
                    attributes.add(spelling(tier))
                    if tier and len({name for *_, name in runs}) > 1:
                        changing[tier] = None
                    if not tier or spelling(tier) in wanted:
                        labels += (Label(*run, place, True, tier=tier) for run in runs if run[2])
            else:
                for tag in element.findall("tag"):
                    tags.setdefault(_name(tag.attrib["label"]), set()).add(
                        int(tag.get("frame") or element.attrib["id"])
                    )
    except KinecueError:
        raise
    except (KeyError, ValueError) as error:
        raise KinecueError(f"{path}: cannot be read as CVAT's XML: a shape has no valid {error}.") from None
    if last != "annotations":
        raise KinecueError(f"{path}: this is XML, but not CVAT's. ELAN's must end in .eaf, and Xsens's in .mvnx.")
    for name, frames in tags.items():
        runs = _joined((frame, frame + step - 1, name) for frame in sorted(frames))
        labels += (Label(*run, f"{path}, frame {run[0]}", True) for run in runs)
    if changing and not wanted & attributes:
        warn(f"{path}: its tracks' attribute {listed(changing)} changes. To take labels from one, give --tier NAME.")
    return sorted(label._replace(recording=recording) for label in labels)


def _name(text: str | None) -> str:
    return name_of(safe_cell((text or "").strip()))


def _task(meta: Element, path: Path) -> tuple[str, int]:
    """The video's name, and how many of its frames lie between those that were labelled."""
    if len(meta.findall(".//task")) > 1:
        raise KinecueError(f"{path}: it is a CVAT project of several videos. Export each task by itself.")
    step = (meta.findtext(".//frame_filter") or "").partition("step=")[2]
    return _name(meta.findtext(".//source") or meta.findtext(".//task/name")), max(int(step or 1), 1)


def _track(track: Element, step: int) -> dict[str, list[Run]]:
    """The runs of its label, under "", and those of each attribute. A shape holds up to the next."""
    shapes = sorted(
        ((int(shape.attrib["frame"]), shape) for shape in track if shape.tag != "attribute"), key=lambda s: s[0]
    )
    spans: dict[str, list[Run]] = {}
    stops = [frame for frame, _ in shapes[1:]] + [frame + step for frame, _ in shapes[-1:]]
    label = _name(track.attrib["label"])
    for (frame, shape), stop in zip(shapes, stops, strict=True):
        # A skeleton has the mark on each of its points.
        if stop > frame and not all(each.get("outside") == "1" for each in shape.findall("points") or [shape]):
            spans.setdefault("", []).append((frame, stop - 1, label))
            for attribute in shape.findall("attribute"):
                tier, value = _name(attribute.get("name")), _name(attribute.text)
                name = {"true": tier, "false": "", "__undefined__": ""}.get(value, value)
                spans.setdefault(tier, []).append((frame, stop - 1, name))
    return {tier: _joined(runs) for tier, runs in spans.items()}


def _joined(spans: Iterable[Run]) -> list[Run]:
    runs: list[Run] = []
    for first, last, name in spans:
        goes_on = runs and runs[-1][1:] == (first - 1, name)
        runs.append((runs.pop()[0] if goes_on else first, last, name))
    return runs
