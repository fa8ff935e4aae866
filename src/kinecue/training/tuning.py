"""Chooses the decoder's settings on held-out tracks, and on invented movements that should not fire."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from kinecue.core.events import Segment
from kinecue.evaluation.metrics import Pair, delays, tally
from kinecue.models.job import Progress, Track
from kinecue.runtime.decoder import DecoderSettings, Rules, new_decoder
from kinecue.runtime.model_file import ModelInfo
from kinecue.runtime.scorer import Row, Scorer

CHOICES = {
    "threshold": (0.4, 0.5, 0.6, 0.7, 0.8),
    "early_threshold": (0.65, 0.8, 0.9, 0.97),
    "membership": (0.2, 0.3, 0.4, 0.5),
    "min_duration": (0.04, 0.08, 0.15, 0.25),
    "max_gap": (0.05, 0.1, 0.2, 0.4),
}
# A start that comes a whole action after the look-ahead is worth this much event F1. Sooner than that is free.
DELAY_COST = 0.15
# A setting must mend this many events to replace the default. Less is luck on a small validation set.
LEAST_GAIN = 1.5
# All invented movements together count for this many recorded actions, so they decide only in a small project.
TRIALS_WORTH = 15

Rows = list[Row]


def tune(
    info: ModelInfo,
    tracks: Sequence[Track],
    trials: Sequence[Track],
    scorer: Scorer,
    progress: Progress = lambda *_: None,
) -> DecoderSettings:
    """`tracks` were recorded. `trials` were invented, and show what other movements would fire."""
    scores: list[Rows] = []
    for track in (*tracks, *trials):
        frames = np.pad(track.joints, ((0, info.delay), (0, 0), (0, 0)), mode="edge")
        scores.append(list(chain.from_iterable(scorer.score(frames[:, None], scorer.new_state()[None])[0].rows())))
        progress("Tuning the decoder", len(scores), len(tracks) + len(trials))
    recorded, invented = (sum(len(track.spans) for track in group) for group in (tracks, trials))
    worth = min(invented, TRIALS_WORTH)

    def merit_of(settings: DecoderSettings) -> float:
        """In events."""
        pairs = [
            decode(replace(info, decoder=settings), *each) for each in zip((*tracks, *trials), scores, strict=True)
        ]
        return recorded * _merit(info, pairs[: len(tracks)]) + worth * _merit(info, pairs[len(tracks) :])

    best, merit = info.decoder, merit_of(info.decoder)
    for name, values in CHOICES.items():
        options = [replace(best, **{name: value}) for value in values]  # type: ignore[arg-type]
        merits = list(map(merit_of, options))
        if max(merits) > merit + LEAST_GAIN:
            best, merit = options[int(np.argmax(merits))], max(merits)
    return best


def decode(info: ModelInfo, track: Track, rows: Rows) -> Pair:
    """A track's true segments and detections."""
    decoder, rate = new_decoder(Rules(info.decoder, info.rate, info.delay), info.groups), info.rate
    marks = sorted(decoder.feed(rows) + decoder.close(), key=lambda mark: mark.column)
    return (
        sorted(Segment(start / rate, end / rate, str(column)) for start, end, column in track.spans),
        [
            Segment(end.start / rate, end.end / rate, str(end.column), detected_at=start.fired / rate)
            for start, end in zip(marks[::2], marks[1::2], strict=True)
        ],
    )


def _merit(info: ModelInfo, pairs: Sequence[Pair]) -> float:
    totals = [tally(pairs, iou) for iou in (0.3, 0.5, 0.7)]
    delay = max(0, np.median(delays(totals[0])[0] or [0]) - info.lookahead) / np.median(info.decoder.durations)
    return float(np.mean([total.f1 or 0 for total in totals]) - DELAY_COST * delay)
