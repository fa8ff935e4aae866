"""The sources that the page can choose. It never names a path or a host, so it reaches no more than the folder."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain

from kinecue.core.errors import KinecueError
from kinecue.core.recording import Skeleton
from kinecue.core.skeletons.layouts import KNOWN, get_layout
from kinecue.io.options import ReadOptions
from kinecue.live.endpoints import Endpoints
from kinecue.live.guard import LOOPBACK
from kinecue.live.replay import performances, replay
from kinecue.live.source import Source
from kinecue.pose.tracker import MAX_PEOPLE
from kinecue.studio.fields import Fields, number
from kinecue.studio.folder.project import Project, identity
from kinecue.studio.stream.prompts import Plan

_TRACKERS = ("mediapipe-pose", "mediapipe-hand")


@dataclass(frozen=True)
class Choice:
    kind: str
    title: str
    open: Callable[[], Source]
    address: str = ""
    """The port or camera that it needs for itself, as its source is named."""
    fields: Fields = field(default_factory=dict)
    """What chooses it again, besides its kind."""


DEMO = Choice("demo", "Demo performer", lambda: replay("demo", performances()))


def acting(plan: Plan) -> Source:
    """The demo, beginning with a new performer who follows the prompts."""
    return replay("demo", chain([plan.acted(random.randrange(10**6, 10**7))], performances()))


def from_page(fields: Fields, project: Project) -> Choice:
    match fields.get("kind"):
        case "demo":
            return DEMO
        case "webcam":
            return _webcam(fields, project)
        case "replay":
            return _replay(fields, project)
        case "ws" | "osc" if str(fields.get("layout")) in KNOWN:
            return _sensor(fields, project)
    raise KinecueError("a source is the demo, a webcam, a take to replay, or a port and a layout to listen for.")


def _webcam(fields: Fields, project: Project) -> Choice:
    camera, layout = int(number(fields, "camera", 0, 99)), fields.get("layout") or _TRACKERS[0]
    if layout not in _TRACKERS:
        raise KinecueError(f"a webcam tracks {' or '.join(_TRACKERS)}.")
    people = int(number({"people": 1} | fields, "people", 1, MAX_PEOPLE))
    tracking: Fields = {"layout": layout, "people": people, "mirror": bool(fields.get("mirror"))}
    options, address = replace(project.reading.at(project.folder), given=None, **tracking), f"webcam:{camera}"
    return Choice(
        "webcam", f"Webcam {camera}", lambda: _open(address, None, options), address, tracking | {"camera": camera}
    )


def _replay(fields: Fields, project: Project) -> Choice:
    name = str(fields.get("take"))
    known_as = identity(project.take(name, fields.get("id")))

    def open_take() -> Source:
        return _open(str(project.take(name, known_as)), None, project.reading)

    return Choice("replay", f"Replay of {name}", open_take, fields={"take": name, "id": known_as})


def _sensor(fields: Fields, project: Project) -> Choice:
    kind, layout, port = fields["kind"], get_layout(fields["layout"]), int(number(fields, "port", 0, 65535))
    dims = int(number(fields, "dims", min(sizes := KNOWN[fields["layout"]].dims), max(sizes)))
    skeleton, options = Skeleton(layout, dims), ReadOptions(up=project.reading.up)
    address, kept = f"{kind}://{LOOPBACK}:{port}", {"port": port, "layout": fields["layout"], "dims": dims}
    return Choice(kind, "", lambda: _open(address, skeleton, options), address, kept)


def _open(spec: str, skeleton: Skeleton | None, reading: ReadOptions) -> Source:
    """A source that takes its server with it when it is closed."""
    endpoints = Endpoints()
    try:
        source = endpoints.source(spec, skeleton, reading=reading)
    except BaseException:
        endpoints.close()
        raise
    source.resources.callback(endpoints.close)
    return source
