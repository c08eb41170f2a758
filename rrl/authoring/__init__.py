"""Help for people who write problems: a start, a check, and explanations."""
