"""What a training run has to say for itself."""

from dataclasses import dataclass, field
from pathlib import Path

from kinecue.evaluation.metrics import f1, tally
from kinecue.evaluation.result import Evaluation
from kinecue.io.text.files import listed
from kinecue.runtime.model_file import ModelInfo

# Three examples are enough for the person who gave them. Other people need examples from several.
ENOUGH_EXAMPLES = 3
GOOD_F1 = 0.8


@dataclass(frozen=True)
class Summary:
    path: Path
    info: ModelInfo
    examples: dict[str, int]
    """Labelled segments by class."""
    held_out: Evaluation | None
    """Measured before the held-out takes joined the training, but after the decoder was tuned on them."""
    resemblances: tuple[tuple[str, str], ...] = ()
    """Pairs of classes whose examples are alike."""
    takes: dict[str, int] = field(default_factory=dict)
    """How many takes show each class."""

    def needs_examples(self) -> dict[str, str]:
        """The classes that more examples would help most, each with the reason."""
        outcomes = self.held_out.outcomes if self.held_out and self.held_out.has_events else ()
        hits, missed, false = tally([(each.truths, each.detections or ()) for each in outcomes], 0).counts_by_class()
        reasons = {}
        for label, count in sorted(self.examples.items()):
            score = f1(hits[label], missed[label], false[label])
            if count < ENOUGH_EXAMPLES:
                reasons[label] = f"only {count} labelled"
            elif score is not None and score < GOOD_F1:
                reasons[label] = f"{hits[label]} of {hits[label] + missed[label]} found, {false[label]} false"
        return reasons

    def advice(self) -> list[str]:
        """What to know and to record next, in plain sentences, the most pressing first."""
        sentences = [
            f"{a} and {b} resemble each other. If they get confused, make them differ more, or record more of both."
            for a, b in self.resemblances
        ]
        if needs := self.needs_examples():
            sentences.append(f"Record more of {'; '.join(f'{name} ({why})' for name, why in needs.items())}.")
        if 1 in self.examples.values():
            sentences.append(
                "A gesture with one example is found when it is repeated closely. Three show how it varies."
            )
        if once := sorted(label for label, count in self.takes.items() if count == 1):
            sentences.append(f"Only one take shows {listed(once)}. To serve other people, record two or three of them.")
        sentences.append("If another movement sets off a gesture, record it a few times, in a take with empty labels.")
        return sentences

    def __str__(self) -> str:
        info = self.info
        classes = f"{len(info.classes)} class{'es' * (len(info.classes) > 1)}"
        lines = [
            f"Wrote {self.path}: {classes}, {len(info.layout.joints)} joints, "
            f"{info.rate:.3g} frames/s, look-ahead {info.lookahead:.2g} s."
        ]
        if self.held_out is None:
            lines.append("Nothing was held out, so nothing was measured. Try `kinecue evaluate` on other takes.")
        else:
            figures = self.held_out.to_dict()
            parts = [f"action accuracy {figures['action_accuracy'] or 0:.1%}"]
            if self.held_out.has_events:
                parts.append(f"event F1@0.5 {figures['event_f1']['0.5'] or 0:.2f} over {figures['segments']} actions")
                parts.append(f"{figures['false_events_per_minute']:.2f} false events a minute")
                if figures["delay"]["median"] is not None:
                    parts.append(f"median delay {figures['delay']['median']:.2f} s")
            takes = f"{figures['recordings']} take{'s' * (figures['recordings'] > 1)}"
            lines.append(f"On {figures['seconds']:.0f} s held out, from {takes}: {', '.join(parts)}.")
        return "\n".join([*lines, *self.advice()])
