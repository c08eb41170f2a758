"""A config's parts loaded and tied together, with the checks that need them all."""
