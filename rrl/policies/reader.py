"""Reads a policy file as data. Its rules may call only the problem's tests, comparisons and negation."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rrl.compiler.language import Language
from rrl.compiler.policy_checks import check_arithmetic
from rrl.compiler.vocabulary import POLICY_HEADS, TABLE_TESTS
from rrl.errors import InputError, place, suggestion
from rrl.files import read_text
from rrl.logic.decision_list import Rule, tree_of
from rrl.logic.definitions import is_invented
from rrl.logic.leaves import leaf_of_rules
from rrl.logic.prolog_text import show
from rrl.logic.terms import (
    ARITHMETIC_COMPARISONS,
    GAPS,
    LOOK_UP,
    NOT,
    Conjunction,
    Literal,
    Term,
    Var,
    arguments_of,
    compound,
    conjoin,
    conjuncts,
    exact,
    flat,
    is_action,
    is_comparison,
    is_fact,
    is_negation,
    name_of,
    occurrences,
    rewrite,
    signature,
    tests_in,
)
from rrl.logic.tree import Tree
from rrl.native.terms import MOST_DEPTH, Empty
from rrl.policies.invented_reader import InventedTests
from rrl.policies.writer import LIBRARY_LOADS, OWN_PREFIX, SHARE_NAME
from rrl.prolog.clauses import Steadiness
from rrl.prolog.reading import read_clauses


def read_policy(path: Path, language: Language, warn: Callable[[str], None] = lambda message: None) -> Tree:
    clauses = read_clauses(read_text(path), path, language.knowledge.module)
    invented = InventedTests(path, clauses, language.vocabulary)
    rules, heads, doubts = [], set(), _Doubts(language)
    for line, clause in (one for at, one in enumerate(clauses) if at not in invented.places):
        if signature(clause) in ((":-", 1), ("?-", 1)) and not _is_for_stock_prolog(clause[1]):
            raise InputError("a policy is data, and its directives are never run; remove this one", path, line)
        head, body = clause[1:] if signature(clause) == (":-", 2) else (clause, "true")
        head = compound(str(name_of(head)).removeprefix(OWN_PREFIX), *arguments_of(head))
        if name_of(head) in POLICY_HEADS and _is_rule(head):
            heads.add(name_of(head))
            try:
                rules.append(_RuleReader(language, invented).rule(head, exact(body)))
            except InputError as error:
                raise InputError(error.message, path, line) from None
            for warning in doubts.about(rules[-1].body):
                warn(place(path, line) + warning)
    for line, body in invented.bodies():
        for warning in doubts.about(body):
            warn(place(path, line) + warning)
    if len(heads) != 1:
        raise InputError("a policy needs rules for one of q(Value, Count, E) and p(optimal, Count, E)", path)
    leaf = leaf_of_rules(str(heads.pop()), [rule.value for rule in rules])
    # In Prolog, each rule draws afresh.
    share = all(language.compiler.steadiness(one) != Steadiness.RANDOM for rule in rules for one in rule.body)
    return tree_of([rule._replace(value=leaf.value(rule.value)) for rule in rules], leaf.labels, share)


def _is_for_stock_prolog(directive: Term) -> bool:
    """One that rrl itself writes."""
    return name_of(directive) in ("encoding", SHARE_NAME) or directive in LIBRARY_LOADS


def _is_rule(head: Term) -> bool:
    """Not a helper for a test that happens to be named p or q."""
    return 1 <= len(arguments_of(head)) <= 3 and (type(head[1]) is not Var or len(head) == 4)


class _RuleReader:
    def __init__(self, language: Language, invented: InventedTests) -> None:
        self.language, self.invented = language, invented
        self.example: Var | None = None
        self.numbers: dict[Var, Var] = {}  # of the variables in use
        self.count = self.literals = 0

    def rule(self, head: Term, body: Term) -> Rule:
        name, value, *rest = head
        leaf_of_rules(name, [value]).value(value)  # so that a wrong one is refused at its line
        self.example = rest[-1] if rest and type(rest[-1]) is Var else None
        goals = [goal for goal in conjuncts(body) if goal != "true"]
        goals = goals[:-1] if goals[-1:] == ["!"] else goals
        return Rule(value, rest[0] if rest and isinstance(rest[0], int) else 0, tuple(map(self.literal, goals)))

    def literal(self, goal: Term) -> Literal:
        self.literals += 1
        if self.literals > MOST_DEPTH:  # the engine recurses on them
            raise InputError(f"a rule has more than {MOST_DEPTH:,} tests; move some to a rule of the knowledge base")
        goal = self.plain(goal)
        name = name_of(goal)
        if is_negation(goal):
            outside = dict(self.numbers)
            inner = conjoin(map(self.literal, conjuncts(goal[1])))
            self.numbers = outside  # what it binds is undone
            return (NOT, inner)
        if name is None or name in ("!", ";", "->", ":"):
            raise InputError(f"{show(goal)} cannot stand here; a rule is tests and comparisons, then one cut")
        if is_comparison(goal):
            self.check_comparison(goal)
        else:
            goal = self.invented.resolved(self.without_example(goal))
            if name_of(goal) in GAPS and len(goal) == 3 and type(goal[1]) is str:
                _admit(self.language, (goal[1], goal[2]))
            elif signature(goal) != (LOOK_UP, 1) or not is_fact(goal[1]):
                _admit(self.language, goal)
        if self.example in set(occurrences(goal)):
            raise InputError(f"in {show(goal)}, the example may only be the last argument")
        return rewrite(goal, self.numbered)

    def plain(self, goal: Term) -> Term:
        """The goal without the notation that the writer needs for stock Prolog."""
        match goal:
            case (":", "lists", ("member", fact, example)) if example == self.example and name_of(fact):
                vocabulary = self.language.vocabulary
                return fact if vocabulary.knows(fact) and vocabulary.is_looked_up(fact) else goal
        return goal.name if type(goal) is Empty else goal

    def numbered(self, variable: Var) -> Var:
        if variable not in self.numbers:
            self.numbers[variable] = Var(self.count)
            self.count += 1
        return self.numbers[variable]

    def without_example(self, goal: Term) -> Literal:
        goal = flat(goal)
        if self.example is not None and arguments_of(goal)[-1:] == (self.example,):
            return flat(compound(*goal[:-1]))
        return goal

    def check_comparison(self, goal: Term) -> None:
        unbound = [side for side in goal[1:] if not self.numbers.keys() >= set(occurrences(side))]
        if len(unbound) > (goal[0] in ("=", "\\=")):
            raise InputError(f"{show(goal)} compares a variable that no earlier test binds")
        for side in goal[1:] if goal[0] in ARITHMETIC_COMPARISONS else ():
            check_arithmetic(side)


def must_fit(tree: Tree, language: Language) -> None:
    """Refuse a tree from another problem whose tests this one lacks."""
    admit_tests([*tree.root, *(literal for node in tree.nodes for literal in node.test)], language)


def admit_tests(literals: Iterable[Literal], language: Language) -> None:
    """Refuse literals that a policy for this problem could not have."""
    for test in (test for literal in literals for test in tests_in(literal)):
        _admit(language, test)


def _admit(language: Language, test: Literal) -> None:
    vocabulary, name, arity = language.vocabulary, str(name_of(test)), len(arguments_of(test))
    if vocabulary.knows(test):
        return
    if is_invented(name):
        return vocabulary.declare(test)
    if vocabulary.is_defined(test):
        # Outside the bias, a stranger's file must not reach a predicate that has effects.
        if language.knowledge.is_harmless(name, arity + 1):
            return vocabulary.declare(test)
    elif name.startswith(("action_", "goal_")) or (name, arity) in TABLE_TESTS or language.bias.is_derived:
        return vocabulary.declare(test)
    known = map(_indicator, language.bias.tests())
    raise InputError(f"{_indicator(test)} is not one of the problem's tests{suggestion(_indicator(test), known)}")


class _Doubts:
    """Finds the actions and facts that are admitted though the bias lacks them, and that the problem never names.

    Any kind of action is admitted. So is any fact under a derived bias, since its sample may have missed some.
    """

    def __init__(self, language: Language) -> None:
        self._language, tests = language, list(language.bias.tests())
        self._actions = list(dict.fromkeys(map(_indicator, filter(is_action, tests))))
        self._tests = list(dict.fromkeys(map(_indicator, tests)))

    def about(self, body: Conjunction) -> Iterator[str]:
        language = self._language
        for test in (test for literal in body for test in tests_in(literal)):
            name, indicator = str(name_of(test)), _indicator(test)
            if is_action(test):
                kind, listed = "action", self._actions
                is_strange = bool(listed) and not any(one.startswith(f"{name}/") for one in listed)
            else:
                kind, listed = "fact", self._tests
                is_strange = language.bias.is_derived and indicator not in listed
                is_strange = is_strange and language.vocabulary.is_looked_up(test)
            if is_strange and not language.knowledge.mentions(re.sub("^(action|goal)_", "", name)):
                yield f"{indicator} may never hold: the problem names no such {kind}{suggestion(indicator, listed)}"


def _indicator(test: Literal) -> str:
    return f"{name_of(test)}/{len(arguments_of(test))}"
