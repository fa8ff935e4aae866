"""Text files as lines, cells, numbers and JSON, for recordings and labels alike."""
