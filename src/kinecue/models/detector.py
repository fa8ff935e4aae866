"""The public detector."""

from kinecue.core.errors import KinecueError
from kinecue.core.files import StrPath
from kinecue.core.skeletons.layout import Layout
from kinecue.models.kinds import open_scorer
from kinecue.runtime.body import ScoreSink
from kinecue.runtime.decoder import Sensitivity
from kinecue.runtime.engine import Engine
from kinecue.runtime.model_file import read_info


class Detector(Engine):
    """Detects a model's actions in recordings, or live one frame at a time. Both give the same events.

    `layout` and `up` describe pushed frames where they differ from the model's training data; a recording brings its
    own. `sensitivity` runs from -1 (fewest false events) to 1 (fewest misses), overall or by class name, with `*` for
    the rest. `on_scores` receives the probabilities of pushed frames. `threads` bounds the cores that scoring
    uses. One thread at a time may use a detector.
    """

    def __init__(
        self,
        model: StrPath,
        *,
        layout: Layout | str | None = None,
        up: str | None = None,
        sensitivity: Sensitivity = 0.0,
        on_scores: ScoreSink | None = None,
        threads: int | None = None,
    ) -> None:
        info = read_info(model)
        if not info.has_background:
            raise KinecueError(
                f"{model}: it was trained with --protocol paper and has no background class, so it would report an "
                "action at every moment. It serves `kinecue evaluate` only. To detect, train without --protocol paper."
            )
        scorer = open_scorer(model, info, threads)
        super().__init__(info, scorer, layout=layout, up=up, sensitivity=sensitivity, on_scores=on_scores)
