"""Fixed spaces for a relational problem: a number for each action, and a vector for each view."""

import random
import warnings
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rrl.errors import InputError
from rrl.logic.terms import Term, arguments_of, compound, is_number, name_of, signature, spell
from rrl.policies.policy import Decision
from rrl.problem.problem import Problem
from rrl.seeds import derive_seed
from rrl.worlds.world import CALLER, Batch

Vector = NDArray[np.float32]
Mask = NDArray[np.int8]
Offer = dict[int, Term]  # legal actions by their index, in order

SURVEYED_DECISIONS = 5000
_SURVEYED_AN_EPISODE = 200
_OPEN_ENDED_SPARE = 256
_LARGEST = float(np.finfo(np.float32).max) / 2  # so that the width of the space is finite too
_REMEMBERED = 1 << 16  # facts
_BLANK = "#"  # stands in a fact for a number that is measured


class Encoding:
    """A problem does not list its facts and actions, so seeded random play finds them."""

    def __init__(self, problem: Problem, survey: int, spare_actions: int | None) -> None:
        self.teams: list[Term] = []
        decisions = list(self._survey(problem, survey))
        if not decisions:
            raise InputError("no start has a decision to make; check the starts and pre", problem.config.path)
        self.teams.sort(key=spell)
        self.actions = sorted({action for one in decisions for action in one.actions}, key=spell)
        self._index_of = {action: index for index, action in enumerate(self.actions)}
        spare = self._usual_spare(decisions) if spare_actions is None else spare_actions
        self.action_count = len(self.actions) + spare
        self._identifying = _identifying_numbers([one.facts for one in decisions])
        widths = {key: len(numbers) for one in decisions for key, numbers in map(self._split, one.facts)}
        self.features: list[str] = []
        self._column_of: dict[Term, int] = {}
        for key in sorted(widths, key=spell):
            self._column_of[key] = len(self.features)
            name = spell(key).replace(spell(_BLANK), _BLANK)
            self.features += [name, *(f"{name}[{index}]" for index in range(widths[key]))]
        self._blank = array("f", [0]) * max(len(self.features), 1)
        self._cells: dict[Term, list[tuple[int, float]]] = {}

    def _survey(self, problem: Problem, count: int) -> Iterator[Decision]:
        chance, left = random.Random(0), count
        while left > 0:
            episode = problem.world.reset(Batch(derive_seed(0, "survey", left), CALLER, CALLER))
            try:
                self.teams = list({*self.teams, *(team for team, _ in episode.views().values())})
                left -= episode.decision is None
                while (decision := episode.decision) and decision.step < _SURVEYED_AN_EPISODE and left > 0:
                    yield decision
                    left -= 1
                    episode.step(chance.randrange(len(decision.actions)))
            finally:
                episode.close()

    def _usual_spare(self, decisions: Sequence[Decision]) -> int:
        early = {action for one in decisions[: len(decisions) // 2 + 1] for action in one.actions}
        still_finding = len(early) < len(self.actions)
        return max(_OPEN_ENDED_SPARE * still_finding, *(len(one.actions) for one in decisions))

    def _split(self, fact: Term) -> tuple[Term, list[float]]:
        return _split(fact, self._identifying.get(signature(fact), 0))

    def vector_space(self) -> spaces.Space[Any]:
        return spaces.Box(-_LARGEST, _LARGEST, (len(self._blank),), np.float32)

    def vector(self, facts: Sequence[Term]) -> Vector:
        vector = self._blank[:]  # setting single items takes NumPy several times as long
        if len(self._cells) > _REMEMBERED:
            self._cells.clear()
        for fact in facts:
            if (cells := self._cells.get(fact)) is None:
                cells = self._cells[fact] = self._cells_of(fact)
            for column, value in cells:
                vector[column] = value
        return np.array(vector, np.float32)

    def _cells_of(self, fact: Term) -> list[tuple[int, float]]:
        """The columns that a fact sets, with their values."""
        key, numbers = self._split(fact)
        if (column := self._column_of.get(key)) is None:
            return []
        return list(enumerate([1.0, *(min(max(number, -_LARGEST), _LARGEST) for number in numbers)], column))

    def offer(self, actions: Sequence[Term]) -> Offer:
        """The actions by index. One that the survey missed borrows a spare index, for this decision only."""
        indices = list(map(self._index_of.get, actions))
        offered = {index: action for index, action in zip(indices, actions, strict=True) if index is not None}
        if len(offered) < len(actions):
            self._lend(offered, actions)
        return {index: offered[index] for index in sorted(offered)}

    def _lend(self, offered: Offer, actions: Sequence[Term]) -> None:
        unknown = [action for action in actions if action not in self._index_of]
        offered |= zip(range(len(self.actions), self.action_count), unknown, strict=False)
        if len(offered) < len(actions):
            message = "the action space has no room for some legal actions; give more spare_actions, or a longer survey"
            if not offered:
                raise InputError(message)
            # Raising would end a long run, which can go on without them.
            warnings.warn(message, stacklevel=1)

    def mask(self, offered: Offer) -> Mask:
        mask = bytearray(self.action_count)
        for index in offered:
            mask[index] = 1
        return np.frombuffer(mask, np.int8)

    def info(self, facts: Sequence[Term], offered: Offer) -> dict[str, Any]:
        return {"facts": list(facts), "legal_actions": list(offered.items())}


def _split(fact: Term, identifying: int) -> tuple[Term, list[float]]:
    """The fact with blanks for all but its first so many numbers, and the numbers taken out."""
    arguments = list(arguments_of(fact))
    places = [place for place, argument in enumerate(arguments) if is_number(argument)][identifying:]
    key = compound(str(name_of(fact)), *(_BLANK if place in places else one for place, one in enumerate(arguments)))
    return key, [arguments[place] for place in places]


def _identifying_numbers(views: Sequence[Sequence[Term]]) -> dict[tuple[str | None, int], int]:
    """For each relation, how many of its first numbers it takes to tell its facts in one view apart."""
    counts: dict[tuple[str | None, int], int] = {}
    for view in views:
        relations: dict[tuple[str | None, int], set[Term]] = {}
        for fact in view:
            relations.setdefault(signature(fact), set()).add(fact)
        for relation, facts in relations.items():
            count = counts.get(relation, 0)
            while count < relation[1] and len(facts) > 1 and len({_split(one, count)[0] for one in facts}) < len(facts):
                count += 1
            counts[relation] = count
    return counts
