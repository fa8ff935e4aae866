"""Trackers: a picture in, bodies out."""
