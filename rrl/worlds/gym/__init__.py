"""Worlds that a Gymnasium environment defines."""
