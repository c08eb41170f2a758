"""Derives the bias of a Prolog problem from a little random play, which is the same every time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from rrl.bias.combined import combined, written_types
from rrl.bias.modes import Bias
from rrl.bias.observed import Observations, Observed
from rrl.bias.sorts import Place
from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.terms import Term, Var, arguments_of, exact, flat, is_ground, is_number, name_of, signature, subterms
from rrl.problem.own_tests import LOOK_UPS, own_tests
from rrl.problem.random_play import in_turn, random_play
from rrl.problem.source import NOT_RULES, Source, SourceClause
from rrl.worlds.world import World

_EXAMPLES, _EXAMPLE_TERMS = 120, 6000  # on which the problem's own tests are tried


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
    source = Source(knowledge)
    for error in source.unread:
        remedy = "no bias can be derived from this file as it is; change that, or write a bias"
        raise InputError(f"{error.message}. So {remedy}", error.path, error.line)
    rules = source.rules()
    actions, is_complete = _actions(states, source, world.has_teams)
    facts = _facts(states, rules, language)
    seen = Observations(*([_with_named(one, rules, source) for one in own] for own in (actions, facts)))
    for test in own_tests(language, source, _examples(states), seen.sorts):
        seen.add(test)
        rules += source.reached([(test.name, test.arity + 1)], NOT_RULES)
    constants = {exact(term) for clause in rules for term in clause.terms() if is_ground(term) and not is_number(term)}
    names = seen.sorts.names(_variable_names(source), written.types if written else ())
    if written:
        shared = written_types(written, seen.sorts)
        names |= {sort: kinds[0] for sort, kinds in shared.items() if len(kinds) == 1}
    bias = seen.bias(names, constants, most_constants, is_complete)._replace(is_derived=True, invents=True)
    return combined(written, bias, {names[sort]: kinds for sort, kinds in shared.items()}) if written else bias


def _sample(world: World) -> Iterator[_State]:
    for examples in random_play(world):
        starts = examples.column("row_start")
        for decision, chosen in enumerate(examples.column("chosen")):
            if chosen >= 0:
                actions = [examples.action(row) for row in range(starts[decision], starts[decision + 1])]
                yield _State(list(map(exact, examples.facts(decision))), list(map(exact, actions)))


def _grouped(by_state: Sequence[Sequence[Term]]) -> dict[tuple[str, int], Observed]:
    """By name and arity, in that order."""
    rows: dict[tuple[str, int], list[list[tuple[Term, ...]]]] = defaultdict(lambda: [[] for _ in by_state])
    for state, terms in enumerate(by_state):
        for term in filter(name_of, terms):
            rows[str(name_of(term)), len(arguments_of(term))][state].append(arguments_of(term))
    return {key: Observed(*key, dict(enumerate(rows[key]))) for key in sorted(rows)}


def _actions(states: Sequence[_State], source: Source, has_teams: bool) -> tuple[list[Observed], bool]:
    """The kinds that were legal or that the heads of `pre` and `delta` have, and whether there can be no other.

    If an action is a number or a list, all are of one kind.
    """
    if not all(name_of(action) for state in states for action in state.actions):
        return list(_grouped([[("action", action) for action in state.actions] for state in states]).values()), True
    kinds, is_complete = _grouped([[flat(("action", action)) for action in state.actions] for state in states]), False
    for predicate in (("pre", 4), ("delta", 5)) if has_teams else (("pre", 2), ("delta", 3)):
        heads = [clause.head[4 if has_teams else 2] for clause in source.clauses.get(predicate, ())]
        is_complete |= bool(heads) and all(map(name_of, heads))
        for action in filter(name_of, heads):
            key = f"action_{name_of(action)}", len(arguments_of(action))
            kinds.setdefault(key, Observed(*key, {}))
    return list(kinds.values()), is_complete


def _facts(states: Sequence[_State], rules: Sequence[SourceClause], language: Language) -> list[Observed]:
    """Those of the sample, and those that the rules look for in a list, which random play may not have reached."""
    facts = _grouped([list(map(_unwrapped, state.facts)) for state in states])
    inside = {signature(part) for state in states[::10] for fact in state.facts for part in subterms(fact)}
    inside |= {signature(action) for state in states for action in state.actions} | {("action", 1), ("legal", 1)}
    for goal in (term for clause in rules for term in clause.terms() if signature(term) in LOOK_UPS):
        name, arity = signature(goal[1])
        if type(goal[2]) is Var and name and name.isidentifier() and (name, arity) not in inside:
            facts.setdefault((name, arity), Observed(name, arity, {}))
    is_defined = language.vocabulary.is_defined
    return [facts[key]._replace(is_hidden=is_defined((key[0], *range(key[1])))) for key in sorted(facts)]


def _with_named(kind: Observed, rules: Sequence[SourceClause], source: Source) -> Observed:
    """With the atoms that the rules put in its arguments, directly or by a variable, though play may not show them."""
    wanted = kind.name.removeprefix("action_"), kind.arity
    named: list[set[Term]] = [set() for _ in range(kind.arity)]
    for clause in rules if wanted not in source.clauses else ():
        terms = [term for term in clause.terms() if arguments_of(term)]
        for term in (term for term in terms if signature(term) == wanted):
            for atoms, argument in zip(named, arguments_of(term), strict=True):
                atoms.update(value for value in _choices(argument, terms) if isinstance(value, str))
    return kind._replace(named=named)


def _choices(argument: Term, goals: Sequence[Term]) -> Iterator[Term]:
    """Itself, and what a goal such as `X = a` or `member(X, [a, b])` makes it."""
    yield argument
    for name, *sides in goals if type(argument) is Var else ():
        if name in ("=", "member", "random_member") and len(sides) == 2 and sides[0] == argument:
            yield from sides[1] if isinstance(sides[1], list) else sides[1:]


def _unwrapped(fact: Term) -> Term:
    """`goal(on(a,b))` is of the kind `goal_on`, but `goal(a)` names an object."""
    return flat(fact) if signature(fact) == ("goal", 1) and arguments_of(fact[1]) else fact


def _examples(states: Sequence[_State]) -> dict[int, list[Term]]:
    """By sampled state, with each kind of action in turn. Any few of the first are from all over the sample."""
    by_kind: dict[object, dict[int, Term]] = defaultdict(dict)
    chance = Random(0)
    for number in chance.sample(range(len(states)), len(states)):
        for action in chance.sample(states[number].actions, len(states[number].actions)):
            by_kind[signature(action)].setdefault(number, action)
    examples: dict[int, list[Term]] = {}
    terms = 0
    for number, action in in_turn(own.items() for own in by_kind.values()):
        if number not in examples and len(examples) < _EXAMPLES and terms < _EXAMPLE_TERMS:
            facts, legal = states[number]
            examples[number] = [("action", action), ("legal", legal), *facts]
            terms += len(facts) + len(legal)
    return examples


def _variable_names(source: Source) -> dict[Place, list[str]]:
    names: dict[Place, list[str]] = defaultdict(list)
    clauses = [[one.head, one.body] for own in source.clauses.values() for one in own]
    for name, *arguments in filter(arguments_of, subterms(clauses)):
        # The term may be a fact, an action, a goal, a part of another, or a test with its example.
        kinds = [(prefix + name, len(arguments)) for prefix in ("", "action_", "goal_", "=")]
        for index, argument in enumerate(arguments):
            for kind in [*kinds, (name, len(arguments) - 1)] if type(argument) is Var else ():
                names[*kind, index].append(str(argument.name))
    return names
