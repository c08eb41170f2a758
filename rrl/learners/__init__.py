"""The algorithms of `rrl train`."""
