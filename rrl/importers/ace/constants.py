"""The constants that `#` stands for: those seen in the examples, a generator's, and discretised thresholds."""

import math
from collections.abc import Sequence
from functools import cache

from rrl.config.induction import InductionSettings
from rrl.errors import InputError
from rrl.importers.ace.database import KEY, Database
from rrl.importers.ace.predicates import MODEL
from rrl.importers.ace.settings import Settings
from rrl.logic.terms import LOOK_UP, Items, Term, Var, arguments_of, conjoin, conjuncts, signature, spell, variables
from rrl.trees.discretise import Sample, entropy_cuts, equal_frequency_cuts, numbers_in
from rrl.trees.queries import commonest, no_values
from rrl.trees.tallies import Targets


class Constants:
    """Lists the constants or thresholds that each `#` of a mode stands for, from the training examples alone."""

    def __init__(self, database: Database, settings: Settings, induction: InductionSettings) -> None:
        self._database, self._settings, self._induction = database, settings, induction
        self._answers = cache(self._answers_of)
        self._training: tuple[Sequence[int], Targets]

    def train_on(self, rows: Sequence[int], targets: Targets) -> None:
        """Thresholds depend on labels, so they come from these examples alone."""
        self._training = rows, targets

    def seen(self, variable: Var, goal: Term) -> tuple[Term, ...]:
        return commonest(self._answers(variable, goal)[1], self._induction.max_constants)

    def generated(self, generator: Term) -> tuple[list[Var], list[Sequence[Term]]]:
        """The variables of `Examples*Each*Template: Goal`, and their values."""
        if signature(generator) != (":", 2):
            raise InputError("expected a generator, as in #(10*5*C: colour(_,C), colour(+X,C))")
        _, template, goal = generator
        examples = each = math.inf
        if signature(template) == ("*", 2) and signature(template[1]) == ("*", 2):
            (_, examples, each), template = map(_limit, template[1]), template[2]
        if self._settings.target.keys:
            examples, each = 1, examples * each
        names = variables(template)
        answer: Term = names[0] if len(names) == 1 else Items(names)
        goal = conjoin(map(self._with_thresholds, conjuncts(goal)))
        found: dict[int, dict[str, Term]] = {}
        for index, term in zip(*self._answers(answer, goal), strict=True):
            if index < examples and len(found.setdefault(index, {})) < each:
                found[index][repr(term)] = term
        distinct = {text: term for own in found.values() for text, term in own.items()}
        return names, [[term] if len(names) == 1 else term for term in distinct.values()]

    def _answers_of(self, answer: Term, goal: Term) -> tuple[Sequence[int], list[Term]]:
        # With keys, every example sees all the facts.
        rows = self._database.rows[:1] if self._settings.target.keys else self._database.rows
        try:
            return self._database.solutions(answer, goal, rows)
        except InputError as error:
            raise InputError(no_values(error)) from None

    def _with_thresholds(self, goal: Term) -> Term:
        match goal:
            case ("threshold", source, list(numbers), threshold):
                return (LOOK_UP, threshold, self._thresholds(source, numbers))
            case ("discretized", source, list(numbers), thresholds):
                return ("=", thresholds, self._thresholds(source, numbers))
        return goal

    def _thresholds(self, source: Term, numbers: Sequence[Var]) -> Items:
        (rows, targets), settings = self._training, self._settings
        sample: Sample = set()
        for number in numbers:
            sample |= numbers_in(*self._database.solutions(number, self._of_one_example(source, numbers), rows))
        asked = self._bounds(source)
        most = self._induction.max_thresholds if asked is None else asked
        if settings.value("discretize", "entropy") == "equal_freq":
            return Items(equal_frequency_cuts(sample, most))
        return Items(entropy_cuts(sample, targets, most, stop_early=asked is None))

    def _bounds(self, source: Term) -> int | None:
        """How many thresholds the settings ask for."""
        for _, (goal, *rest) in self._settings.all("to_be_discretized"):
            if signature(goal) == signature(source) and len(rest) == 2:
                return self._settings.whole("to_be_discretized", rest[0])
        given = self._settings.value("discretization", "none")
        bounds = given[1] if signature(given) == ("bounds", 1) else given
        return None if given == "none" else self._settings.whole("discretization", bounds)

    def _of_one_example(self, source: Term, numbers: Sequence[Var]) -> Term:
        """With keys, the goal's first other variables are taken to be the key."""
        count = len(self._settings.target.keys)
        keys = [one for one in variables(arguments_of(source)) if one not in numbers][:count]
        if not count:
            return source
        if len(keys) < count:
            raise InputError(f"{spell(source)} needs the example's key as its first argument, to be discretised")
        return (",", (LOOK_UP, (KEY, *keys), MODEL), source)


def _limit(count: Term) -> float:
    return count if type(count) is int else math.inf
