"""Learning one tree from a fixed set of examples, and judging it."""
