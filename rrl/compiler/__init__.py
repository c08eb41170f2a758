"""Compiles tests to programs for the native join machine, and leaves to Prolog what it is not sure of."""
