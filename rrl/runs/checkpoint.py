"""A learner's state as bytes. Reading builds only known kinds of data, so a stranger's run cannot run code."""

import io
import pickle
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from rrl.bias.refinements import Candidate
from rrl.errors import InputError
from rrl.files import reading
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.policies.reader import admit_tests
from rrl.problem.problem import Problem

_DATA = {
    "rrl.logic.tree": {"Tree", "Node"},
    "rrl.native.terms": {"Var", "Items", "Text", "Rational", "WholeFloat", "Empty"},
    "rrl.native.packing": {"unpack"},
    "rrl.experience.race": {"RacedTree"},
    "rrl.bias.refinements": {"Candidate"},
    "rrl.trees.tg": {"Stream", "TgNode"},
    "rrl.trees.tg_moments": {"Moments"},
    "rrl.learners.qlearning.table": {"Table", "Entry"},
    "array": {"array", "_array_reconstructor"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
}
# Where the classes that checkpoints of rrl 0.1.0 name are now.
_MOVED = {
    ("rrl.learning.gradient.race", "Entrant"): ("rrl.experience.race", "RacedTree"),
    ("rrl.logic.refinements", "Candidate"): ("rrl.bias.refinements", "Candidate"),
    ("rrl.trees.tg", "Moments"): ("rrl.trees.tg_moments", "Moments"),
    ("rrl.learning.classic.table", "Table"): ("rrl.learners.qlearning.table", "Table"),
    ("rrl.learning.classic.table", "Entry"): ("rrl.learners.qlearning.table", "Entry"),
}
_NUMBER_TYPES = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module, name = _MOVED.get((module, name), (module, name))
        if name not in _DATA.get(module, ()):
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return super().find_class(module, name)


class _DryRun(_DataOnly):
    """Goes through a pickle with stand-ins, to check how it uses NumPy: an array of objects is one of raw addresses."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if (module, name) == ("numpy", "ndarray"):
            return None  # it is only ever an argument
        if (module, name) == ("numpy", "dtype"):
            return lambda code, *options: _NumberType(code)
        if name == "Rational":
            return _stand_in(lambda text: re.fullmatch(r"-?\d+r\d+", text))
        return found if module == "rrl.native.terms" else _stand_in(lambda *arguments: True)


class _NumberType:
    def __init__(self, code: str) -> None:
        if code not in _NUMBER_TYPES:
            raise pickle.UnpicklingError("an array is not of numbers")

    def __setstate__(self, state: object) -> None:
        if state not in [(3, order, None, None, None, -1, -1, 0) for order in "<>|"]:
            raise pickle.UnpicklingError("an array is not of numbers")


def _stand_in(accepts: Any) -> type:
    class StandIn:
        def __new__(cls, *arguments: object) -> StandIn:
            if not accepts(*arguments):
                raise pickle.UnpicklingError("a number is not well formed")
            return super().__new__(cls)

        def __setstate__(self, state: object) -> None:
            pass

    return StandIn


def checkpoint_bytes(content: dict[str, Any]) -> bytes:
    return zlib.compress(pickle.dumps(content, protocol=4), 1)  # its checksum shows damage


def read_checkpoint(path: Path, blank: object, problem: Problem) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A learner's state, whose fields must be like those of `blank`, and the metrics so far."""
    with reading(path):
        packed = path.read_bytes()
    try:
        data = zlib.decompress(packed)
        _DryRun(io.BytesIO(data)).load()
        content = _DataOnly(io.BytesIO(data)).load()
        state, metrics = dict(content["state"]), [dict(row) for row in content["metrics"]]
        _check_fields(state, metrics, blank)
        _check_terms(state, problem, path)
    except Exception as error:  # unpickling can raise almost anything
        raise _damaged(path, error) from None
    return state, metrics


@contextmanager
def blaming_checkpoint(path: Path | None) -> Iterator[None]:
    """For the first round after a checkpoint was read, in which a state of the wrong shape shows."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        if path is None:
            raise
        raise _damaged(path, error) from error


def _damaged(path: Path, error: Exception) -> InputError:
    cause = str(error) or type(error).__name__
    return InputError(f"this checkpoint is damaged ({cause}); delete it to resume from the one before", path)


def _check_fields(state: dict[str, Any], metrics: list[dict[str, Any]], blank: object) -> None:
    for name, value in state.items():
        usual = getattr(blank, name, None)
        kinds = (int, float) if isinstance(usual, float) else type(usual)
        if usual is not None and not isinstance(value, kinds):
            raise ValueError(f"its {name} is not of this algorithm")
    if not all(isinstance(row["seconds"], int | float) for row in metrics) or (state.get("finished") and not metrics):
        raise ValueError("its metrics are not whole")


def _check_terms(state: dict[str, Any], problem: Problem, path: Path) -> None:
    """Hold the tests and the terms in a state to the rules for policy and example files."""
    literals: list[Term] = []
    terms: list[Term] = []
    for part in _parts(state):
        if isinstance(part, Examples):
            problem.screen.check_examples(part, path)
        elif isinstance(part, Tree):
            _check_branches(part)
            literals += part.literals()
        elif isinstance(part, Candidate):
            literals += part.literals
        elif is_dataclass(part):
            terms += getattr(part, "terms", {}).values()  # of a table
            terms += (term for values in getattr(part, "values", {}).values() for term in values)  # of a stream
    admit_tests(literals, problem.language)
    problem.screen.check_tests(tuple(literals), path)
    problem.screen.check_terms(terms, path)


def _parts(state: dict[str, Any]) -> Iterator[object]:
    """All that a state holds, but not what is inside a tree or a candidate test."""
    waiting: list[Any] = [state]
    seen = set()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        yield part
        if isinstance(part, dict | list | tuple) and not isinstance(part, Tree | Candidate):
            members = part.values() if isinstance(part, dict) else part
            waiting += (member for member in members if not isinstance(member, str | float | int))
        elif is_dataclass(part):
            waiting.append(vars(part))


def _check_branches(part: Tree) -> None:
    children = sorted(child for node in part.nodes if node.test for child in (node.yes, node.no))
    in_order = all(min(node.yes, node.no) > index for index, node in enumerate(part.nodes) if node.test)
    if children != list(range(1, len(part.nodes))) or not in_order or not part.nodes:
        raise ValueError("a tree's branches do not fit together")
