"""What every function of the API does before and after its work."""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from rrl.errors import InputError, suggestion
from rrl.job import Job, current_job, running
from rrl.native.terms import UnsupportedData
from rrl.prolog.engine import in_turn

# The keyword arguments that are whole numbers, each with its least value.
_LEAST = {"seed": -math.inf, "episodes": 1, "steps": 1, "step": 1, "jobs": 1, "folds": 2}


def as_job[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Run a function as a command runs: one at a time, with its numbers checked and its inputs safe from outputs."""

    @wraps(function)
    @in_turn
    def run(*arguments: P.args, **options: P.kwargs) -> R:
        for name in _LEAST.keys() & options.keys():
            if options[name] is not None or (function.__kwdefaults__ or {}).get(name) is not None:
                options[name] = whole_number(name, options[name])
        try:
            with running(current_job() if current_job().is_command else Job()):
                return function(*arguments, **options)
        except UnsupportedData as error:
            raise InputError(str(error)) from None

    return run


def whole_number(name: str, given: Any) -> int:
    """As a plain int, since a NumPy integer is not one."""
    least = _LEAST[name]
    with suppress(TypeError):
        if operator.index(given) >= least:
            return operator.index(given)
    raise InputError(f"{name} must be a whole number{f' from {least}' if name != 'seed' else ''}, not {given!r}")


def must_be_among(kind: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise InputError(f"unknown {kind} {name}{suggestion(name, known)}")
