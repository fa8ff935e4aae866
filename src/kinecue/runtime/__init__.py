"""Frames in, events out, given a scorer. It reads no recording and knows no kind of model."""
