"""Fits the rules of a priority list to weighted states in which each action has a regret."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.logic.priority_list import list_tree
from rrl.logic.terms import Conjunction
from rrl.logic.tree import Tree
from rrl.native.rules import RuleSearch
from rrl.trees.arrays import Floats, Ints
from rrl.trees.features import FeatureTable, packed, unpacked

type Rules = tuple[Rule, ...]

MOST_CONDITIONS = 5  # that one search gives a rule
_BEAM, _PASSES = 2, 3
_CALL = 20_000  # the work that a search takes besides its passes over rows
_SLIGHT = 1e-12  # a gain that may be rounding


class Rule(NamedTuple):
    """A kind of action, by the place of its table, and some of that table's conditions."""

    table: int
    conditions: tuple[int, ...]


class ListFit:
    """The objective "regret": the weighted regret of a list, as a share of random play's, plus a price for its size.

    States that no feature tells apart, and whose actions have the same regrets, are merged.
    """

    def __init__(
        self,
        root: Conjunction,
        tables: Sequence[FeatureTable],
        states: Ints,
        regrets: Floats,
        weights: Floats,
        most_rules: int,
    ) -> None:
        """`states` numbers the state of each row, in order and from 0. `weights` is by state."""
        self._root, self._most_rules = root, most_rules
        self.looks = _looks(tables, len(states))  # by row: equal where no feature differs
        numbers, kept = _merged_states(states, self.looks, regrets)
        places = (np.cumsum(kept) - 1).astype(np.int32)
        self._states, self._regrets = numbers[states[kept]], regrets[kept]
        self._random = np.bincount(self._states, self._regrets) / np.bincount(self._states)
        self._tables = [
            table._replace(
                rows=places[table.rows[kept[table.rows]]],
                columns=packed(unpacked(table.columns, len(table.rows))[:, kept[table.rows]]),
            )
            for table in tables
        ]
        self._searches = [
            RuleSearch(table.columns, self._states[table.rows], self._regrets[table.rows]) for table in self._tables
        ]
        self._sizes = [np.array([condition.size for condition in table.conditions]) for table in self._tables]
        merged = np.bincount(numbers, weights)
        self._weights = merged / (float((merged * self._random).sum()) or 1)
        self._calls = 0
        self._firing = lru_cache(maxsize=4096)(self._firing_of)

    @property
    def work(self) -> float:
        """A count that grows with the time spent on searches, but is the same on every machine."""
        return sum(search.work for search in self._searches) + _CALL * self._calls

    def tree(self, rules: Rules) -> Tree:
        return list_tree(self._root, [self._tables[table].body(conditions) for table, conditions in rules])

    def size(self, rules: Rules) -> float:
        return sum(self._base_size(table) + float(self._sizes[table][list(chosen)].sum()) for table, chosen in rules)

    def regret(self, rules: Rules) -> float:
        return float((self._weights * self._regret_by_state(rules)).sum())

    def covered(self, rules: Rules, caution: float, price: float, banned: Sequence[Rule] = ()) -> Rules:
        """With rules added at the end, for the states in which none fires, and without the `banned` conditions."""
        while len(rules) < self._most_rules:
            rule = self._best_rule(self._reaching(rules), self._random, caution, price, 0, banned=banned)
            if rule is None:
                break
            rules = (*rules, rule)
        return rules

    def polished(self, rules: Rules, price: float) -> Rules:
        """With the best replacement and insertion at each position, and without the rules that do not pay."""
        for _ in range(_PASSES):
            before, place = rules, 0
            while place <= len(rules):
                above, reaching = rules[:place], self._reaching(rules[:place])
                if place < len(rules):
                    old, below = rules[place], rules[place + 1 :]
                    worth = self.regret(above + below) - self.regret(rules) - price * self.size((old,))
                    new = self._best_rule(reaching, self._regret_by_state(below), 1, price, max(worth, 0), old)
                    if new is None and worth <= 0:
                        rules = above + below
                        continue
                    rules = (*above, new or old, *below)
                if len(rules) < self._most_rules:
                    new = self._best_rule(reaching, self._regret_by_state(rules[place:]), 1, price, 0)
                    if new:
                        rules, place = (*above, new, *rules[place:]), place + 1
                place += 1
            if rules == before:
                break
        return rules

    def _base_size(self, table: int) -> float:
        return 1 + len(self._tables[table].action)

    def _best_rule(
        self,
        weights: Floats,
        fallbacks: Floats,
        caution: float,
        price: float,
        to_beat: float,
        near: Rule | None = None,
        banned: Sequence[Rule] = (),
    ) -> Rule | None:
        """The rule that is worth most, if that is more than `to_beat`. Its search also starts from parts of `near`."""
        self._calls += len(self._searches)
        best, at_stake = None, float((weights * fallbacks).sum())
        for table, (search, sizes) in enumerate(zip(self._searches, self._sizes, strict=True)):
            base = price * self._base_size(table)
            if at_stake <= to_beat + base:
                continue
            allowed = np.ones(len(sizes), dtype=np.uint8)
            allowed[[condition for rule in banned if rule.table == table for condition in rule.conditions]] = 0
            own = near.conditions if near and near.table == table else ()
            beginnings = dict.fromkeys([(), *(own[:at] + own[at + 1 :] for at in range(len(own)))])
            found = search.best(
                weights, fallbacks, sizes, allowed, caution, price, to_beat + base + _SLIGHT, _BEAM, MOST_CONDITIONS,
                list(beginnings),
            )  # fmt: skip
            # A rule with no test would only cut the list short.
            if found and (found[1] or self._tables[table].action):
                best, to_beat = Rule(table, found[1]), found[0] - base
        return best

    def _firing_of(self, rule: Rule) -> tuple[NDArray[np.bool_], Floats]:
        """By state: whether the rule fires, and the mean regret of its matches."""
        table = self._tables[rule.table]
        flags = unpacked(table.columns[[condition // 2 for condition in rule.conditions]], len(table.rows))
        rows = table.rows[(flags != np.array(rule.conditions, dtype=np.int64)[:, None] % 2).all(axis=0)]
        counts = np.bincount(self._states[rows], minlength=len(self._random))
        return counts > 0, np.bincount(self._states[rows], self._regrets[rows], len(counts)) / np.maximum(counts, 1)

    def _regret_by_state(self, rules: Rules) -> Floats:
        regrets = self._random
        for fires, own in map(self._firing, reversed(rules)):
            regrets = np.where(fires, own, regrets)
        return regrets

    def _reaching(self, rules: Rules) -> Floats:
        """The weights of the states in which none of the rules fires."""
        weights = self._weights
        for fires, _ in map(self._firing, rules):
            weights = np.where(fires, 0, weights)
        return weights


def _looks(tables: Sequence[FeatureTable], count: int) -> Ints:
    by_row: list[list[object]] = [[] for _ in range(count)]
    for number, table in enumerate(tables):
        features = np.packbits(unpacked(table.columns, len(table.rows)), axis=0).T
        for row, own in zip(table.rows.tolist(), features, strict=True):
            by_row[row] += [number, own.tobytes()]
    numbers: dict[tuple[object, ...], int] = {}
    return np.array([numbers.setdefault(tuple(own), len(numbers)) for own in by_row], dtype=np.int32)


def _merged_states(states: Ints, looks: Ints, regrets: Floats) -> tuple[Ints, NDArray[np.bool_]]:
    """Each state's number once equal ones are merged, and whether each row is of the first such state."""
    rows: list[list[tuple[int, float]]] = [[] for _ in range(states[-1] + 1)]
    rounded = np.ldexp(regrets, -np.frexp(regrets.max())[1]).astype(np.float32)  # at any scale of rewards
    for state, look, regret in zip(states.tolist(), looks.tolist(), rounded.tolist(), strict=True):
        rows[state].append((look, regret))
    numbers: dict[tuple[tuple[int, float], ...], int] = {}
    merged = np.array([numbers.setdefault(tuple(sorted(own)), len(numbers)) for own in rows], dtype=np.int32)
    return merged, np.isin(states, np.unique(merged, return_index=True)[1])
