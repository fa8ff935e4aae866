"""The files of labelling tools that are no plain table."""
