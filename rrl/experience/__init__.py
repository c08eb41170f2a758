"""Playing with a fixed policy, and what follows from the episodes: figures, Q values, credit and races."""
