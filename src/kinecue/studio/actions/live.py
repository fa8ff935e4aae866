"""The source, the outputs, the sensitivity and the set gap, which outlast a restart; recording; and corrections."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count

from kinecue.core.errors import KinecueError
from kinecue.studio import drawing
from kinecue.studio.fields import Fields, number
from kinecue.studio.folder import labels, preferences
from kinecue.studio.folder.project import Project
from kinecue.studio.stream import outputs, sources
from kinecue.studio.stream.corrections import Clip
from kinecue.studio.stream.stage import Stage
from kinecue.studio.wording import for_page

_KEPT_CLIPS = 4


class Live:
    def __init__(
        self, project: Project, stage: Stage, given: sources.Choice | None, gestures: Callable[[], list[str]]
    ) -> None:
        """`given` is the source from the command line, and `gestures` gives the project's."""
        self.given = given
        self._project, self._stage, self._gestures = project, stage, gestures
        self._clips: dict[int, Clip] = {}
        self._numbers = count(1)

    def resume(self) -> None:
        """Go on as the last run left off. What cannot be opened today is shown, and stops nothing else."""
        project, stage = self._project, self._stage
        with suppress(KinecueError):
            stage.set_sensitivity(number(preferences.load(project), "sensitivity", -1, 1))
        with suppress(KinecueError):
            stage.set_gap(_gap(preferences.table(project, "sets")))
        for kind, port in preferences.table(project, "outputs").items():
            try:
                self._switch({"kind": kind, "on": True, "port": port})
            except KinecueError as error:
                stage.outputs.problem = for_page(error, project.folder)
        if self.given:
            return stage.choose(self.given)
        kept = preferences.table(project, "source") or {"kind": "demo"}
        try:
            stage.choose(sources.from_page(kept, project))
        except KinecueError as error:
            stage.go_without(replace(sources.DEMO, kind=str(kept.get("kind")), title="No source"), str(error))
        return None

    def choose_source(self, fields: Fields) -> None:
        if self.given and fields.get("kind") == "given":
            return self._stage.choose(self.given)
        try:
            self._stage.choose(choice := sources.from_page(fields, self._project))
        except KinecueError as error:
            raise KinecueError(for_page(error, self._project.folder, of_source=True)) from error
        return preferences.save(self._project, "source", {"kind": choice.kind} | choice.fields)

    def switch_output(self, fields: Fields) -> None:
        port = self._switch(fields)
        self._stage.outputs.problem = ""
        preferences.update(self._project, "outputs", {fields["kind"]: port})

    def set_sensitivity(self, fields: Fields) -> None:
        self._stage.set_sensitivity(sensitivity := number(fields, "sensitivity", -1, 1))
        preferences.save(self._project, "sensitivity", sensitivity)

    def set_gap(self, fields: Fields) -> None:
        self._stage.set_gap(gap := _gap(fields))
        preferences.save(self._project, "sets", {"gap": gap})

    def record(self, fields: Fields) -> None:
        self._stage.record(fields, self._gestures())

    def stop_recording(self, _: Fields) -> None:
        self._stage.stop_recording()

    def dismiss_recorded(self, _: Fields) -> None:
        self._stage.recorded = None

    def hold_clip(self, fields: Fields) -> Fields:
        """The stream goes on while the user looks at the clip."""
        self._clips[key := next(self._numbers)] = clip = self._stage.clip(fields.get("event"))
        self._clips.pop(key - _KEPT_CLIPS, None)
        outline = drawing.outline(clip.recording)
        parts = [drawing.part(clip.recording, part) for part in range(len(outline["parts"]))]
        shown, span, *spans = labels.to_page(
            [clip.shown, clip.span, *(replace(span, label=name) for name, span in clip.spans.items())]
        )
        return {"id": key, "outline": outline, "parts": parts, "shown": shown, "span": span, "spans": spans}

    def save_clip(self, fields: Fields) -> Fields:
        if not (clip := self._clips.get(int(number(fields, "id", 0, 1e9)))):
            raise KinecueError("those seconds are no longer held. Close this, and try again.")
        label = labels.from_page(fields) if fields.get("label") else None
        return self._project.reference(clip.save(self._project, label))

    def _switch(self, fields: Fields) -> int | None:
        if (kind := fields.get("kind")) not in outputs.KINDS:
            raise KinecueError("an output is osc or ws.")
        port = int(number(fields, "port", int(kind == "osc"), 65535)) if fields.get("on") else None
        self._stage.outputs.switch(str(kind), port)
        return port


def _gap(fields: Fields) -> float | None:
    return None if fields.get("gap") is None else number(fields, "gap", 0, 3600)
