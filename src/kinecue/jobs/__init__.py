"""Working through many recordings: in worker processes or on Dask, and resuming."""
