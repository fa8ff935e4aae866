"""The public detector."""

import numpy as np

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.layout import Layout
from kinecue.models.kinds import open_scorer
from kinecue.runtime.body import ProgressSink, ScoreSink
from kinecue.runtime.decoder import Sensitivity
from kinecue.runtime.engine import Engine
from kinecue.runtime.model_file import ModelInfo, damaged, read_info
from kinecue.runtime.scorer import Scorer


class Detector(Engine):
    """Detects a model's actions in recordings, or live one frame at a time. Both give the same events.

    `layout` names the joints of pushed frames where they differ from the model's training data, and `up` states their
    up axis, which is otherwise worked out from the bodies. `sensitivity` runs from -1 (fewest false events) to 1
    (fewest misses), overall or by class name, with `*` for the rest. `set_gap` is the pause in seconds that ends a set
    of repetitions. For pushed frames, `on_scores` receives the probabilities, and `on_progress` each open event's
    progress. `threads` bounds the cores that scoring uses. One thread at a time may use a detector.
    """

    def __init__(
        self,
        model: StrPath,
        *,
        layout: Layout | str | None = None,
        up: str | None = None,
        sensitivity: Sensitivity = 0.0,
        set_gap: float | None = None,
        on_scores: ScoreSink | None = None,
        on_progress: ProgressSink | None = None,
        threads: int | None = None,
    ) -> None:
        info = read_info(model)
        if not info.has_background:
            raise KinecueError(
                f"{model}: it was trained with --protocol paper and has no background class, so it would report an "
                "action at every moment. It serves `kinecue evaluate` only. To detect, train without --protocol paper."
            )
        scorer = _tried(model, info, threads)
        super().__init__(
            info,
            scorer,
            layout=layout,
            up=up,
            sensitivity=sensitivity,
            set_gap=set_gap,
            on_scores=on_scores,
            on_progress=on_progress,
        )


def _tried(model: StrPath, info: ModelInfo, threads: int | None) -> Scorer:
    """A scorer that gives probabilities. With weights that are not numbers, it would silently detect nothing."""
    shape = (2, 1, len(info.scored_layout.joints), info.dims)
    poses = np.sin(np.arange(np.prod(shape), dtype=np.float32)).reshape(shape)
    try:
        scorer = open_scorer(model, info, threads)
        scores, state = scorer.score(poses, scorer.new_state()[None])
    except KinecueError:
        raise
    except Exception as error:  # ONNX Runtime's exceptions share no other base.
        raise damaged(model, "its graph does not fit its metadata") from error
    if scores.late.shape[2] != 1 + len(info.classes) or not all(np.isfinite(a).all() for a in (scores.late, state)):
        raise damaged(model, "it does not give a probability for each class")
    return scorer
