"""Relational reinforcement learning."""
