"""Training in a child process, which can be stopped, gives its memory back, and leaves detection its pace."""

import json
import subprocess
import sys
import threading
from typing import Any

from kinecue.core.errors import KinecueError, require
from kinecue.studio.fields import Fields, number
from kinecue.studio.folder.project import Project


class Training:
    def __init__(self, project: Project) -> None:
        self.status: dict[str, Any] = {"running": False}
        self._project = project
        self._child: subprocess.Popen[bytes] | None = None
        self._follower: threading.Thread | None = None
        self._lock = threading.Lock()

    def start(self, takes: list[str], fields: Fields) -> None:
        """`fields` may hold `epochs`, `lookahead`, `joints` and `pairs`."""
        require("train", "Training", "torch", "onnx")
        if not takes:
            raise KinecueError("no take has labels yet. Record one with prompts, or label one.")
        settings = {
            "epochs": None if fields.get("epochs") is None else int(number(fields, "epochs", 1, 10_000)),
            "lookahead": None if fields.get("lookahead") is None else number(fields, "lookahead", 0, 30),
            "joints": str(fields.get("joints") or "") or None,
            "pairs": bool(fields.get("pairs")),
        }
        reading = self._project.given
        job = {"folder": str(self._project.folder), "takes": takes, "settings": settings, "reading": reading}
        with self._lock:
            if self.status["running"]:
                raise KinecueError("a model is being trained already.")
            # -P keeps the working folder, which may be a stranger's project, out of the child's imports.
            command = [sys.executable, "-P", "-m", f"{__package__}.process"]
            self._child = child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            self.status = {"running": True, "stage": "Reading the takes", "done": 0, "total": 0}
            self._follower = threading.Thread(target=self._follow, args=[child, job], name="training", daemon=True)
            self._follower.start()

    def forget_problem(self) -> None:
        with self._lock:
            if not self.status["running"]:
                self.status = {"running": False}

    def stop(self) -> None:
        with self._lock:
            child, self._child = self._child, None
            if child and self._follower:
                child.kill()
                self._follower.join()

    def _follow(self, child: subprocess.Popen[bytes], job: dict[str, Any]) -> None:
        assert child.stdin and child.stdout
        failure: dict[str, Any] = {}
        try:
            with child:
                child.stdin.write(json.dumps(job, default=str).encode())
                child.stdin.close()
                for message in map(json.loads, child.stdout):
                    if "problem" in message:
                        failure = message
                    else:
                        self.status = self.status | message
        except OSError:  # It was stopped before it had read its job.
            child.wait()
        if child.returncode and not failure and child is self._child:
            failure = {"problem": f"training ended with status {child.returncode}. The terminal may say why."}
        self.status = {"running": False, "problem": None} | failure
