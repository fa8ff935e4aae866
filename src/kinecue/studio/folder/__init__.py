"""What the studio keeps on disk: takes, their labels, models and settings."""
