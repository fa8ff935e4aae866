"""Recordings in the formats that trackers and motion-capture tools write."""
