"""The studio as a web application: the page's files, its actions, and the live feed."""

import asyncio
import json
import mimetypes
from collections.abc import Callable
from contextlib import suppress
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
from kinecue.io.text.files import read_bytes
from kinecue.live.guard import Guard
from kinecue.studio.access import Guarded
from kinecue.studio.actions import Actions, Fields, UnfitError
from kinecue.studio.training import REPORT

MAX_REQUEST_BYTES = 16 * 2**20
MAX_PAGES = 32
_FRAME_SECONDS, _IDLE_SECONDS = 1 / 40, 0.25
# The report is a file in the project, which may have come from anyone.
_REPORT_POLICY = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}


def application(actions: Actions, guard: Guard) -> ASGIApp:
    # Windows takes media types from its registry, where .js is often plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    reads = {
        "project": actions.describe,
        "take": actions.outline,
        "take/part": actions.part,
        "labels": actions.read_labels,
        "results": actions.results,
    }
    changes = {
        "take/rename": actions.rename,
        "take/delete": actions.discard,
        "take/suggest": actions.suggest,
        "labels": actions.change_labels,
        "source": actions.choose_source,
        "output": actions.switch_output,
        "sensitivity": actions.set_sensitivity,
        "record": actions.record,
        "record/stop": actions.stop_recording,
        "train": actions.train,
        "train/stop": actions.stop_training,
    }

    def report(_: Request) -> Response:
        return HTMLResponse(read_bytes(actions.project.file(REPORT)), headers=_REPORT_POLICY)

    folder = str(actions.project.folder)
    routes = [
        *(_route(path, "GET", action, folder) for path, action in reads.items()),
        *(_route(path, "POST", action, folder) for path, action in changes.items()),
        Route("/report", report),
        WebSocketRoute("/feed", _Feed(actions).serve),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True)),
    ]
    handlers = dict.fromkeys((KinecueError, OSError, ClientDisconnect), _refusal)
    return Guarded(Starlette(routes=routes, exception_handlers=handlers), guard)


def _route(path: str, method: str, action: Callable[[Fields], Any], folder: str) -> Route:
    async def endpoint(request: Request) -> Response:
        fields = await _fields(request) if method == "POST" else dict(request.query_params)
        if fields.get("folder", folder) != folder:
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


def _refusal(_: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error).encode(errors="replace"), 422 if isinstance(error, UnfitError) else 400)


class _Feed:
    """Sends each page what has changed of the live state. A page says which view it shows, and gets what that needs."""

    def __init__(self, actions: Actions) -> None:
        self._actions, self._pages = actions, 0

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
        stage, view = self._actions.stage, None
        sent: Fields = {}
        said = asyncio.ensure_future(socket.receive())
        try:
            while True:
                now = stage.status() | {"training": self._actions.training.status}
                if moving := view in ("record", "live"):
                    now |= stage.monitor.bodies()
                if view == "live":
                    now |= stage.monitor.workings()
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
