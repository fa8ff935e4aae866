"""What the training of all models shares: preparing and splitting takes, tuning, and cross-validation."""
