"""What the page can ask for. Each action takes the request's fields, and returns what is sent back as JSON."""

import json
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import KNOWN
from kinecue.io.options import ReadOptions
from kinecue.models.detector import Detector
from kinecue.studio import labels, sources
from kinecue.studio.playback import Playback
from kinecue.studio.project import Project
from kinecue.studio.prompts import Plan, number
from kinecue.studio.stage import Stage
from kinecue.studio.training import RESULTS, Training
from kinecue.synthetic import DEMO_MODEL, GESTURES

Fields = dict[str, Any]


class UnfitError(KinecueError):
    """A change of labels that can never be saved, unlike one that meets a locked or damaged file."""


class Actions:
    """`reading` holds the options with which takes are read, and `given` the source from the command line."""

    def __init__(self, project: Project, stage: Stage, reading: ReadOptions, given: sources.Choice | None) -> None:
        self.project, self.stage, self.training = project, stage, Training(project, reading)
        self._reading, self._given, self._playback = reading, given, Playback(reading)

    def describe(self, _: Fields) -> Fields:
        self.stage.use_model()
        model, results = self.project.model(), self.project.file(RESULTS)
        # Results say nothing about a model that came after them.
        current = model and results.exists() and results.stat().st_mtime >= model.stat().st_mtime
        return {
            "folder": str(self.project.folder),
            "takes": [self._listed(name) for name in self._finished_takes()],
            "results": results.stat().st_mtime if current else None,
            "given": self._given and (self._given.title or "--from"),
            "layouts": {name: known.dims for name, known in KNOWN.items()},
            "demo_gestures": GESTURES,
        }

    def outline(self, fields: Fields) -> Fields:
        return self._playback.outline(self._take(fields))

    def part(self, fields: Fields) -> Fields:
        if not (text := fields.get("number", "")).isdecimal() or len(text) > 9:
            raise KinecueError("a part of a take goes by its number.")
        return self._playback.part(self._take(fields), int(text))

    def rename(self, fields: Fields) -> Fields:
        return {"name": self.project.name(self.project.rename(self._take(fields), str(fields.get("to", "")).strip()))}

    def discard(self, fields: Fields) -> None:
        self.project.discard(self._take(fields))

    def suggest(self, fields: Fields) -> Fields:
        recording = self._playback.recording(self._take(fields))
        model = self.project.model()
        try:
            found = Detector(model or DEMO_MODEL).detect(recording)
        except KinecueError as error:
            if model:
                raise
            raise KinecueError("suggestions need a model. Label a take or two, and train one.") from error
        return labels.to_page(found)

    def read_labels(self, fields: Fields) -> Fields:
        return labels.to_page(labels.load(self.project, self._take(fields)))

    def change_labels(self, fields: Fields) -> Fields:
        try:
            add, remove = (labels.from_page(fields.get(key, [])) for key in ("add", "remove"))
            for segment in add:
                labels.gesture_name(segment.label)
        except KinecueError as error:
            raise UnfitError(str(error)) from error
        found = labels.change(self.project, self._take(fields), add, remove, bool(fields.get("background")))
        return labels.to_page(found)

    def choose_source(self, fields: Fields) -> None:
        given = self._given if fields.get("kind") == "given" else None
        self.stage.choose(given or sources.from_page(fields, self.project, self._reading))

    def switch_output(self, fields: Fields) -> None:
        self.stage.end_events()  # A receiver that comes or goes would see half of one.
        self.stage.outputs.switch(fields)

    def set_sensitivity(self, fields: Fields) -> None:
        self.stage.use_model(number(fields, "sensitivity", -1, 1))

    def record(self, fields: Fields) -> None:
        self.stage.record(Plan.from_page(fields))

    def stop_recording(self, _: Fields) -> None:
        self.stage.stop_recording()

    def train(self, fields: Fields) -> None:
        project = self.project
        takes = (name for name in self._finished_takes() if not project.is_for_testing(name))
        self.training.start([name for name in takes if project.labels(project.folder / name).exists()], fields)

    def stop_training(self, _: Fields) -> None:
        self.training.stop()

    def results(self, _: Fields) -> Any:
        try:
            return json.loads(self.project.file(RESULTS).read_bytes())
        except (OSError, ValueError) as error:
            raise KinecueError("there are no results to show. Train a model.") from error

    def _finished_takes(self) -> list[str]:
        recorder = self.stage.recorder
        return [name for name in self.project.takes() if not recorder or self.project.folder / name != recorder.path]

    def _take(self, fields: Fields) -> Path:
        path, recorder = self.project.take(str(fields.get("name"))), self.stage.recorder
        if recorder and path == recorder.path:
            raise KinecueError(f"{path.name}: it is still being recorded.")
        return path

    def _listed(self, name: str) -> Fields:
        path = self.project.folder / name
        take = {
            "name": name,
            "version": str(path.lstat().st_mtime_ns),
            "for_testing": self.project.is_for_testing(name),
        }
        try:
            return take | {"labels": labels.counts(self.project, path)}
        except KinecueError as error:
            return take | {"labels": None, "problem": str(error)}
