"""The Python side of screening.pl, which finds the terms in a data file that a problem might run as code."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rrl.native.terms import Empty
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge

type Symbol = tuple[str, int]  # a name and an arity


def risky_symbols(
    knowledge: Knowledge, terms: Iterable[object], relations: Iterable[tuple[str | Empty, int]] = ()
) -> set[Symbol]:
    """The symbols that name a predicate with effects, and are neither the problem's own predicates nor its own data."""
    named = [(name.name if isinstance(name, Empty) else name, arity) for name, arity in relations]
    found = _call("risky_symbols", knowledge.module, list(terms), [("/", *relation) for relation in named])
    return {(name, arity) for _, name, arity in found}


def unknown_call(knowledge: Knowledge) -> tuple[Path | None, int | None] | None:
    """The file and line of a clause that calls a goal which is not known until it runs, if there is one."""
    found = _call("unknown_call", knowledge.module)
    return found and (Path(found[1]) if found[1] else knowledge.path, found[2] or None)


def calls_data(knowledge: Knowledge) -> bool:
    """Whether a clause or a directive calls a goal which is not known until it runs."""
    return bool(unknown_call(knowledge) or _call("unknown_directive", knowledge.module))


def distrust(module: str, setting: str, word: str, file: Path, folders: Sequence[Path]) -> None:
    """Keep the problem from opening a stranger's file by a word that the data file `file` gave it."""
    _call("distrust", module, setting, word, str(file), [str(folder.absolute()) for folder in folders])


def _call(name: str, *arguments: object) -> Any:
    engine.use_module(Path(__file__).with_suffix(".pl"))
    return engine.call("rrl_screening", name, *arguments)
