"""The default model: a small causal network that takes one frame at a time."""
