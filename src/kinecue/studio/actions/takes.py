"""Opening, labelling, renaming and deleting takes."""

import math
from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import Segment
from kinecue.models.detector import Detector
from kinecue.studio.fields import Fields, UnfitError, plain_values
from kinecue.studio.folder import answers, labels, models, preferences, rejections, renaming
from kinecue.studio.folder.playback import Playback
from kinecue.studio.folder.project import Project
from kinecue.studio.stream.stage import Stage
from kinecue.studio.wording import for_page
from kinecue.synthetic import DEMO_MODEL


class Takes:
    """A request names its take with `name`, and with `id` if it must be the very one that the page has shown."""

    def __init__(self, project: Project, stage: Stage) -> None:
        self.playback = Playback(project)
        self.renamed: Fields | None = None
        """The latest change of a gesture's name, which every open page follows."""
        self._project, self._stage = project, stage

    def listed(self) -> list[Fields]:
        """All but the one that is being recorded."""
        project, listed = self._project, []
        for name in project.takes():
            take = project.folder / name
            if not self._is_being_recorded(take) and take.exists():
                shown = {"for_testing": project.is_for_testing(name), "reading": answers.shown(project, take)}
                listed.append(project.reference(take) | shown | self._counts(take))
        return listed

    def outline(self, fields: Fields) -> Fields:
        return self.playback.outline(self._take(fields))

    def part(self, fields: Fields) -> Fields:
        if not (text := fields.get("number", "")).isdecimal() or len(text) > 9:
            raise KinecueError("a part of a take goes by its number.")
        return self.playback.part(self._take(fields), int(text))

    def picture(self, fields: Fields) -> bytes:
        film = self.playback.opened(self._take(fields)).film
        try:
            if film and 0 <= (time := float(fields["time"])) < math.inf:
                return film.jpeg(time)
        except KeyError, ValueError:
            pass
        raise KinecueError("this take has no picture at that time.")

    def answer(self, fields: Fields) -> None:
        answers.state(
            self._project, self._take(fields), plain_values(fields.get("answers")), bool(fields.get("everywhere"))
        )

    def rename(self, fields: Fields) -> Fields:
        self.playback.close(take := self._take(fields))
        return self._project.reference(renaming.rename_take(self._project, take, str(fields.get("to", "")).strip()))

    def discard(self, fields: Fields) -> None:
        self.playback.close(take := self._take(fields))
        renaming.discard_take(self._project, take)

    def rename_gesture(self, fields: Fields) -> Fields:
        if self._stage.recorder:
            raise KinecueError("a take is being recorded. Rename the gesture once it is saved.")
        old = str(fields.get("from"))
        new = renaming.rename_gesture(self._project, old, str(fields.get("to", "")))
        self.renamed = {"from": old, "to": new}
        if prompted := preferences.table(self._project, "record").get("gestures"):
            names = (name.strip() for name in str(prompted).replace(";", ",").split(","))
            spelled = dict.fromkeys(new if name.casefold() == old.casefold() else name for name in names)
            preferences.update(self._project, "record", {"gestures": ", ".join(spelled)})
        return {"name": new}

    def suggest(self, fields: Fields) -> Fields:
        recording, model = self.playback.opened(self._take(fields)).recording, models.current(self._project)
        try:
            return {"labels": labels.to_page(Detector(model.path if model else DEMO_MODEL).detect(recording))}
        except KinecueError as error:
            if model:
                raise
            raise KinecueError("suggestions need a model. Label a take or two, and train one.") from error

    def read_labels(self, fields: Fields) -> Fields:
        take = self._take(fields)
        found = labels.load(self._project, take)
        rejected = [each | {"rejected": True} for each in labels.to_page(rejections.load(self._project, take))]
        return {"labels": None if found is None else labels.to_page(found), "rejected": rejected}

    def change_labels(self, fields: Fields) -> Fields:
        """`add` and `remove` hold labels, and suggestions that are `rejected`."""
        try:
            (add, reject), (remove, allow) = (_sorted_out(fields.get(key, [])) for key in ("add", "remove"))
            for segment in (*add, *reject):
                labels.gesture_name(segment.label)
        except KinecueError as error:
            raise UnfitError(str(error)) from error
        with self._project.changing:
            take = self._take(fields)
            if add or remove or not (reject or allow):
                labels.change(self._project, take, add, remove, bool(fields.get("background")))
            rejections.change(self._project, take, reject, allow)
            return self.read_labels(fields)

    def _is_being_recorded(self, take: Path) -> bool:
        recorder = self._stage.recorder
        return recorder is not None and take == recorder.path

    def _take(self, fields: Fields) -> Path:
        take = self._project.take(str(fields.get("name")), fields.get("id"))
        if self._is_being_recorded(take):
            raise KinecueError(f"{take.name}: it is still being recorded.")
        return take

    def _counts(self, take: Path) -> Fields:
        try:
            return {"labels": labels.counts(self._project, take)}
        except KinecueError as error:
            return {"labels": None, "problem": for_page(error, self._project.folder)}


def _sorted_out(marks: Any) -> tuple[list[Segment], list[Segment]]:
    """The labels, and the rejected suggestions."""
    if not isinstance(marks, list):
        raise KinecueError("labels come as a list.")
    both: tuple[list[Segment], list[Segment]] = [], []
    for mark in marks:
        segment = labels.from_page(mark)
        both[bool(mark.get("rejected"))].append(segment)
    return both
