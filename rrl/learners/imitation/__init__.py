"""Learning by imitation: a teacher shows which actions are best, and a small policy learns to take them."""
