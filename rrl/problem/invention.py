"""Invents tests for a problem, on a little random play that is the same every time."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from rrl.bias.invention.grammar import invented_bias
from rrl.bias.invention.sampled import Answers, SampledTest, joined
from rrl.bias.modes import Bias
from rrl.compiler.language import Language
from rrl.compiler.listable import is_listable
from rrl.compiler.vocabulary import EXAMPLE
from rrl.errors import InputError
from rrl.logic.definitions import is_call
from rrl.logic.terms import (
    GAPS,
    LOOK_UP,
    Conjunction,
    Term,
    Var,
    arguments_of,
    compound,
    exact,
    is_comparison,
    name_of,
    signature,
)
from rrl.native.examples import Examples
from rrl.problem.own_tables import own_tables
from rrl.problem.random_play import in_turn, random_play
from rrl.trees.queries import QueryRunner
from rrl.worlds.world import World

_FEWEST, _MOST = 12, 500  # decisions of the sample
_PAIRS, _FACTS = 200_000, 15_000  # in all of them: pairs of objects, which a closure may list, and facts


def with_invented_tests(world: World, language: Language) -> Bias:
    """The language's bias, followed by the modes of all the tests that the grammar gives."""
    examples = Examples()
    for played in random_play(world):
        examples.extend(played)
    # The candidates are compiled apart, so that those never used cost the learner nothing.
    language = language.with_bias(language.bias)
    decisions = _mixed_decisions(examples)
    sample = _Sample(language, examples, decisions[:_FEWEST])
    own = list(sample.own_tests())
    if not (decisions and own):
        return language.bias
    by_decision = [[(test, test.answers[at]) for test in own] for at in range(len(sample.actions))]
    facts = max(sum(len(rows) for _, rows in tests) for tests in by_decision)
    objects = max(
        len({row[at] for test, rows in tests for row in rows for at, kind in enumerate(test.types) if kind})
        for tests in by_decision
    )
    count = max(min(_MOST, _PAIRS // (objects**2 + 1), _FACTS // (facts + 1)), _FEWEST)
    sample = _Sample(language, examples, decisions[:count])
    tables = list(own_tables(language, own))
    # A critic helps where rewards come along the way. Elsewhere it would cut short the credit for a distant one.
    paid = zip(examples.column("reward"), examples.column("successor"), strict=True)
    is_dense = not world.has_teams and any(reward > 0 and successor >= 0 for reward, successor in paid)
    needs_critic = is_dense and not language.bias.critic
    return invented_bias(language.bias, sample, list(sample.own_tests()), tables, needs_critic)


def _mixed_decisions(examples: Examples) -> list[int]:
    """In a random order, with each kind of action in turn."""
    by_kind, chosen = defaultdict(list), examples.column("chosen")
    for decision in Random(0).sample(range(len(examples)), len(examples)):
        if chosen[decision] >= 0:
            by_kind[signature(examples.action(chosen[decision]))].append(decision)
    return list(in_turn(by_kind.values()))


class _Sample:
    """Some decisions, each with the action that was taken and the decision that followed."""

    def __init__(self, language: Language, examples: Examples, decisions: Sequence[int]) -> None:
        chosen, starts = examples.column("chosen"), examples.column("row_start")
        successors = examples.column("successor")
        self._language, self.is_free = language, language.vocabulary.is_free
        self.actions = [exact(examples.action(chosen[decision])) for decision in decisions]
        later = [starts[successors[one]] if successors[one] >= 0 else chosen[one] for one in decisions]
        self._runners = [
            QueryRunner(language, examples, array("i", rows)) for rows in ([chosen[one] for one in decisions], later)
        ]
        self._first = QueryRunner(language, examples, array("i", later[:1]))

    def answers(self, query: Conjunction, arity: int, later: bool = False) -> Answers | None:
        try:
            if all(map(self._language.compiler.is_steady, query)):
                is_constant = not any(map(self._language.compiler.reads, query))  # as one about a table is
                found = (self._first if is_constant else self._runners[later]).solutions(
                    query, tuple(map(Var, range(arity)))
                )
                distinct: dict[object, frozenset[tuple[Term, ...]]] = {}
                answers = tuple(distinct.setdefault(own, own) for own in map(frozenset, found))
                return answers * len(self.actions) if is_constant else answers
        except InputError:  # as for arithmetic on a name
            pass
        return None

    def own_tests(self) -> Iterator[SampledTest]:
        """The tests of the bias that can list their answers."""
        compiler = self._language.compiler
        for (name, arity, is_hidden), types in _argument_types(self._language.bias).items():
            plain = compound(name, *map(Var, range(arity)))
            template = (LOOK_UP, plain) if is_hidden or not is_call(plain) else plain
            is_listed = is_listable(compiler.rules, compiler.vocabulary.goal(template), EXAMPLE)
            if is_listed and (answers := self.answers((template,), arity)) and any(answers):
                of_action = "action" in compiler.reads(template)
                is_fixed = not of_action and answers == self.answers((template,), arity, later=True)
                yield SampledTest(joined(name), template, tuple(types), answers, 0, is_fixed, of_action)


def _argument_types(bias: Bias) -> dict[tuple[str, int, bool], list[str | None]]:
    """By name, arity and whether it is looked up with `in_example`: the narrowest type that each argument takes."""
    found: dict[tuple[str, int, bool], list[str | None]] = {}
    for literal, kinds in bias.typed_literals():
        test: Term = literal[1] if (is_hidden := signature(literal) == (LOOK_UP, 1)) else literal
        if name_of(test) and not is_comparison(literal) and name_of(literal) not in GAPS:
            arguments = arguments_of(test)
            types = found.setdefault((str(name_of(test)), len(arguments), is_hidden), [None] * len(arguments))
            for index, kind in enumerate(map(kinds.get, arguments)):
                if kind and bias.fits(kind, types[index]):
                    types[index] = kind
    return found
