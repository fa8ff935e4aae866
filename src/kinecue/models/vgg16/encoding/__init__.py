"""The paper's picture of a window of joints."""
