"""Training the `vgg16` model, in PyTorch."""
