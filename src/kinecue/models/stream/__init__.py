"""The default model: a small causal network."""
