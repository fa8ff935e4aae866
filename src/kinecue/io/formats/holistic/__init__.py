"""The files of projects that are built on MediaPipe Holistic."""
