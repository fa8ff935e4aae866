"""The studio as a web application: the page's files, its actions, and the live feed."""

import asyncio
import json
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket, WebSocketDisconnect

from kinecue.core.errors import KinecueError
from kinecue.core.questions import Question
from kinecue.live.guard import Guard
from kinecue.studio.access import Guarded
from kinecue.studio.actions.studio import Studio
from kinecue.studio.fields import Fields, UnfitError
from kinecue.studio.folder.answers import as_asked
from kinecue.studio.folder.project import Project
from kinecue.studio.wording import for_page

type Action = Callable[[Fields], Any]

MAX_REQUEST_BYTES = 16 * 2**20
MAX_PAGES = 32
_FRAME_SECONDS, _IDLE_SECONDS = 1 / 40, 0.25
# The report is a file in the project, which may have come from anyone.
_REPORT_POLICY = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def application(studio: Studio, guard: Guard) -> ASGIApp:
    # Windows takes media types from its registry, where .js is often plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    takes, live, models, folder = studio.takes, studio.live, studio.models, studio.project.folder
    reads: dict[str, Action] = {
        "project": studio.describe,
        "take": takes.outline,
        "take/part": takes.part,
        "labels": takes.read_labels,
        "results": models.results,
    }
    changes: dict[str, Action] = {
        "settings": studio.remember,
        "take/answer": takes.answer,
        "take/rename": takes.rename,
        "take/delete": takes.discard,
        "take/suggest": takes.suggest,
        "labels": takes.change_labels,
        "gesture/rename": takes.rename_gesture,
        "source": live.choose_source,
        "output": live.switch_output,
        "sensitivity": live.set_sensitivity,
        "gap": live.set_gap,
        "record": live.record,
        "record/stop": live.stop_recording,
        "record/dismiss": live.dismiss_recorded,
        "correction/hold": live.hold_clip,
        "correction/save": live.save_clip,
        "train": models.train,
        "train/stop": models.stop_training,
        "model/compare": models.compare,
        "model/restore": models.restore,
    }
    routes = [
        *(_route(path, "GET", action, folder) for path, action in reads.items()),
        *(_route(path, "POST", action, folder) for path, action in changes.items()),
        Route("/report", lambda _: HTMLResponse(models.report(), headers=_REPORT_POLICY)),
        Route("/api/export", lambda _: Response(models.for_web(), media_type="application/zip")),
        Route("/footage", lambda asked: Response(takes.picture(dict(asked.query_params)), media_type="image/jpeg")),
        WebSocketRoute("/feed", _Feed(studio).serve),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
    ]
    handlers = dict.fromkeys((KinecueError, OSError, ClientDisconnect), partial(_refusal, studio.project))
    return Guarded(Starlette(routes=routes, exception_handlers=handlers), guard)


def _route(path: str, method: str, action: Action, folder: Path) -> Route:
    async def endpoint(request: Request) -> Response:
        fields = await _fields(request) if method == "POST" else dict(request.query_params)
        if fields.get("folder", str(folder)) != str(folder):
            raise KinecueError(f"this page was opened on another folder than {folder}, which the studio now serves.")
        answer = await run_in_threadpool(lambda: json.dumps(action(fields)))
        return Response(answer, media_type="application/json")

    return Route(f"/api/{path}", endpoint, methods=[method])


async def _fields(request: Request) -> Fields:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise UnfitError(f"a request holds at most {MAX_REQUEST_BYTES} bytes.")
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(body), dict):
            return fields
    raise UnfitError("a request is a JSON object.")


def _refusal(project: Project, request: Request, error: Exception) -> Response:
    """A sentence, or a question about the take that is being opened, which the page can answer."""
    if isinstance(error, Question) and request.url.path in ("/api/take", "/api/labels"):
        return Response(json.dumps(as_asked(project, error)), 409, media_type="application/json")
    text = for_page(error, project.folder).encode(errors="replace")
    return PlainTextResponse(text, 422 if isinstance(error, UnfitError) else 400)


class _Feed:
    """Sends each page what has changed of the live state. A page says which view it shows, and gets what that needs."""

    def __init__(self, studio: Studio) -> None:
        self._studio, self._pages = studio, 0

    async def serve(self, socket: WebSocket) -> None:
        if self._pages >= MAX_PAGES:
            return await socket.close(1013)
        self._pages += 1
        try:
            with suppress(WebSocketDisconnect):
                await socket.accept()
                await self._send_changes(socket)
        finally:
            self._pages -= 1

    async def _send_changes(self, socket: WebSocket) -> None:
        monitor, view = self._studio.stage.monitor, None
        sent: Fields = {}
        said = asyncio.ensure_future(socket.receive())
        try:
            while True:
                now = self._studio.status()
                if moving := view in ("record", "live"):
                    now |= monitor.bodies()
                if view == "live":
                    now |= monitor.workings()
                if changes := {key: value for key, value in now.items() if key not in sent or sent[key] != value}:
                    sent |= changes
                    await socket.send_text(json.dumps(changes))
                await asyncio.wait([said], timeout=_FRAME_SECONDS if moving else _IDLE_SECONDS)
                if said.done():
                    if said.result()["type"] == "websocket.disconnect":
                        return
                    view, said = said.result().get("text"), asyncio.ensure_future(socket.receive())
        finally:
            said.cancel()
