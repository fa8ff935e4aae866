"""The kinds of model, each with a scorer and a `fit`, and the detector that opens any of them."""
