"""The studio's one live stream: from the source to the detector, the recorder and the monitor."""

import threading
import time
from collections.abc import Iterable
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.live.frames import Frame, Hangup
from kinecue.live.pipeline import POLL
from kinecue.live.source import Source, log
from kinecue.studio.fields import Fields
from kinecue.studio.folder import models
from kinecue.studio.folder.project import Project
from kinecue.studio.stream import corrections
from kinecue.studio.stream.detection import Detection
from kinecue.studio.stream.monitor import Monitor
from kinecue.studio.stream.outputs import Outputs
from kinecue.studio.stream.prompts import Plan
from kinecue.studio.stream.recorder import Recorder
from kinecue.studio.stream.scene import Scene
from kinecue.studio.stream.sources import DEMO, Choice, acting
from kinecue.studio.wording import for_page

_PAUSE_BETWEEN_REPLAYS = 0.5
_LOOK_FOR_MODELS = 0.5


class Stage:
    """Runs on threads of its own, whether or not a page is open. Its methods may be called from any other."""

    def __init__(self, project: Project, outputs: Outputs) -> None:
        self.monitor, self.outputs, self._project = Monitor(), outputs, project
        self.recorder: Recorder | None = None
        self.recorded: dict[str, Any] | None = None
        """How the last take went."""
        self._detection = Detection(self.monitor, outputs)
        self._choice, self._problem = DEMO, ""
        self._source: Source | None = None
        self._scene: Scene | None = None
        self._skipped_before_frame = self._skipped_before_take = 0
        self._stepping = threading.RLock()
        self._choosing = threading.RLock()
        """Held while a source opens, which may take seconds."""
        self._closed = threading.Event()
        self.use_newest_model()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._run, self._watch_models)]
        for thread in self._threads:
            thread.start()

    def choose(self, choice: Choice) -> None:
        """Change the source. If the new one cannot be opened, the old one carries on."""
        with self._choosing:
            if self.recorder:
                raise KinecueError("a take is being recorded. Stop it before you change the source.")
            in_the_way = self._source is not None and self._source.name == choice.address
            if in_the_way:
                self._put(None)
            try:
                source = choice.open()
            except Exception:
                if in_the_way:
                    self._reopen()
                raise
            self._choice, self.recorded = choice, None
            self._put(source)

    def go_without(self, choice: Choice, problem: str) -> None:
        """Show that a source could not be opened."""
        self._choice, self._problem = choice, problem

    def use_newest_model(self) -> None:
        with self._stepping:
            if (model := models.current(self._project)) != self._detection.model:
                self._detection.use(model)

    def set_sensitivity(self, sensitivity: float) -> None:
        with self._stepping:
            self._detection.set_sensitivity(sensitivity)

    def set_gap(self, seconds: float | None) -> None:
        with self._stepping:
            self._detection.set_gap(seconds)

    def record(self, fields: Fields, gestures: Iterable[str] = ()) -> None:
        """A file is copied from its start to its end. The demo performer follows the prompts."""
        with self._choosing:
            source, demo = self._source, self._choice is DEMO
            if self.recorder or not source:
                raise KinecueError("a take is being recorded already." if source else "choose a source first.")
            plan = Plan(is_copy=True) if self._is_file else Plan.from_page(fields, gestures)
            if plan.is_copy:
                source = self._choice.open()
            elif demo and plan.prompts:
                source = acting(plan)
            with self._stepping:
                self._put(source)
                self.recorded, self._skipped_before_take = None, source.skipped
                self.recorder = Recorder(self._project, "demo" if demo else "take", source.skeleton, plan)

    def stop_recording(self, problem: str = "") -> None:
        with self._stepping:
            if recorder := self.recorder:
                try:
                    recorder.close(bad_clock=bool(self._scene and self._scene.problem and not recorder.plan.is_copy))
                except KinecueError as error:
                    problem = problem or str(error)
                take = self._project.reference(recorder.path) if recorder.path.is_file() else None
                if not (take or problem) and recorder.status()["phase"] == "waiting":
                    problem = "nobody came into view."
                notes = [self._worded(problem)] * bool(problem) + self._notes(recorder)
                self.recorded = {"take": take, "labels": len(recorder.labels), "notes": notes}
                self.recorder = None

    def clip(self, event: object) -> corrections.Clip:
        """The frames around the event of that id, or with None, the last seconds."""
        with self._stepping:
            if not self._scene:
                raise KinecueError("choose a source first.")
            moments, skeleton, events = list(self._scene.recent), self._scene.skeleton, self.monitor.detections()
        if event is None:
            return corrections.missed(moments, skeleton, events.values(), self._detection.path)
        if not isinstance(event, int) or event not in events:
            raise KinecueError("that event is no longer in the list.")
        return corrections.wrong(moments, skeleton, events[event], events.values())

    def status(self) -> dict[str, Any]:
        source, recorder, model = self._source, self.recorder, self._detection.status()
        signal, problem = "closed", self._problem
        if source and (scene := self._scene):
            signal = self.monitor.signal()
            signal = "unusable" if scene.problem and signal != "silent" else signal
            problem = scene.problem or (source.problem if source.skipped > self._skipped_before_frame else "")
        return {
            "source": {
                "kind": self._choice.kind,
                "title": self._choice.title or (source.name if source else "No source"),
                "signal": signal,
                "problem": self._worded(problem),
                "is_file": self._is_file,
            },
            "losses": source and {"skipped": source.skipped, "stale": source.stale},
            "model": model | {"problem": self._worded(model["problem"])},
            "sensitivity": self._detection.sensitivity,
            "gap": self._detection.gap,
            "recording": recorder and recorder.status() | {"notes": self._notes(recorder)},
            "recorded": self.recorded,
            "outputs": self.outputs.status(),
        }

    def close(self) -> None:
        """Finish the take, and end open events."""
        self._closed.set()
        for thread in self._threads:
            thread.join()
        self.stop_recording()
        self._put(None)
        self.outputs.close()

    @property
    def _is_file(self) -> bool:
        source = self._source
        return source is not None and source.kind == "file" and self._choice is not DEMO

    def _worded(self, message: str) -> str:
        return message and for_page(message, self._project.folder, of_source=True)

    def _notes(self, recorder: Recorder) -> list[str]:
        source = self._source
        if (
            source
            and self._scene
            and not self._scene.problem
            and (skipped := source.skipped - self._skipped_before_take)
        ):
            latest = self._worded(source.problem.partition("skipped, as ")[2])
            return [*recorder.notes(), f"{skipped} malformed frame{'s' * (skipped > 1)} could not be saved: {latest}"]
        return recorder.notes()

    def _put(self, source: Source | None, goes_on: bool = False) -> None:
        """`goes_on` keeps the latest events and frames, for a file that starts again."""
        with self._stepping:
            old = self._source
            if old is source:
                return
            if goes_on and self._scene and source and source.skeleton == self._scene.skeleton:
                self._scene.hang_up(0)
            else:
                self._scene = Scene(source.skeleton) if source else None
                self.monitor.restart(source.skeleton if source else None)
            self._detection.follow(source, self._scene)
            self._source, self._problem, self._skipped_before_frame = source, "", 0
        if old:
            old.close()

    def _watch_models(self) -> None:
        while not self._closed.wait(_LOOK_FOR_MODELS):
            if models.current(self._project) != self._detection.model:
                self.use_newest_model()

    def _run(self) -> None:
        while not self._closed.is_set():
            source = self._source
            if source is None:
                self._closed.wait(POLL)
                continue
            try:
                item = source.get(POLL)
                with self._stepping:
                    if source is self._source and self._scene:
                        self._step(item, source, self._scene)
            except EOFError:
                self._ended(source, "")
            except KinecueError as error:
                self._ended(source, str(error))
            except Exception as error:  # The page must not go on showing a stream that is dead.
                log.exception("%s failed", source.name)
                self._ended(source, f"{source.name} failed: {error!r}")

    def _step(self, item: Frame | Hangup | None, source: Source, scene: Scene) -> None:
        moment = scene.see(item) if isinstance(item, Frame) else None
        start = time.perf_counter()
        self._detection.step(item)
        if isinstance(item, Hangup):
            scene.hang_up(item.sender)
        if moment is None:
            return
        self.monitor.see(moment, time.perf_counter() - start)
        self._skipped_before_frame = source.skipped
        if recorder := self.recorder:
            try:
                if scene.problem and not recorder.plan.is_copy:
                    raise KinecueError(scene.problem)
                recorder.add(moment)
                if recorder.finished:
                    self.stop_recording()
            except KinecueError as error:
                self.stop_recording(str(error))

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
            self._put(self._choice.open(), goes_on=True)
        except KinecueError as error:
            self._put(None)
            self._problem = str(error)
