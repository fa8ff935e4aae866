"""Scores a model's detections against labels."""
