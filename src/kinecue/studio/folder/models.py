"""The model in use, the earlier ones in the trash, and the results of each. A model is known by its content."""

import hashlib
import json
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from kinecue.core.errors import KinecueError
from kinecue.core.files import replacing
from kinecue.studio.folder.project import TRASH, Project, file_errors, stamp

MODEL, REPORT, RESULTS = "model.onnx", "report.html", ".results.json"
"""The files that a training leaves in the project."""
# Version 0.1.0 did not name the model in its results. It wrote the two within this many seconds.
_TOGETHER = 10


class Model(NamedTuple):
    path: Path
    id: str
    trained: float
    """When the file was written, in seconds since 1970."""


def current(project: Project) -> Model | None:
    """The newest model in the folder, whether the studio or `kinecue train` wrote it."""
    return max(_found(project, "[!.]*.onnx"), key=lambda model: model.trained, default=None)


def history(project: Project) -> list[Model]:
    """The oldest copy of each model, the latest model first."""
    copies = [*_found(project, "[!.]*.onnx"), *_found(project, f"{TRASH}/*/*.onnx")]
    oldest = {model.id: model for model in sorted(copies, key=lambda model: -model.trained)}
    return sorted(oldest.values(), key=lambda model: -model.trained)


def find(project: Project, wanted: object) -> Model:
    for model in history(project):
        if model.id == wanted:
            return model
    raise KinecueError("that model is no longer in the project or its trash.")


def results_file(project: Project, model: Model | None) -> Path | None:
    """The results that were measured on this very model. Its report lies beside them."""
    for path in [project.folder / RESULTS, *project.folder.glob(f"{TRASH}/*/{RESULTS}")] if model else ():
        with suppress(OSError, ValueError, AttributeError):
            if model and project.holds(path) and _measured_on(path) == model.id:
                return path
    return None


def install(project: Project, model: Path, results: dict[str, Any] | None, report: bytes | None) -> None:
    """Make a model the one in use. The one that it replaces goes to the trash."""
    files = {name: project.file(name) for name in (REPORT, RESULTS, MODEL)}
    with project.changing, file_errors(files[MODEL]):
        shelved = {each.id for each in _found(project, f"{TRASH}/*/*.onnx")}
        if files[MODEL].exists() and _id(files[MODEL]) not in shelved:
            project.keep_copy(*files.values())
        named = results and json.dumps(results | {"model": _id(model)}).encode()
        for name, content in ((REPORT, report), (RESULTS, named)):
            if content:
                with replacing(files[name]) as scratch:
                    scratch.write_bytes(content)
            else:
                files[name].unlink(missing_ok=True)
        with replacing(files[MODEL]) as scratch:
            shutil.copyfile(model, scratch)


def restore(project: Project, model: Model) -> None:
    results = results_file(project, model)
    report = results and results.with_name(REPORT)
    page = report.read_bytes() if report and report.exists() and project.holds(report) else None
    install(project, model.path, json.loads(results.read_bytes()) if results else None, page)


def _found(project: Project, pattern: str) -> list[Model]:
    models = []
    for path in project.folder.glob(pattern):
        with suppress(OSError):  # It may be on its way out.
            if project.holds(path):
                models.append(Model(path, _id(path), path.stat().st_mtime))
    return models


def _id(model: Path) -> str:
    return _digest(model, stamp(model))


@lru_cache(maxsize=1024)
def _digest(path: Path, _: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _measured_on(results: Path) -> str | None:
    if named := _named_model(results, stamp(results)):
        return named
    beside = results.with_name(MODEL)
    return _id(beside) if abs(results.stat().st_mtime - beside.stat().st_mtime) < _TOGETHER else None


@lru_cache(maxsize=1024)
def _named_model(results: Path, _: object) -> str | None:
    return json.loads(results.read_bytes()).get("model")
