"""Training the `stream` model, in PyTorch."""
