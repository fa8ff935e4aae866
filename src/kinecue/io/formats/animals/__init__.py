"""Animal tracking: DeepLabCut, SLEAP and SimBA. The poses in SLEAP's and SimBA's CSV are a plain table."""
