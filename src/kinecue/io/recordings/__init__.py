"""What all formats of recordings share: from a file's poses to a `Recording`, and back to CSV."""
