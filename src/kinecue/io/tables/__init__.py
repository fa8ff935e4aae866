"""Tables of poses, wide or long: `shape` finds the rows, `plan` their meaning, `blocks` the numbers."""
