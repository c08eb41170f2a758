"""Derives the bias of a Prolog problem from a little random play, which is the same every time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from rrl.bias.combined import combined, written_types
from rrl.bias.modes import Bias
from rrl.bias.observed import Observations, Observed
from rrl.bias.sorts import Place
from rrl.compiler.language import Language
from rrl.compiler.reach import reached_terms
from rrl.compiler.vocabulary import INTERFACE
from rrl.errors import InputError
from rrl.files import read_text
from rrl.logic.terms import Term, Var, arguments_of, exact, flat, name_of, signature, subterms
from rrl.problem.own_tests import LOOK_UPS, own_tests
from rrl.prolog.clauses import own_predicates
from rrl.prolog.knowledge import Knowledge
from rrl.prolog.reading import read_clauses
from rrl.worlds.world import Batch, World

_DECISIONS, _TERMS = 2000, 40_000  # of the sample: its decisions, and its facts and actions
_LENGTHS = (2, 2, 10, 10, 10, 10, 150) * 11  # of its batches, so that it has many starts and some late states
_EXAMPLES, _EXAMPLE_TERMS = 120, 6000  # on which the problem's own tests are tried
_NOT_RULES = {("initial_state", 1), ("parameter", 2), ("render", 1), ("script", 4), ("named_policy", 2)}


class _State(NamedTuple):
    """One decision of the sample."""

    facts: list[Term]
    actions: list[Term]


def derived_bias(world: World, language: Language, most_constants: int, written: Bias | None) -> Bias:
    """The derived tests, after any that are `written`. `language` is the world's, and is used up by this."""
    knowledge, states = language.knowledge, list(_sample(world))
    if not states:
        message = "no episode has a decision, so no bias can be derived; look at pre, goal and the starts"
        raise InputError(message, knowledge.path)
    source = list(_source_terms(knowledge))
    seen = Observations(_actions(states, knowledge, world.has_teams), _facts(states, source, language))
    tests = []
    for test in own_tests(language, _examples(states), seen.sorts):
        seen.add(test)
        tests.append((test.name, test.arity + 1))
    own = own_predicates(knowledge) - _NOT_RULES
    constants = {
        term for term in reached_terms(language.compiler.rules, own, [*INTERFACE, *tests]) if type(term) is str
    }
    names = seen.sorts.names(_variable_names(source), written.types if written else ())
    if written:
        shared = written_types(written, seen.sorts)
        names |= {sort: kinds[0] for sort, kinds in shared.items() if len(kinds) == 1}
    bias = seen.bias(names, constants, most_constants)._replace(is_derived=True)
    return combined(written, bias, {names[sort]: kinds for sort, kinds in shared.items()}) if written else bias


def _sample(world: World) -> Iterator[_State]:
    decisions = terms = 0
    for seed, length in enumerate(_LENGTHS):
        room = min(_DECISIONS - decisions, (_TERMS - terms) * decisions // terms) if terms else length
        if room < 1:
            return
        batch = Batch(seed, most_decisions=min(length, room), training=True, record="all")
        examples = world.play(batch).examples
        starts = examples.column("row_start")
        for decision, chosen in enumerate(examples.column("chosen")):
            if chosen >= 0:
                actions = [examples.action(row) for row in range(starts[decision], starts[decision + 1])]
                state = _State(list(map(exact, examples.facts(decision))), list(map(exact, actions)))
                decisions, terms = decisions + 1, terms + len(state.facts) + len(actions)
                yield state


def _grouped(by_state: Sequence[Sequence[Term]]) -> dict[tuple[str, int], Observed]:
    """By name and arity, in that order."""
    rows: dict[tuple[str, int], list[list[tuple[Term, ...]]]] = defaultdict(lambda: [[] for _ in by_state])
    for state, terms in enumerate(by_state):
        for term in filter(name_of, terms):
            rows[str(name_of(term)), len(arguments_of(term))][state].append(arguments_of(term))
    return {key: Observed(*key, dict(enumerate(rows[key]))) for key in sorted(rows)}


def _actions(states: Sequence[_State], knowledge: Knowledge, has_teams: bool) -> list[Observed]:
    """The kinds that were legal, and those in the heads of `pre`. If one is a number or a list, all are of one kind."""
    if not all(name_of(action) for state in states for action in state.actions):
        return list(_grouped([[("action", action) for action in state.actions] for state in states]).values())
    kinds = _grouped([[flat(("action", action)) for action in state.actions] for state in states])
    for name, arity in sorted(knowledge.head_arguments(*(("pre", 4, 4) if has_teams else ("pre", 2, 2))), key=str):
        kinds.setdefault((f"action_{name}", arity), Observed(f"action_{name}", arity, {}))
    return list(kinds.values())


def _facts(states: Sequence[_State], source: Sequence[Term], language: Language) -> list[Observed]:
    """Those of the sample, and those that the rules look for in a list, which random play may not have reached."""
    facts = _grouped([list(map(_unwrapped, state.facts)) for state in states])
    inside = {signature(part) for state in states[::10] for fact in state.facts for part in subterms(fact)}
    inside |= {signature(action) for state in states for action in state.actions} | {("action", 1), ("legal", 1)}
    for goal in source:
        is_look_up = signature(goal) in LOOK_UPS and type(goal[2]) is Var
        if is_look_up and (name := name_of(goal[1])) and name.isidentifier() and signature(goal[1]) not in inside:
            key = name, len(arguments_of(goal[1]))
            facts.setdefault(key, Observed(*key, {}))
    is_defined = language.vocabulary.is_defined
    return [one._replace(is_hidden=is_defined((one.name, *range(one.arity)))) for one in facts.values()]


def _unwrapped(fact: Term) -> Term:
    """`goal(on(a,b))` is of the kind `goal_on`, but `goal(a)` names an object."""
    return flat(fact) if signature(fact) == ("goal", 1) and arguments_of(fact[1]) else fact


def _examples(states: Sequence[_State]) -> dict[int, list[Term]]:
    """By sampled state, with each kind of action in turn. Any few of the first are from all over the sample."""
    by_kind: dict[object, dict[int, Term]] = defaultdict(dict)
    for number in sorted(range(len(states)), key=lambda number: number * 0.618034 % 1):
        actions = states[number].actions
        for action in actions[number % len(actions) :] + actions[: number % len(actions)]:
            by_kind[signature(action)].setdefault(number, action)
    examples: dict[int, list[Term]] = {}
    terms = 0
    for number, action in (
        one for row in zip_longest(*(own.items() for own in by_kind.values())) for one in row if one
    ):
        if number not in examples and len(examples) < _EXAMPLES and terms < _EXAMPLE_TERMS:
            facts, legal = states[number]
            examples[number] = [("action", action), ("legal", legal), *facts]
            terms += len(facts) + len(legal)
    return examples


def _source_terms(knowledge: Knowledge) -> Iterator[Term]:
    """The compound terms in the problem's files, with their variables' names."""
    for path in knowledge.files():
        with suppress(InputError):  # a module file may have operators of its own
            for _, clause in read_clauses(read_text(path), path, knowledge.module):
                yield from filter(arguments_of, subterms(clause))


def _variable_names(source: Sequence[Term]) -> dict[Place, list[str]]:
    names: dict[Place, list[str]] = defaultdict(list)
    for name, *arguments in source:
        # The term may be a fact, an action, a goal, a part of another, or a test with its example.
        kinds = [(prefix + name, len(arguments)) for prefix in ("", "action_", "goal_", "=")]
        for index, argument in enumerate(arguments):
            for kind in [*kinds, (name, len(arguments) - 1)] if type(argument) is Var else ():
                names[*kind, index].append(str(argument.name))
    return names
