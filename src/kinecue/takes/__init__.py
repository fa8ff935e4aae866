"""A folder as a project: its recordings, their labels and subjects, and the benchmarks' splits."""
