"""The project's model, running on the studio's source."""

from pathlib import Path
from typing import Any

from kinecue.core.errors import KinecueError
from kinecue.core.events import Event, Message, TickScores
from kinecue.core.recording import Skeleton
from kinecue.live.frames import Frame, Hangup
from kinecue.live.pipeline import Pipeline
from kinecue.live.source import Source
from kinecue.runtime.model_file import ModelInfo, read_info
from kinecue.studio.folder.models import Model
from kinecue.studio.stream.monitor import Monitor
from kinecue.studio.stream.outputs import Outputs
from kinecue.studio.stream.scene import Scene
from kinecue.synthetic import DEMO_MODEL


class Detection:
    """One thread at a time may use it. Without a model of the project's, the demo's runs."""

    def __init__(self, monitor: Monitor, outputs: Outputs) -> None:
        self.model: Model | None = None
        self.sensitivity = 0.0
        self.gap: float | None = None
        """The pause that ends a set, if the user has stated one."""
        self._monitor, self._outputs = monitor, outputs
        self._input: tuple[Source, Scene] | None = None
        self._pipeline: Pipeline | None = None
        self._problem = ""
        self._joints: str | None = None
        """The layout and dimensions that the model is meant for, as the page names them."""
        self._sender = 0

    @property
    def path(self) -> Path:
        return self.model.path if self.model else DEMO_MODEL

    def follow(self, source: Source | None, scene: Scene | None) -> None:
        self._end_events()
        self._input = (source, scene) if source and scene else None
        self._start()

    def use(self, model: Model | None) -> None:
        self._end_events()
        self._monitor.forget_model()
        self.model = model
        self._start()

    def set_sensitivity(self, sensitivity: float) -> None:
        self.sensitivity = sensitivity
        if self._pipeline:
            self._pipeline.set_sensitivity(sensitivity)

    def set_gap(self, seconds: float | None) -> None:
        self.gap = seconds
        if self._pipeline:
            self._pipeline.set_gap(seconds)

    def step(self, item: Frame | Hangup | None) -> None:
        if item is not None:
            self._sender = item.sender
        if self._pipeline:
            self._pipeline.step(item)

    def status(self) -> dict[str, Any]:
        model, pipeline = self.model, self._pipeline
        return {
            "id": model and model.id,
            "name": model and model.path.name,
            "classes": pipeline.info.classes if pipeline else (),
            "lookahead": pipeline.info.lookahead if pipeline else 0,
            "pairs": bool(pipeline and pipeline.info.pairs),
            "joints": self._joints,
            "problem": self._problem,
        }

    def _end_events(self) -> None:
        if self._pipeline:
            self._pipeline.flush()

    def _start(self) -> None:
        pipeline, problem = None, ""
        try:
            if self._input:
                source, info = self._input[0], read_info(self.path)
                self._joints = f"{info.frame_layout.name} {info.dims}"
                _check_fit(self.path, info, source.skeleton)
                pipeline = Pipeline(
                    self.path,
                    source,
                    self._emit,
                    sensitivity=self.sensitivity,
                    set_gap=self.gap,
                    scores=True,
                    progress=info.has_progress,
                )
        except KinecueError as error:
            problem = str(error)
        self._pipeline, self._problem = pipeline, problem

    def _emit(self, message: Message) -> None:
        """Starts and scores come from the frame that is being stepped, and so from its sender."""
        assert self._input
        scene = self._input[1]
        if isinstance(message, Event):
            sent = self._outputs.send(message)
            body = scene.name(self._sender, sent.body) if sent.type == "start" else ""
            self._monitor.hear(sent, body, scene.offset(self._sender))
        elif isinstance(message, TickScores):
            self._monitor.score(scene.name(self._sender, message.body), message.scores)
        else:
            self._monitor.advance(self._outputs.id_of(message.id), message.value)


def _check_fit(model: Path, info: ModelInfo, skeleton: Skeleton) -> None:
    """The detector's own message speaks of options that the page does not have."""
    if info.dims != skeleton.dims or not set(info.layout.joints) <= set(skeleton.layout.joints):
        raise KinecueError(
            f"{model.name} needs the {info.dims}D joints of {info.frame_layout.name}, and this source has the "
            f"{skeleton.dims}D joints of {skeleton.layout.name}."
        )
