"""The exported folder: a page that works as it is, and a package."""

import base64
import hashlib
import io
import json
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from string import Template

from kinecue.core.errors import KinecueError, warn
from kinecue.core.files import StrPath, replacing
from kinecue.models.detector import Detector
from kinecue.models.kinds import open_scorer
from kinecue.pose.kinds import HAND, POSE
from kinecue.runtime.model_file import read_info
from kinecue.web.settings import settings

# 0.10.35 is MediaPipe's last release that sends no usage data.
LIBRARIES = {"onnxruntime-web": "1.31.1", "@mediapipe/tasks-vision": "0.10.35"}
CDN = "https://cdn.jsdelivr.net/npm"
SETTINGS_KEY = b"kinecue.web"

_HERE = Path(__file__).parent
# Each comes after those that it imports.
_MODULES = ("model", "poses", "decoder", "compass", "pairs", "scorer", "body", "roster", "detector", "tracker")
_PUBLIC = "export { Detector, KinecueError, Tracker };\n"
# The checksums of what was written, by which a later export tells its own files from the user's.
_RECORD = ".kinecue-export.json"
_EDITABLE = ("index.html", "page.js", "package.json")


def export(model: StrPath, folder: StrPath) -> None:
    """Write `files` to a folder. Only what an earlier export wrote, and nobody has changed since, is replaced."""
    folder, new = Path(folder), files(model)
    try:
        record = _record(folder)
        theirs = [
            name
            for name, content in new.items()
            if (folder / name).exists()
            and _digest((folder / name).read_bytes()) not in (record.get(name), _digest(content))
        ]
    except OSError as error:
        raise KinecueError(f"{error.filename}: cannot be read: {error.strerror}.") from error
    if in_the_way := [name for name in theirs if name not in _EDITABLE or name not in record]:
        raise KinecueError(f"{folder}: the export would replace your {', '.join(in_the_way)}. Give -o a new folder.")
    if folder.is_file():
        raise KinecueError(f"{folder}: this is a file. Give -o a folder.")
    if theirs:
        warn(f"{folder}: kept {', '.join(theirs)}, which you have changed.")
    written = {name: content for name, content in new.items() if name not in theirs}
    record |= {name: _digest(content) for name, content in written.items()}
    for name, content in (written | {_RECORD: json.dumps(record, indent=2).encode()}).items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


def archive(model: StrPath) -> bytes:
    """`files` as a ZIP file."""
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, each in files(model).items():
            zipped.writestr(name, each)
    return content.getvalue()


def files(model: StrPath) -> dict[str, bytes]:
    """An export's files, by name."""
    info = read_info(model)
    if "memory" not in info.details:
        raise KinecueError(f"{model}: a {info.kind} model does not run in a web page. Train the default kind.")
    Detector(model, threads=1)  # It refuses a damaged model.
    described = settings(info, info.stance or open_scorer(model, info, 1).stance())
    if not described["camera"]:
        warn(
            f"{model}: MediaPipe does not give its joints ({info.layout.name}, {info.dims}D), so the page cannot use "
            "the camera. kinecue.js takes joints from your own tracker."
        )
    package = {
        "name": "kinecue-model",
        "version": "1.0.0",
        "private": True,
        "type": "module",
        "exports": {".": {"types": "./kinecue.d.ts", "default": "./kinecue.js"}, "./model.onnx": "./model.onnx"},
        "engines": {"node": ">=26"},
        "dependencies": LIBRARIES,
    }
    return {
        "model.onnx": _with_metadata(Path(model).read_bytes(), json.dumps(described, allow_nan=False).encode()),
        "kinecue.js": _script().encode(),
        "package.json": json.dumps(package, indent=2).encode() + b"\n",
        "index.html": _page().encode(),
    } | {name: (_HERE / "page" / name).read_bytes() for name in ("kinecue.d.ts", "page.js")}


def _with_metadata(model: bytes, value: bytes) -> bytes:
    """A protobuf message may be extended at its end, and field 14 of ONNX's is metadata. An earlier export's is cut."""
    key = _field(1, SETTINGS_KEY)
    return re.split(rb"r[\x80-\xff]*[\x00-\x7f]" + re.escape(key), model)[0] + _field(14, key + _field(2, value))


def _field(number: int, content: bytes) -> bytes:
    head, size = [number << 3 | 2], len(content)
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    return bytes([*head, size]) + content


def _script() -> str:
    """The runtime's modules as one, without what they import from and export to each other."""
    between = re.compile(r'^(// @ts-check\n|(/\*\* @)?import .* from "\.\.?/.*\n|export )', re.MULTILINE)
    sources = ((_HERE / "runtime" / f"{name}.js").read_text("utf-8") for name in _MODULES)
    return "\n".join([*(between.sub("", source) for source in sources), _PUBLIC])


def _page() -> str:
    runtime, vision = (f"{CDN}/{name}@{version}/" for name, version in LIBRARIES.items())
    imports = {
        "onnxruntime-web": f"{runtime}dist/ort.wasm.bundle.min.mjs",
        "@mediapipe/tasks-vision": f"{vision}vision_bundle.mjs",
    }
    import_map = json.dumps({"imports": imports})
    return Template((_HERE / "page" / "index.html").read_text("utf-8")).substitute(
        import_map=import_map,
        import_map_hash=base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode(),
        libraries=f"{runtime} {vision}",
        models=f"{POSE.url} {HAND.url}",
    )


def _record(folder: Path) -> dict[str, str]:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return dict(json.loads((folder / _RECORD).read_bytes()))
    return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
