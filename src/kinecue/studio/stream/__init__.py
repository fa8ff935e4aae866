"""What is live: the source, detection, the outputs, recording, and corrections."""
