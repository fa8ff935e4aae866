"""What joints are: layouts, the anatomy behind their names, and axes."""
