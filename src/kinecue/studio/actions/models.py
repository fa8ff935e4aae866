"""Training, its results, and going back to an earlier model."""

from contextlib import suppress

from kinecue.core.errors import KinecueError
from kinecue.io.text.files import read_bytes
from kinecue.studio.actions.takes import Takes
from kinecue.studio.fields import Fields
from kinecue.studio.folder import labels, models
from kinecue.studio.folder.project import Project, stamp
from kinecue.studio.stream.stage import Stage
from kinecue.studio.training import results
from kinecue.studio.training.job import Training
from kinecue.synthetic import DEMO_MODEL


class Models:
    def __init__(self, project: Project, stage: Stage, takes: Takes) -> None:
        self.training = Training(project)
        self._project, self._stage, self._takes = project, stage, takes
        self._trained_on: object = None

    def described(self) -> Fields:
        if self.training.status.get("problem") and self._inputs() != self._trained_on:
            self.training.forget_problem()
        current = models.current(self._project)
        file = models.results_file(self._project, current)
        listed = [
            {
                "id": each.id,
                "name": each.path.name,
                "trained": each.trained,
                "current": bool(current and each.id == current.id),
            }
            for each in models.history(self._project)
        ]
        return {"models": listed, "results": file and f"{file} {stamp(file)}"}

    def train(self, fields: Fields) -> None:
        self._trained_on = self._inputs()
        self.training.start([take["name"] for take in self._labelled() if not take["for_testing"]], fields)

    def stop_training(self, _: Fields) -> None:
        self.training.stop()

    def results(self, _: Fields) -> Fields | None:
        file = models.results_file(self._project, models.current(self._project))
        return results.shown(self._project, file) if file else None

    def report(self) -> bytes:
        if not (file := models.results_file(self._project, models.current(self._project))):
            raise KinecueError("the model in use has no report. Train to get one.")
        return read_bytes(self._project.file(self._project.name(file.with_name(models.REPORT))))

    def for_web(self) -> bytes:
        """The model in use as `kinecue export` writes it, in a ZIP file."""
        from kinecue.web.export import archive

        current = models.current(self._project)
        return archive(current.path if current else DEMO_MODEL)

    def restore(self, fields: Fields) -> None:
        models.restore(self._project, models.find(self._project, fields.get("id")))
        self._stage.use_newest_model()

    def compare(self, fields: Fields) -> Fields:
        """Two trainings may hold out different takes, so both models are run again, on all that are labelled."""
        from kinecue.evaluation.evaluate import evaluate

        project, other = self._project, models.find(self._project, fields.get("id"))
        takes, current = [project.file(take["name"]) for take in self._labelled()], models.current(project)
        if not (takes and current):
            raise KinecueError("comparing needs a model in use, and labelled takes.")
        sensitivity = self._stage.status()["sensitivity"]
        then, now = (
            evaluate(each.path, takes, sensitivity=sensitivity, **project.given).to_dict() for each in (other, current)
        )
        return {"takes": now["recordings"], "other": results.tallies(then), "current": results.tallies(now)}

    def _labelled(self) -> list[Fields]:
        return [take for take in self._takes.listed() if take["labels"] is not None]

    def _inputs(self) -> object:
        """Changes with whatever could mend a training's problem."""
        versions = []
        for name in self._project.takes():
            with suppress(KinecueError, OSError):
                if source := self._project.source(self._project.file(name)):
                    versions.append((source, labels.version(source)))
        return versions
