"""From labelled takes to a model file. The only package that imports torch."""
