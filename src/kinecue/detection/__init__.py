"""From frames to events: the model file, resampling, scoring and decoding. Never imports torch."""
