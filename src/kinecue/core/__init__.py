"""Values that every other package shares. NumPy only."""
