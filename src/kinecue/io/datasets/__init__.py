"""Public benchmarks: each one's files, and its split into training and test takes.

A module's `takes(root, split, options)` gives None unless `root` is that benchmark's folder.
"""

BENCHMARKS = ("oad", "precog", "utkinect", "pku_mmd")
