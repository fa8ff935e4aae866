"""From scores to events."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DecoderSettings:
    """Chosen on validation recordings at the end of training."""

    threshold: float = 0.5
