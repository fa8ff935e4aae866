"""Animal tracking: DeepLabCut, SLEAP and SimBA. Their plain CSV files need no more than the table reader."""
