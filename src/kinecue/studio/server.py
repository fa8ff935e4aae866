"""Starting the studio, and stopping it with nothing lost."""

import ipaddress
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import uvicorn

from kinecue.core.recording import Skeleton
from kinecue.io.options import NOTHING_STATED, ReadOptions
from kinecue.live.endpoints import Endpoints
from kinecue.live.guard import LOOPBACK, Address, Guard
from kinecue.live.source import Source
from kinecue.runtime.model_file import read_info
from kinecue.studio.actions.studio import Studio
from kinecue.studio.app import application
from kinecue.studio.folder import models
from kinecue.studio.folder.project import Project
from kinecue.studio.stream.outputs import Outputs
from kinecue.studio.stream.sources import DEMO, Choice
from kinecue.studio.stream.stage import Stage
from kinecue.studio.stream.take_file import mend_interrupted

# The other reading options describe the file given with --from, and would misread the studio's own takes.
_FOR_TAKES = ("fps", "layout", "up", "mirror", "people", "pose_model", "hand_model")


@contextmanager
def opened(
    folder: Path,
    source: str | None = None,
    sinks: Sequence[str] = (),
    token: str | None = None,
    reading: ReadOptions = NOTHING_STATED,
) -> Iterator[Studio]:
    """A project with its stream running. `source` and `sinks` are as for `kinecue live`."""
    project = Project(folder, ReadOptions(**{name: getattr(reading, name) for name in _FOR_TAKES}))
    project.takes()  # A folder that cannot be read is reported at once.
    mend_interrupted(project)
    with Endpoints(Guard(token, local_pages=True)) as endpoints, ExitStack() as closing:

        def open_given() -> Source:
            info = read_info(model.path) if (model := models.current(project)) else None
            expected = Skeleton(info.frame_layout, info.dims, info.up) if info else None
            return endpoints.source(str(source), expected, reading=reading)

        given = DEMO if source == "demo" else None
        if source and not given:
            given = Choice("given", Path(source).name if Path(source).is_file() else "", open_given)
        stage = Stage(project, Outputs([endpoints.sink(sink) for sink in dict.fromkeys(sinks)]))
        closing.callback(stage.close)
        studio = Studio(project, stage, given)
        closing.callback(studio.close)
        studio.live.resume()
        yield studio


def serve(
    folder: Path,
    host: str,
    port: int,
    token: str | None,
    browser: bool,
    source: str | None,
    sinks: Sequence[str],
    reading: ReadOptions,
) -> None:
    """Serve the page until Ctrl-C."""
    guard = Guard(token)
    address = Address(LOOPBACK if host == "localhost" else host, port)
    with guard.bind(address) as listener, opened(folder, source, sinks, token, reading) as studio:
        url = _url(listener, token)
        config = uvicorn.Config(
            application(studio, guard),
            log_level="error",
            lifespan="off",
            proxy_headers=False,
            ws_max_size=1024,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        # uvicorn sends itself the signal again once it has stopped, and by default this one would skip the clean-up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            print(f"The studio is at {url} with its files in {folder}. Ctrl-C stops it.", file=sys.stderr, flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            uvicorn.Server(config).run([listener])


def _url(listener: socket.socket, token: str | None) -> str:
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "::1" if ":" in host else LOOPBACK
    return f"http://{Address(host, port)}/" + (f"?token={token}" if token else "")
