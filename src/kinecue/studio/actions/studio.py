"""All the actions of one project, and what every page is told of it."""

from kinecue.core.errors import KinecueError
from kinecue.core.skeletons.layouts import KNOWN
from kinecue.studio.actions.live import Live
from kinecue.studio.actions.models import Models
from kinecue.studio.actions.takes import Takes
from kinecue.studio.fields import Fields, UnfitError
from kinecue.studio.folder import preferences
from kinecue.studio.folder.project import Project
from kinecue.studio.stream.sources import Choice
from kinecue.studio.stream.stage import Stage
from kinecue.studio.wording import for_page
from kinecue.synthetic import GESTURES

_FORMS = ("record", "train")


class Studio:
    def __init__(self, project: Project, stage: Stage, given: Choice | None) -> None:
        self.project, self.stage = project, stage
        self.takes = Takes(project, stage)
        self.live = Live(project, stage, given, self._gestures)
        self.models = Models(project, stage, self.takes)
        self._read: Fields = {"takes": [], "settings": {}, "models": [], "results": None}

    def describe(self, _: Fields) -> Fields:
        """While the folder cannot be read, as with a slip in `kinecue.toml`, it is shown as it last was."""
        problem, given = "", self.live.given
        try:
            settings = {name: preferences.table(self.project, name) for name in ("source", *_FORMS)}
            self._read = {"takes": self.takes.listed(), "settings": settings} | self.models.described()
        except (KinecueError, OSError) as error:
            problem = for_page(error, self.project.folder)
        return self._read | {
            "folder": str(self.project.folder),
            "problem": problem,
            "given": given and (given.title or "Given with --from"),
            "layouts": {name: known.dims for name, known in KNOWN.items()},
            "demo_gestures": GESTURES,
        }

    def remember(self, fields: Fields) -> None:
        if (form := fields.get("form")) not in _FORMS:
            raise UnfitError("only the forms of Record and Train are remembered.")
        preferences.update(self.project, str(form), fields.get("values", {}))

    def status(self) -> Fields:
        """What changes by itself, and so is sent through the feed."""
        return self.stage.status() | {"training": self.models.training.status, "renamed": self.takes.renamed}

    def close(self) -> None:
        self.models.training.stop()
        self.takes.playback.close()

    def _gestures(self) -> list[str]:
        return [gesture for take in self.takes.listed() for gesture in take["labels"] or ()]
