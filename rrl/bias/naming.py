"""Readable names for a tree's variables, from the types in the bias."""

import re
from collections import Counter

from rrl.bias.modes import Bias
from rrl.logic.definitions import definition_of, is_invented
from rrl.logic.terms import (
    GAPS,
    Conjunction,
    Literal,
    Var,
    arguments_of,
    name_of,
    signature,
    spell,
    substitute,
    variables,
    without_negations,
)


class Namer:
    """Gives a tree's numbered variables names such as `Block` and `Block2`, from the types and labels in the bias."""

    def __init__(self, bias: Bias | None) -> None:
        self._types: dict[tuple[str | None, int, int], str] = {}
        self._given: dict[tuple[str | None, int, int], str] = {}
        if bias is not None:
            numbers = [Var(number) for number in range(len(bias.root_types))]
            labels = bias.root_labels or numbers
            root = substitute(bias.root, dict(zip(numbers, labels, strict=True)))
            self._learn(root, dict(zip(labels, bias.root_types, strict=True)))
            for mode in bias.all_modes():
                self._learn(mode.literals, {placeholder: kind.type for placeholder, kind in mode.arguments})

    def _learn(self, literals: Conjunction, types: dict[Var, str | None]) -> None:
        for literal in without_negations(literals):
            for position, argument in enumerate(arguments_of(literal)):
                if type(argument) is not Var:
                    continue
                if given := re.search(r"-(?!E$)([A-Z]\w*)$", str(argument.name), re.ASCII):
                    self._given.setdefault((*signature(literal), position), given[1])
                if (kind := types.get(argument)) and re.match("[A-Za-z]", kind):
                    self._types.setdefault((*signature(literal), position), kind[0].upper() + kind[1:])

    def _stem(self, literal: Literal, position: int) -> str:
        if given := self._given.get((*signature(literal), position)):
            return given
        if name_of(literal) in GAPS:
            return "Gap"
        if is_invented(name_of(literal)):
            own = (clause.head[position] for clause in definition_of(literal[0]).clauses)
            return next((found[0] for one in own if (found := re.match("(?!E$)[A-Z][A-Za-z]*", spell(one)))), "X")
        kind = re.sub(r"\W", "", self._types.get((*signature(literal), position), "X"), flags=re.ASCII)
        return f"Goal{kind}" if str(name_of(literal)).startswith("goal_") else "X" if kind == "E" else kind

    def names(self, body: Conjunction) -> dict[Var, Var]:
        """A name for each variable of a rule. Rules that start alike get the same names for that part."""
        names: dict[Var, Var] = {}
        counts: Counter[str] = Counter()
        for literal in without_negations(body):
            for position, argument in enumerate(arguments_of(literal)):
                for variable in variables(argument):
                    stem = self._stem(literal, position)
                    while variable not in names:
                        counts[stem] += 1
                        name = Var(stem if counts[stem] == 1 else f"{stem}{counts[stem]}")
                        if name not in names.values():
                            names[variable] = name
        return names
