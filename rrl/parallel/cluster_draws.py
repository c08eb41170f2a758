"""Samples of the random generators that episodes use, by which two machines can be compared."""

import random
from pathlib import Path
from typing import TYPE_CHECKING

from rrl.prolog import engine

if TYPE_CHECKING:
    from rrl.problem.problem import Problem

_SEED = 2**45 + 1


def sample_draws(problem: Problem) -> dict[str, str]:
    """By the name of what drew them. SWI-Prolog has another generator if it was built without GMP."""
    engine.use_module(Path(__file__).with_suffix(".pl"))
    draws = {"SWI-Prolog (is only one of them built with GMP?)": engine.call("rrl_cluster_draws", "draws", _SEED)}
    if problem.environment:
        import numpy as np

        python, numpy = random.Random(_SEED), np.random.default_rng(_SEED)
        draws["Python"] = [python.random(), python.randrange(1000), python.sample(range(20), 20)]
        draws["NumPy"] = [numpy.random(), numpy.normal(), int(numpy.integers(1000)), numpy.permutation(20).tolist()]
    return {name: repr(sample) for name, sample in draws.items()}
