"""Worlds that a knowledge base defines, for one agent or for teams."""
