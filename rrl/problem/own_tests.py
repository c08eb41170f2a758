"""Finds the predicates of a knowledge base that take an example last, and how each can be called."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from random import Random

from rrl.bias.observed import Observed, Rows
from rrl.bias.sorts import Sort, Sorts
from rrl.compiler.language import Language
from rrl.compiler.vocabulary import INTERFACE
from rrl.errors import InputError
from rrl.logic.terms import Term, Var, arguments_of, compound, exact, name_of, occurrences, signature, spell, subterms
from rrl.problem.source import Source
from rrl.prolog import engine
from rrl.prolog.clauses import printing_names

LOOK_UPS = {("member", 2), ("memberchk", 2), ("select", 3), ("selectchk", 3)}  # the list is second
_MOST_ARGUMENTS, _MOST_WAYS = 4, 60  # of a test; and the ways to give it arguments that are tried
_FEW_EXAMPLES, _VALUES = 16, 5  # on which each of those is tried, with so many values of each type
_INFERENCES = 1_000_000  # of one trial


def own_tests(
    language: Language, source: Source, examples: Mapping[int, list[Term]], sorts: Sorts
) -> Iterator[Observed]:
    """Those without effects that give ground answers on the examples, by sampled state.

    Each may use the types that the caller has added for those before it.
    """
    waiting = []
    for name, arity in example_takers(source):
        test = compound(name, *map(Var, range(arity)))
        if arity <= _MOST_ARGUMENTS and language.vocabulary.is_defined(test) and language.compiler.is_steady(test):
            blank = Observed(name, arity, {}, is_test=True, reads_action="action" in language.compiler.reads(test))
            rows = _answers(language, blank, examples, {state: [tuple(map(Var, range(arity)))] for state in examples})
            if rows and any(rows.values()):
                yield blank._replace(rows=rows)
            else:
                waiting.append((blank, rows))
    for blank, rows in waiting:
        if found := _with_arguments_given(language, blank, dict(islice(examples.items(), _FEW_EXAMPLES)), sorts):
            yield found
        elif rows and not blank.arity:
            yield blank._replace(rows=rows)  # it may hold only in rare states


def example_takers(source: Source) -> Iterator[tuple[str, int]]:
    """Each name with the number of arguments before the example. It looks facts up there, or never uses it."""
    printing = printing_names()
    for name, arity in sorted((name, arity) for name, arity in source.clauses.keys() - INTERFACE if name and arity):
        clauses = source.clauses[name, arity]
        if all(type(one.head[-1]) is Var and one.head[-1] not in occurrences(one.head[:-1]) for one in clauses):
            is_unused = all(one.head[-1] not in occurrences(one.body) for one in clauses)
            if (is_unused and arity > 1) or _looks_up(source, name, arity, arity, set()):
                terms = (term for clause in source.reached([(name, arity)]) for term in clause.terms())
                yield from [(name, arity - 1)] if printing.isdisjoint(map(name_of, terms)) else []


def _looks_up(source: Source, name: str, arity: int, position: int, seen: set[tuple[str, int, int]]) -> bool:
    """Whether the predicate, or one that it hands this argument to, looks for a fact in it."""
    if (name, arity, position) in seen:
        return False
    seen.add((name, arity, position))
    for head, body, *_ in source.clauses.get((name, arity), ()):
        for goal in subterms(body) if type(head[position]) is Var else ():
            if signature(goal) in LOOK_UPS and goal[2] == head[position] and name_of(goal[1]):
                return True
            places = [at for at, argument in enumerate(arguments_of(goal), 1) if argument == head[position]]
            if any(_looks_up(source, goal[0], len(goal) - 1, at, seen) for at in places):
                return True
    return False


def _with_arguments_given(
    language: Language, test: Observed, examples: Mapping[int, list[Term]], sorts: Sorts
) -> Observed | None:
    """The first way, with the fewest arguments given, in which the answers vary."""
    chance = Random(0)

    def some(sort: Sort, state: int) -> list[Term]:
        values = sorted(sort.in_state(state), key=spell)
        return chance.sample(values, min(len(values), _VALUES))

    values = {sort: {state: some(sort, state) for state in examples} for sort in sorts.all()}
    ways = sorted(product([*values, None], repeat=test.arity), key=lambda way: -way.count(None))
    for way in ways[1:_MOST_WAYS]:
        given = {index: sort for index, sort in enumerate(way) if sort}
        calls = {
            state: list(product(*(values[sort][state] if sort else [Var(at)] for at, sort in enumerate(way))))
            for state in examples
        }
        rows = _answers(language, test, examples, calls)
        found = [row for own in (rows or {}).values() for row in own]
        outputs = {tuple(value for at, value in enumerate(row) if at not in given) for row in found}
        if rows and found and (len(outputs) > 1 or len(found) < sum(map(len, calls.values()))):
            if test.arity == 2 and all(left == right for left, right in found):
                return None  # the bias has equality already
            return test._replace(rows=rows, given={index: next(iter(sort.columns)) for index, sort in given.items()})
    return None


def _answers(
    language: Language,
    test: Observed,
    examples: Mapping[int, list[Term]],
    calls: Mapping[int, Sequence[tuple[Term, ...]]],
) -> Rows | None:
    """None if the predicate cannot be called in this way."""
    engine.use_module(Path(engine.__file__).with_name("probing.pl"))
    questions = [("-", example, [list(call) for call in calls[state]]) for state, example in examples.items()]
    try:
        found = engine.call("rrl_probing", "answers", language.knowledge.module, test.name, _INFERENCES, questions)
    except InputError:  # an answer that is no plain term
        return None
    if found is None:
        return None
    return {state: [exact(tuple(row)) for row in rows] for state, rows in zip(examples, found, strict=True)}
