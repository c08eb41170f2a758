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

_MOST_NUMBERS = 256  # in an observation that is described by default
_RESERVED = frozenset(RESERVED)
_FORM = 'return a list of tuples, such as [("on", "a", "b"), ("height", 3)]'


class FactFile:
    """The Python file that `problem.facts` names, as FILE or FILE:FUNCTION."""

    def __init__(self, config: Config) -> None:
        found = re.fullmatch(r"(.*?)(?::(\w+))?", str(config.problem.facts))
        assert found
        self.path, self._name = Path(found[1]), found[2] or "facts"
        if not self.path.is_file():
            raise config.error("problem.facts", f"there is no file {self.path}; write FILE.py or FILE.py:FUNCTION")
        try:
            self.names: dict[str, Any] = runpy.run_path(str(self.path), run_name="rrl_facts")
        except (Exception, SystemExit) as error:
            raise InputError(f"loading it raised {described(error)}", self.path, self._line_of(error)) from None
        if not callable(self.names.get(self._name)):
            functions = [name for name, value in self.names.items() if callable(value) and name[0] != "_"]
            remedy = suggestion(self._name, functions) or f"; define {self._name}(observation)"
            raise config.error("problem.facts", f"{self.path} has no function {self._name}{remedy}")
        self._function: Callable[[Any], Any] = self.names[self._name]

    def facts(self, observation: Any) -> list[Term]:
        try:
            result = self._function(observation)
            result = list(result) if isinstance(result, Iterator) else result
        except (Exception, SystemExit) as error:
            raise self._error(observation, f"raised {described(error)}", self._line_of(error)) from None
        try:
            return _ground_facts(result)
        except ValueError as error:
            line = getattr(getattr(self._function, "__code__", None), "co_firstlineno", None)
            raise self._error(observation, f"returned {error}", line) from None

    def _error(self, observation: Any, what: str, line: int | None) -> InputError:
        return InputError(f"on the observation {_brief(observation)}, {self._name} {what}", self.path, line)

    def _line_of(self, error: BaseException) -> int | None:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(self.path)
        ]
        return lines[-1] if lines else getattr(error, "lineno", None)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _brief(value: object) -> str:
    text = " ".join(repr(value).split())
    return text if len(text) <= 200 else f"{text[:200]}..."


def _ground_facts(result: Any) -> list[Term]:
    if not isinstance(result, list | set | frozenset):
        raise ValueError(f"{_brief(result)}, which is not a list of facts; {_FORM}")
    facts = [ground_fact(fact) for fact in result]
    # The order of a set differs between processes.
    return list(dict.fromkeys(facts)) if isinstance(result, list) else sorted(facts, key=repr)


def ground_fact(value: Any) -> Term:
    """The value in plain Python types. A ValueError says why it is no fact."""
    fact = _ground_term(value)
    name, arity = signature(fact)
    if not name or (not arity and "(" in name):
        raise ValueError(f"{_brief(value)}, which is not a fact; {_FORM}")
    if (name, arity) in _RESERVED:
        raise ValueError(f"{_brief(value)}, but examples keep the name {name} for themselves; choose another")
    return fact


def _ground_term(value: Any) -> Term:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        return (str(value[0]), *map(_ground_term, value[1:])) if len(value) > 1 else value[0]
    if isinstance(value, list):
        return Items(map(_ground_term, value))
    kinds = "strings, finite numbers, lists, and tuples that start with a name"
    raise ValueError(f"{_brief(value)}, which is not a ground term; facts are made of {kinds}")


def default_facts(space: spaces.Space[Any]) -> Callable[[Any], list[Term]]:
    """A function that gives one fact for each number of an observation. A ValueError says why there is none."""
    names = list(_names(space, "obs"))
    if len(names) > _MOST_NUMBERS:
        raise ValueError(f"an observation has {len(names):,} numbers, and the default takes at most {_MOST_NUMBERS}")
    return lambda observation: list(zip(names, _numbers(space, observation), strict=True))


def _parts(space: spaces.Space[Any]) -> Iterable[tuple[Any, spaces.Space[Any]]] | None:
    return (
        space.items() if isinstance(space, Mapping) else enumerate(space) if isinstance(space, spaces.Tuple) else None
    )


def _names(space: spaces.Space[Any], name: str) -> Iterator[str]:
    if (parts := _parts(space)) is not None:
        for key, part in parts:
            yield from _names(part, f"{name}_{key}")
    elif isinstance(space, spaces.Discrete | spaces.Box | spaces.MultiDiscrete | spaces.MultiBinary):
        yield from ("_".join([name, *map(str, index)]) for index in np.ndindex(space.shape or ()))
    else:
        raise ValueError(f"there are no default facts for {space}")


def _numbers(space: spaces.Space[Any], observation: Any) -> list[Term]:
    if (parts := _parts(space)) is not None:
        return [number for key, part in parts for number in _numbers(part, observation[key])]
    numbers: list[Term] = np.ravel(observation).tolist()
    return [int(number) if isinstance(number, bool) else number for number in numbers]
