"""Seeds the global generators of `random` and `numpy.random` for an environment, and restores the caller's."""

import random
from typing import Any

import numpy as np


class GlobalRandom:
    """Inside `with`, the global generators follow the seed. A later block goes on where the last one stopped."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._other: tuple[Any, Any] | None = None  # the states that are not in use

    def __enter__(self) -> None:
        if not self._swap():
            seed_globals(self._seed)

    def __exit__(self, *exception: object) -> None:
        self._swap()

    def _swap(self) -> bool:
        wanted, self._other = self._other, (random.getstate(), np.random.get_state(legacy=False))
        if wanted:
            random.setstate(wanted[0])
            np.random.set_state(wanted[1])
        return bool(wanted)


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)
