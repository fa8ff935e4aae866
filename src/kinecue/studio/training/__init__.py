"""Training a model from the page, and saying how it did."""
