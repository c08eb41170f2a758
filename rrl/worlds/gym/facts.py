"""From a Gymnasium observation to ground facts, by the user's function or by default."""

import math
import re
import runpy
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from rrl.config.config import Config
from rrl.errors import InputError, suggestion
from rrl.logic.terms import Items, Term, signature
from rrl.native.reader import RESERVED

SLIPS = (Exception, SystemExit)  # what the user's code may raise, short of Ctrl-C
_MOST_NUMBERS = 256  # in an observation that is described by default
_HUGE = 1e300
_RESERVED = frozenset(RESERVED)
_FORM = 'return a list of tuples, such as [("on", "a", "b"), ("height", 3)]'


class FactFile:
    """The Python file that `problem.facts` names, as FILE or FILE:FUNCTION."""

    MODULE = "rrl_facts"

    def __init__(self, config: Config) -> None:
        found = re.fullmatch(r"(.*?)(?::(\w+))?", str(config.problem.facts))
        assert found
        self._config, self.path, self._name, self._is_named = (
            config,
            Path(found[1]),
            found[2] or "facts",
            bool(found[2]),
        )
        self.names: dict[str, Any] = {}
        if not self.path.is_file():
            raise config.error("problem.facts", f"there is no file {self.path}; write FILE.py or FILE.py:FUNCTION")

    def load(self) -> None:
        try:
            self.names = runpy.run_path(str(self.path), run_name=self.MODULE)
        except SLIPS as error:
            raise InputError(f"loading it raised {described(error)}", self.path, self._line_of(error)) from None

    def has_function(self, required: bool) -> bool:
        """One that is missing is an error if it is required, or if it seems to have been meant."""
        if callable(self.names.get(self._name)):
            return True
        functions = [name for name, value in self.names.items() if callable(value) and name[0] != "_"]
        remedy = suggestion(self._name, functions) or f"; define {self._name}(observation)"
        if (required and "ACTIONS" not in self.names) or self._is_named or self._name in self.names or "?" in remedy:
            raise self._config.error("problem.facts", f"{self.path} has no function {self._name}{remedy}")
        return False

    def facts(self, observation: Any) -> list[Term]:
        function = self.names[self._name]
        try:
            result = function(observation)
            result = list(result) if isinstance(result, Iterator) else result
        except SLIPS as error:
            raise self._error(observation, f"raised {described(error)}", self._line_of(error)) from None
        try:
            return _ground_facts(result)
        except ValueError as error:
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
            raise self._error(observation, f"returned {error}", line) from None

    def _error(self, observation: Any, what: str, line: int | None) -> InputError:
        return InputError(f"on the observation {brief(observation)}, {self._name} {what}", self.path, line)

    def _line_of(self, error: BaseException) -> int | None:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)
        ]
        return lines[-1] if lines else getattr(error, "lineno", None)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def brief(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 200 else f"{text[:200]}..."


def _ground_facts(result: Any) -> list[Term]:
    if not isinstance(result, list | set | frozenset):
        raise ValueError(f"{brief(result)}, which is not a list of facts; {_FORM}")
    facts = [ground_fact(fact) for fact in result]
    # The order of a set differs between processes.
    return list(dict.fromkeys(facts)) if isinstance(result, list) else sorted(facts, key=repr)


def ground_fact(value: Any) -> Term:
    """The value in plain Python types. A ValueError says why it is no fact."""
    try:
        fact = _ground_term(value)
    except RecursionError:
        raise ValueError("a term that holds itself, or is nested too deeply") from None
    name, arity = signature(fact)
    if not name or (not arity and "(" in name):
        raise ValueError(f"{brief(value)}, which is not a fact; {_FORM}")
    if (name, arity) in _RESERVED:
        raise ValueError(f"{brief(value)}, but examples keep the name {name} for themselves; choose another")
    return fact


def _ground_term(value: Any) -> Term:
    if type(value) is int or (type(value) is str and value.isascii()):
        return value
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return value.encode().decode()  # plain text, even from an enum; half a character is a ValueError
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        return tuple(map(_ground_term, value)) if len(value) > 1 else _ground_term(value[0])
    if isinstance(value, list):
        return Items(map(_ground_term, value))
    kinds = "strings, finite numbers, lists, and tuples that start with a name"
    raise ValueError(f"{brief(value)}, which is not a ground term; facts are made of {kinds}")


def default_facts(space: spaces.Space[Any]) -> Callable[[Any], list[Term]]:
    """A function that gives one fact for each number of an observation. A ValueError says why there is none."""
    names = list(_names(space, "obs"))
    if len(names) > _MOST_NUMBERS:
        raise ValueError(f"an observation has {len(names):,} numbers, and the default takes at most {_MOST_NUMBERS}")
    for index, name in enumerate(names):
        if name in names[:index]:  # as for the keys "a_0" and "a"
            names[index] = f"{name}_at_{index}"
    return lambda observation: list(zip(names, _numbers(space, observation), strict=True))


def subspaces(space: spaces.Space[Any]) -> Iterable[tuple[Any, spaces.Space[Any]]] | None:
    return (
        space.items() if isinstance(space, Mapping) else enumerate(space) if isinstance(space, spaces.Tuple) else None
    )


def _names(space: spaces.Space[Any], name: str) -> Iterator[str]:
    if (parts := subspaces(space)) is not None:
        for key, part in parts:
            yield from _names(part, f"{name}_{key}")
    elif isinstance(space, spaces.Discrete | spaces.Box | spaces.MultiDiscrete | spaces.MultiBinary):
        yield from ("_".join([name, *map(str, index)]) for index in np.ndindex(space.shape or ()))
    else:
        raise ValueError(f"there are no default facts for {space}")


def _numbers(space: spaces.Space[Any], observation: Any) -> list[Term]:
    """Raises a ValueError, TypeError or LookupError if the observation does not fit."""
    if (parts := subspaces(space)) is not None:
        if isinstance(space, spaces.Tuple) and len(observation) != len(space):
            raise ValueError("it has another length")
        return [number for key, part in parts for number in _numbers(part, observation[key])]
    numbers: list[Term] = np.ravel(observation).tolist()
    if len(numbers) != math.prod(space.shape or ()):
        raise ValueError("it has another size")
    return [number if math.isfinite(number) and type(number) is not bool else _finite(number) for number in numbers]


def _finite(number: float) -> float:
    """A flag as 0 or 1, and an infinity as a number that is on the same side of every threshold."""
    if math.isnan(number):
        raise ValueError("it is not a number")
    return int(number) if isinstance(number, bool) else math.copysign(_HUGE, number)
