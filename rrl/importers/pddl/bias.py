"""The bias of an imported domain: its types, and the modes of its actions and tests."""

from collections.abc import Iterator, Sequence
from itertools import product

from rrl.importers.pddl.clauses import paragraphs
from rrl.importers.pddl.derived_tests import DerivedTest
from rrl.importers.pddl.model import OBJECT, Action, Domain
from rrl.importers.pddl.names import Names, capitalised

COST = "Cost"


def bias_text(domain: Domain, names: Names, tests: Sequence[DerivedTest]) -> str:
    offered = [test for test in tests if test.offered]
    modes = _Modes(domain, offered)
    kinds, root = [], []
    if len(domain.actions) > 1:
        kinds = [f"action({modes.action(action, names)})" for action in domain.actions]
    elif (only := domain.actions[0]).parameters:
        variables = [f"{modes.label[type_name]}-{place}" for place, type_name in enumerate(only.parameters.values())]
        root = [_entry(f"action_{names.action[only.name]}", variables)]
    entries = [*kinds, *(entry for test in offered for entry in modes.entries(test)), *modes.equalities()]
    if domain.has_costs:
        entries += [f"step_cost(#{COST})", f"over_least(step_cost(#{COST}))"]
    return paragraphs(
        [
            f"% The tests that a policy for {domain.name} may use.",
            _section("types", modes.types() + ([f"{COST}: numeric"] if domain.has_costs or domain.functions else [])),
            _section("tests", entries),
            _section("root", root),
        ]
    )


def _section(name: str, entries: Sequence[str]) -> str:
    return "\n".join([f"begin({name})", *(f"  {entry}" for entry in entries), f"end({name})"]) if entries else ""


def _entry(name: str, arguments: Sequence[str]) -> str:
    return f"{name}({','.join(arguments)})" if arguments else name


class _Modes:
    def __init__(self, domain: Domain, tests: Sequence[DerivedTest]) -> None:
        self._domain = domain
        self.label = capitalised(domain.types, {COST})
        self._variable_types = {type_name for action in domain.actions for type_name in action.parameters.values()}
        self._variable_types.update(*(test.types for test in tests if len(test.types) > 1 or test.single))
        self._uses_object = OBJECT in self._variable_types or any(OBJECT in test.types for test in tests)

    def types(self) -> list[str]:
        """Supertypes first."""
        entries = [self.label[OBJECT]] if self._uses_object else []
        for name in sorted(self._domain.parents, key=lambda name: len(self._domain.lineage(name))):
            parent = self._domain.parents[name]
            has_parent = parent != OBJECT or self._uses_object
            entries.append(f"{self.label[name]}: {self.label[parent]}" if has_parent else self.label[name])
        return entries

    def action(self, action: Action, names: Names) -> str:
        return _entry(names.action[action.name], [f"-{self.label[name]}" for name in action.parameters.values()])

    def equalities(self) -> list[str]:
        widest = (self._widened(name) for name in self._domain.types if name in self._variable_types)
        return [f"+{label} == +{label}" for label in dict.fromkeys(widest)]

    def entries(self, test: DerivedTest) -> Iterator[str]:
        if test.narrows and self._widened(test.types[0]) == self.label[test.types[0]]:
            return
        cost = [f"#{COST}"] if test.numeric else []
        for arguments in self._argument_modes(test):
            yield _entry(test.name, [*arguments, *cost])
        if test.negated:
            yield f"not {test.name}(+{self._widened(test.types[0])})"

    def _argument_modes(self, test: DerivedTest) -> Iterator[Sequence[str]]:
        if test.single:
            yield from product(self._either(test.types[0]))
            return
        # Some argument is always in use: a test of new variables alone would list the whole relation.
        for anchor, type_name in enumerate(test.types):
            before = [[f"-{self.label[name]}"] for name in test.types[:anchor]]
            yield from product(*before, [f"+{self._widened(type_name)}"], *map(self._either, test.types[anchor + 1 :]))
        if test.varies or not test.types:
            yield ["_"] * len(test.types)

    def _either(self, type_name: str) -> list[str]:
        own, widened = self.label[type_name], self._widened(type_name)
        return [f"+-{own}"] if own == widened else [f"+{widened}", f"-{own}"]

    def _widened(self, type_name: str) -> str:
        """The widest type of a variable that may hold such an object: what is `at` a place may be a spanner."""
        wider = [name for name in self._domain.lineage(type_name) if name in self._variable_types]
        return self.label[wider[-1] if wider else type_name]
