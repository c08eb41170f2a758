"""Finds the relations of a knowledge base that are the same in every state, such as a map of roads."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rrl.bias.invention.sampled import SampledTest
from rrl.bias.invention.tables import Table
from rrl.compiler.language import Language
from rrl.compiler.vocabulary import INTERFACE
from rrl.logic.terms import Var, exact, name_of, signature
from rrl.problem.source import DIRECTIVE, Source
from rrl.prolog import engine
from rrl.prolog.clauses import Steadiness

_WIDEST, _LONGEST = 4, 20_000  # arguments and rows of a table
_INFERENCES = 500_000  # to list one
_ASSERTS = {("assert", 1), ("asserta", 1), ("assertz", 1)}


def own_tables(language: Language, own: Sequence[SampledTest]) -> Iterator[Table]:
    """Those that the rules use and that can be listed, unless one of the `own` tests lists their rows already."""
    source, module = Source(language.knowledge), language.knowledge.module
    listing = [(name_of(test.template), test.arity + 1) for test in own if test.is_fixed]
    listed = {signature(clause.head) for clause in source.reached(listing)}
    rules = source.rules()
    used = [signature(clause.head) for clause in rules]
    # One that a directive fills has no clause in the files.
    used += [signature(term[1]) for clause in rules for term in clause.terms() if signature(term) in _ASSERTS]
    engine.use_module(Path(engine.__file__).with_name("probing.pl"))
    for name, arity in dict.fromkeys(used):
        if name and 1 <= arity <= _WIDEST and (name, arity) not in INTERFACE | listed | {DIRECTIVE}:
            if _reaches_tabling(language, source, name, arity):
                continue
            if language.compiler.steadiness_of_goal((name, *map(Var, range(arity)))) != Steadiness.STEADY:
                continue
            if rows := engine.call("rrl_probing", "rows", module, name, arity, _LONGEST, _INFERENCES):
                yield Table(name, [exact(tuple(row)) for row in rows])


def _reaches_tabling(language: Language, source: Source, name: str, arity: int) -> bool:
    """Called with a free state, a tabled predicate can fill its table for far longer than its inferences suggest."""
    heads = {signature(clause.head) for clause in source.reached([(name, arity)], {DIRECTIVE})}
    predicates = (language.compiler.rules.predicate(str(own), count) for own, count in heads)
    return any(one is None or one.tabled or (one.clauses is None and one.rows is None) for one in predicates)
