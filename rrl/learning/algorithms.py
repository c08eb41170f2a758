"""The training algorithms by name. Each is imported only when it is chosen."""

ALGORITHMS = {"gradient": "rrl.learning.gradient.learner:Gradient"}
