"""Generating examples, inducing policies, evaluating them, and the learners that do all three in a loop."""
