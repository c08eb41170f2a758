"""Plays batches of episodes in worker processes or on a Dask cluster."""
