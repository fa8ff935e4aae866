"""Frames from sensors, sockets and files in; events out to other programs."""
