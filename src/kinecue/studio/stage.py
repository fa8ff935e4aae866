"""The studio's one live stream: from the source to the detector, the outputs, the recorder and the monitor."""

import threading
import time
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import Message
from kinecue.live.frames import Frame, Hangup, Skeleton
from kinecue.live.pipeline import POLL, Pipeline
from kinecue.live.source import Source, log
from kinecue.runtime.model_file import read_info
from kinecue.studio.monitor import Monitor
from kinecue.studio.outputs import Outputs
from kinecue.studio.project import Project
from kinecue.studio.prompts import Plan
from kinecue.studio.recorder import Recorder
from kinecue.studio.sources import DEMO, Choice, acting
from kinecue.synthetic import DEMO_MODEL

_PAUSE_BETWEEN_REPLAYS = 0.5


class Stage:
    """Runs on a thread of its own, whether or not a page is open. Its methods may be called from any other."""

    def __init__(self, project: Project, outputs: Outputs) -> None:
        self.monitor, self.outputs, self._project = Monitor(), outputs, project
        self.recorder: Recorder | None = None
        self._choice, self._problem = DEMO, ""
        self._source: Source | None = None
        self._pipeline: Pipeline | None = None
        self._model: tuple[Path, int, float] = (DEMO_MODEL, 0, 0.0)
        """The file, its version, and the sensitivity."""
        self._model_problem = ""
        self._recorded: dict[str, Any] | None = None
        self._stepping = threading.RLock()
        self._choosing = threading.RLock()
        """Held while a source opens, which may take seconds."""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="stage", daemon=True)
        self._thread.start()

    def choose(self, choice: Choice) -> None:
        """Change the source. If the new one cannot be opened, the old one is back."""
        with self._choosing:
            if self.recorder:
                raise KinecueError("a take is being recorded. Stop it before you change the source.")
            before = self._choice if self._source else None
            self._put(None)  # The new one may need the same camera or port.
            try:
                self._put(choice.open())
                self._choice = choice
            except Exception:
                if before:
                    self._reopen()
                raise

    def use_model(self, sensitivity: float | None = None) -> None:
        """Switch to the project's newest model, if that or the sensitivity has changed."""
        path = self._project.model() or DEMO_MODEL
        model = path, path.stat().st_mtime_ns, self._model[2] if sensitivity is None else sensitivity
        with self._stepping:
            if model != self._model:
                self._model = model
                self._detect()

    def end_events(self) -> None:
        with self._stepping:
            if self._pipeline:
                self._pipeline.flush()

    def record(self, plan: Plan) -> None:
        """A file is recorded from its start to its end, and the demo performer follows the prompts."""
        with self._choosing:
            source, demo = self._source, self._choice is DEMO
            if self.recorder or not source:
                raise KinecueError("a take is being recorded already." if source else "choose a source first.")
            if demo and plan.prompts:
                source = acting(plan)
            elif source.kind == "file" and not demo:
                source, plan = self._choice.open(), Plan(0.0, plan.prompts, plan.rest, plan.free)
            with self._stepping:
                self._put(source)
                self._recorded = None
                self.recorder = Recorder(self._project, "demo" if demo else "take", source.skeleton, plan)

    def stop_recording(self, problem: str = "") -> None:
        with self._stepping:
            if recorder := self.recorder:
                try:
                    recorder.close()
                except KinecueError as error:
                    problem = problem or str(error)
                take = self._project.name(recorder.path) if recorder.path.exists() else None
                self._recorded = {"take": take, "labels": recorder.labelled, "problem": problem}
                self.recorder = None

    def status(self) -> dict[str, Any]:
        source, pipeline, recorder, (model, _, sensitivity) = self._source, self._pipeline, self.recorder, self._model
        return {
            "source": {
                "kind": self._choice.kind,
                "title": self._choice.title or (source.name if source else "No source"),
                "signal": self.monitor.signal() if source else "closed",
                "problem": self._problem,
            },
            "losses": source and {"skipped": source.skipped, "stale": source.stale, "problem": source.problem},
            "model": {
                "name": None if model == DEMO_MODEL else model.name,
                "classes": pipeline.info.classes if pipeline else (),
                "lookahead": pipeline and pipeline.info.lookahead,
                "sensitivity": sensitivity,
                "problem": self._model_problem,
            },
            "recording": recorder and recorder.status(),
            "recorded": self._recorded,
            "outputs": self.outputs.status(),
        }

    def close(self) -> None:
        """Finish the take, and end open events."""
        self._closed.set()
        self._thread.join()
        self.stop_recording()
        self._put(None)
        self.outputs.close()

    def _put(self, source: Source | None) -> None:
        with self._stepping:
            old, self._source = self._source, source
            if old is source:
                return
            self._problem = ""
            self._detect()
            self.monitor.restart(source.skeleton if source else None)
        if old:
            old.close()

    def _detect(self) -> None:
        self.end_events()
        self._pipeline, self._model_problem = None, ""
        path, _, sensitivity = self._model
        try:
            if self._source:
                _check_fit(path, self._source.skeleton)
                self._pipeline = Pipeline(path, self._source, self._emit, sensitivity=sensitivity, scores=True)
        except KinecueError as error:
            self._model_problem = str(error)

    def _emit(self, message: Message) -> None:
        self.monitor.hear(message if message.type == "scores" else self.outputs.send(message))

    def _run(self) -> None:
        while not self._closed.is_set():
            source = self._source
            if source is None:
                self._closed.wait(POLL)
                continue
            try:
                item = source.get(POLL)
                with self._stepping:
                    if source is self._source:
                        self._step(item)
            except EOFError:
                self._ended(source, "")
            except KinecueError as error:
                self._ended(source, str(error))
            except Exception as error:  # The page must not go on showing a stream that is dead.
                log.exception("%s failed", source.name)
                self._ended(source, f"{source.name} failed: {error!r}")

    def _step(self, item: Frame | Hangup | None) -> None:
        start = time.perf_counter()
        if self._pipeline:
            self._pipeline.step(item)
        if isinstance(item, Frame):
            self.monitor.see(item, time.perf_counter() - start)
            if self.recorder:
                try:
                    self.recorder.add(item)
                except KinecueError as error:
                    return self.stop_recording(str(error))
                if self.recorder.finished:
                    self.stop_recording()
        return None

    def _ended(self, source: Source, problem: str) -> None:
        """A file starts again. Any other source stays closed."""
        with self._choosing:
            if source is not self._source:
                return
            self.stop_recording(problem)
            if source.kind == "file" and not problem:
                self._closed.wait(_PAUSE_BETWEEN_REPLAYS)
                self._reopen()
            else:
                self._put(None)
                self._problem = problem or f"{source.name} has ended."

    def _reopen(self) -> None:
        try:
            self._put(self._choice.open())
        except KinecueError as error:
            self._put(None)
            self._problem = str(error)


def _check_fit(model: Path, skeleton: Skeleton) -> None:
    """The detector's own message speaks of options that the page does not have."""
    info = read_info(model)
    if info.dims != skeleton.dims or not set(info.layout.joints) <= set(skeleton.layout.joints):
        raise KinecueError(
            f"{model.name} needs the {info.dims}D joints of {info.frame_layout.name}, and this source has the "
            f"{skeleton.dims}D joints of {skeleton.layout.name}."
        )
