"""The actions of a finite Gymnasium space, and which of them a mask allows."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from rrl.worlds.gym.facts import brief, subspaces

MOST_ACTIONS = 4096
_EITHER = 2  # in Gymnasium's mask for MultiBinary, where 0 and 1 each force that value

type Space = spaces.Space[Any]
type Flags = Sequence[object]


class FiniteActions:
    """An action is one value for each component of the space. A ValueError says why a space has no such list."""

    def __init__(self, space: Space) -> None:
        self._space, self._components = space, _components(space)
        if math.prod(map(len, self._components)) > MOST_ACTIONS:
            raise ValueError(f"rrl chooses among at most {MOST_ACTIONS:,}")
        self.values = list(itertools.product(*self._components))

    def command(self, values: Sequence[int]) -> Any:
        """The action as the environment takes it."""
        return _command(self._space, iter(values))

    def allowed(self, mask: Any) -> Flags:
        """A flag for each action. A ValueError or TypeError means that the mask does not fit the space."""
        if isinstance(self._space, spaces.Discrete):
            return _flags(mask, len(self.values))
        try:
            each = _component_flags(self._space, mask)
        except ValueError, TypeError:
            return _flags(mask, len(self.values))
        if any(map(any, each)):
            # As in Gymnasium's `sample`, a component with nothing allowed takes its first value.
            each = [flags if any(flags) else [1, *flags[1:]] for flags in each]
        return list(map(all, itertools.product(*each)))


def _components(space: Space) -> list[range]:
    if (parts := subspaces(space)) is not None:
        return [values for _, part in parts for values in _components(part)]
    if isinstance(space, spaces.MultiBinary):
        return [range(2)] * math.prod(space.shape)
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        sizes = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec).tolist()
        return [range(start, start + size) for start, size in zip(np.ravel(space.start).tolist(), sizes, strict=True)]
    raise ValueError("rrl needs Discrete, MultiDiscrete or MultiBinary ones, or a Tuple or Dict of those")


def _command(space: Space, values: Iterator[int]) -> Any:
    if isinstance(space, spaces.Discrete):
        return next(values)
    if (parts := subspaces(space)) is not None:
        commands = {key: _command(part, values) for key, part in parts}
        return commands if isinstance(space, Mapping) else tuple(commands.values())
    assert space.shape is not None
    return np.fromiter(values, space.dtype, math.prod(space.shape)).reshape(space.shape)


def _component_flags(space: Space, mask: Any) -> list[Flags]:
    sizes = [len(values) for values in _components(space)]
    if mask is None:
        return [[1] * size for size in sizes]
    if isinstance(space, spaces.MultiBinary) and np.shape(mask) == space.shape:
        return [_bit_flags(value) for value in np.ravel(mask).tolist()]
    if not isinstance(mask, Mapping) and len(mask) == sum(sizes) and all(map(np.isscalar, mask)):
        flags = iter(_flags(mask, sum(sizes)))  # end to end, as sb3-contrib has them
        return [list(itertools.islice(flags, size)) for size in sizes]
    if isinstance(space, spaces.Discrete):
        return [_flags(mask, sizes[0])]
    parts: list[tuple[Any, Space]] = list(subspaces(space) or ())
    if isinstance(space, spaces.MultiDiscrete):
        parts = [(index, space[(index,)]) for index in range(len(space.nvec))]
    elif isinstance(space, spaces.MultiBinary):
        parts = [(index, spaces.Discrete(2)) for index in range(len(sizes))]
    if set(mask if isinstance(mask, Mapping) else range(len(mask))) != {key for key, _ in parts}:
        raise ValueError("its parts are not those of the space")
    return [flags for key, part in parts for flags in _component_flags(part, mask[key])]


def _bit_flags(value: object) -> Flags:
    if isinstance(value, bool):
        return [True, value]
    if value not in (0, 1, _EITHER):
        raise ValueError(f"it holds {brief(value)}")
    return [value != 1, value != 0]


def _flags(mask: Any, count: int) -> Flags:
    flags: list[object] = np.ravel(mask).tolist()
    if len(flags) != count or not set(flags) <= {0, 1}:
        raise ValueError(f"it is not {count} flags")
    return flags
