"""What a training run has to say for itself."""

from dataclasses import dataclass
from pathlib import Path

from kinecue.evaluation.result import Evaluation
from kinecue.runtime.model_file import ModelInfo

ENOUGH_EXAMPLES = 10
GOOD_F1 = 0.8


@dataclass(frozen=True)
class Summary:
    path: Path
    info: ModelInfo
    examples: dict[str, int]
    """Labelled segments by class."""
    held_out: Evaluation | None
    """Measured before the held-out takes joined the training, but after the decoder was tuned on them."""

    def needs_examples(self) -> dict[str, str]:
        """The classes that more examples would help most, each with the reason."""
        per_class = self.held_out.to_dict()["per_class"] if self.held_out else {}
        reasons = {}
        for label, count in sorted(self.examples.items()):
            row = per_class.get(label, {})
            f1 = row.get("event_f1", {}).get("0.5")
            if f1 is not None and f1 < GOOD_F1:
                reasons[label] = f"{row['found']} of {row['segments']} found, {row['false']} false"
            elif count < ENOUGH_EXAMPLES:
                reasons[label] = f"only {count} labelled"
        return reasons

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
        if needs := self.needs_examples():
            lines.append(
                "More examples would help: " + "; ".join(f"{name} ({why})" for name, why in needs.items()) + "."
            )
        return "\n".join(lines)
