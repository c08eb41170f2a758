"""Finds the predicates of a knowledge base that take an example last, and how each can be called."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from pathlib import Path
from random import Random

from rrl.bias.observed import Observed, Rows
from rrl.bias.sorts import Sort, Sorts
from rrl.compiler.language import Language
from rrl.compiler.reach import reached_terms
from rrl.compiler.rules import Rules
from rrl.compiler.vocabulary import INTERFACE
from rrl.errors import InputError
from rrl.logic.terms import Term, Var, arguments_of, compound, exact, name_of, occurrences, signature, spell, subterms
from rrl.prolog import engine
from rrl.prolog.clauses import own_predicates

LOOK_UPS = {("member", 2), ("memberchk", 2), ("select", 3), ("selectchk", 3), ("lists:member", 2)}  # the list is second
_PRINTING = {("format", 1), ("format", 2), ("ansi_format", 3), ("print_message", 2), ("nl", 0), ("write_term", 2)}
_PRINTING |= {(name, 1) for name in ("write", "writeln", "writeq", "print", "write_canonical", "tab", "put_char")}
_MOST_ARGUMENTS, _MOST_WAYS = 4, 60  # of a test; and the ways to give it arguments that are tried
_FEW_EXAMPLES, _VALUES = 16, 5  # on which each of those is tried, with so many values of each type
_INFERENCES = 1_000_000  # of one trial


def own_tests(language: Language, examples: Mapping[int, list[Term]], sorts: Sorts) -> Iterator[Observed]:
    """Those without effects that give ground answers on the examples, by sampled state.

    Each may use the types that the caller has added for those before it.
    """
    waiting = []
    for name, arity in _example_takers(language):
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


def _example_takers(language: Language) -> list[tuple[str, int]]:
    """Each name with the number of arguments before the example. It looks facts up there, or never uses it."""
    rules, own, found = language.compiler.rules, own_predicates(language.knowledge), []
    for name, arity in sorted((str(name), arity) for name, arity in own - INTERFACE):
        clauses = (predicate.clauses if arity and (predicate := rules.predicate(name, arity)) else None) or ()
        if clauses and all(type(head[-1]) is Var and head[-1] not in occurrences(head[:-1]) for head, _ in clauses):
            is_unused = all(head[-1] not in occurrences(body) for head, body in clauses)
            takes_example = (is_unused and arity > 1) or _looks_up(rules, name, arity, arity - 1, set())
            if takes_example and not _PRINTING.intersection(map(signature, reached_terms(rules, own, [(name, arity)]))):
                found.append((name, arity - 1))
    return found


def _looks_up(rules: Rules, name: str, arity: int, index: int, seen: set[tuple[str, int, int]]) -> bool:
    """Whether the predicate, or one that it hands this argument to, looks for a fact in it."""
    predicate = None if (name, arity, index) in seen else rules.predicate(name, arity)
    seen.add((name, arity, index))
    for head, body in (predicate and predicate.clauses) or ():
        for goal in subterms(body) if type(head[index]) is Var else ():
            if signature(goal) in LOOK_UPS and goal[2] == head[index] and name_of(goal[1]):
                return True
            places = [at for at, argument in enumerate(arguments_of(goal)) if argument == head[index]]
            if any(_looks_up(rules, goal[0], len(goal) - 1, at, seen) for at in places):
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
