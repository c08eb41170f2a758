"""Seeds an environment's own generators, and the global ones, whose states it then gives back to the caller."""

import random
from collections.abc import Callable, Sequence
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


def seed_generators(holders: Sequence[object], is_users: Callable[[str], bool], seed: int) -> None:
    """Seed each generator among the holders' attributes, and within those that are of the user's own modules."""
    waiting, seen, sequence = list(holders), set(map(id, holders)), np.random.SeedSequence([seed, 1])
    while waiting:
        holder = waiting.pop()
        for value in (holder if isinstance(holder, dict) else getattr(holder, "__dict__", {})).values():
            if id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, np.random.Generator):
                value.bit_generator.state = type(value.bit_generator)(*sequence.spawn(1)).state
            elif isinstance(value, random.Random | np.random.RandomState):
                value.seed(int(sequence.spawn(1)[0].generate_state(1)[0]))
            elif is_users((value if isinstance(value, type) else type(value)).__module__):
                waiting.append(value)
