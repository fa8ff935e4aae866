"""The sources that the page can choose. It never names a path or a host, so it reaches no more than the folder."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import KNOWN, get_layout
from kinecue.io.options import ReadOptions
from kinecue.live.endpoints import Endpoints
from kinecue.live.frames import Skeleton
from kinecue.live.guard import LOOPBACK
from kinecue.live.replay import performances, replay
from kinecue.live.source import Source
from kinecue.studio.project import Project
from kinecue.studio.prompts import Plan, number


@dataclass(frozen=True)
class Choice:
    kind: str
    title: str
    open: Callable[[], Source]


DEMO = Choice("demo", "Demo performer", lambda: replay("demo", performances()))


def acting(plan: Plan) -> Source:
    """The demo, beginning with a new performer who follows the prompts."""
    return replay("demo", chain([plan.acted(random.randrange(10**6, 10**7))], performances()))


def from_page(fields: dict[str, Any], project: Project, reading: ReadOptions) -> Choice:
    """`reading` holds the options with which the project's takes are read."""
    kind = fields.get("kind")
    if kind == "demo":
        return DEMO
    if kind == "webcam":
        index = int(number(fields, "camera", 0, 99))
        options = ReadOptions(mirror=bool(fields.get("mirror")), pose_model=reading.pose_model)
        return Choice(kind, f"Webcam {index}", lambda: _open(f"webcam:{index}", None, options))
    if kind == "replay":
        name = str(fields.get("take"))
        return Choice(kind, f"Replay of {name}", lambda: _open(str(project.take(name)), None, reading))
    if kind in ("ws", "osc") and (layout := str(fields.get("layout"))) in KNOWN:
        known = KNOWN[layout]
        dims = int(number(fields, "dims", min(known.dims), max(known.dims)))
        address = f"{kind}://{LOOPBACK}:{int(number(fields, 'port', 0, 65535))}"
        skeleton = Skeleton(get_layout(layout), dims, known.up)
        return Choice(kind, "", lambda: _open(address, skeleton, ReadOptions(up=reading.up)))
    raise KinecueError("a source is the demo, a webcam, a take to replay, or a port and a layout to listen for.")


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
