"""Looks for the smallest priority lists of least regret, by iterated local search."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rrl.logic.tree import Tree
from rrl.trees.list_fit import ListFit, Rule, Rules

PRICES = (0.03, 0.01, 0.003, 0.001, 0.0001)  # of a unit of size, as a share of the regret of random play
_CAUTIONS = (1, 3, 30)  # how many times a wrong match counts while rules are added
_RIVAL = 3  # a list without regret that is larger than the best by more is not worth judging
_PATIENCE, _FINAL_PATIENCE = 8, 30  # shakes without gain: at one price, and once there is no regret


class Judged(NamedTuple):
    """A policy with its regret and its size."""

    regret: float
    size: float
    tree: Tree

    def cost(self, price: float) -> tuple[bool, float]:
        """Lower is better. No regret at all is worth any size."""
        return self.regret > 0, self.regret + price * self.size


class ListSearch:
    """Lowers the price of size step by step, and at each shakes the best list: it forgets rules, and finds others.

    A list without regret proves little, since covering nearly always finds one. It is the smallest such list that
    also plays larger instances.
    """

    def __init__(self, fit: ListFit, judge: Callable[[Tree], tuple[float, float]] | None, seed: int) -> None:
        """`judge` gives a list's true regret, and the work that this took. Without one, the fit's regret counts."""
        self._fit, self._judge, self._chance = fit, judge, random.Random(seed)
        self._judging = 0.0
        self.tried: dict[Rules, Judged] = {}

    @property
    def work(self) -> float:
        """A count that grows with the time spent, but is the same on every machine."""
        return self._fit.work + self._judging

    def run(self, most_work: float, prices: Sequence[float] = PRICES) -> Iterator[Judged]:
        """The best list after each price. Each price gets a share of the work that is left."""
        fit, end = self._fit, self.work + most_work
        for done, price in enumerate(prices):
            share = self.work + (end - self.work) / (len(prices) - done)
            self._try(fit.polished(fit.covered((), _CAUTIONS[-1], price), price))
            if done and self._cost(self._best(price), price)[0]:
                self._try(fit.polished(self._best(price), price))
            best, idle = self._best(price), 0
            while True:
                is_exact = not self.tried[best].regret
                if idle >= (_FINAL_PATIENCE if is_exact else _PATIENCE) or self.work > (end if is_exact else share):
                    break
                shaken, idle = self._shaken(best, price), idle + 1
                if is_exact and (fit.regret(shaken) or fit.size(shaken) > fit.size(best) + _RIVAL):
                    continue
                if self._cost(self._try(shaken), price) < self._cost(best, price):
                    idle = 0
                best = min(shaken, best, key=lambda rules: self._cost(rules, price))
            yield self.tried[best]
            if is_exact or self.work > end:
                return

    def _cost(self, rules: Rules, price: float) -> tuple[bool, float]:
        has_regret, cost = self.tried[rules].cost(price)
        return has_regret, round(cost, 12)

    def _best(self, price: float) -> Rules:
        return min(self.tried, key=lambda rules: self._cost(rules, price))

    def _try(self, rules: Rules) -> Rules:
        if rules not in self.tried:
            tree = self._fit.tree(rules)
            regret, work = self._judge(tree) if self._judge else (self._fit.regret(rules), 0)
            self._judging += work
            self.tried[rules] = Judged(regret, self._fit.size(rules), tree)
        return rules

    def _shaken(self, rules: Rules, price: float) -> Rules:
        chance = self._chance
        forgotten = [rule for rule in rules if chance.random() < 0.5] or rules
        banned = [Rule(table, tuple(one for one in own if chance.random() < 0.5)) for table, own in forgotten]
        kept = tuple(rule for rule in rules if rule not in forgotten)
        return self._fit.polished(self._fit.covered(kept, chance.choice(_CAUTIONS), price, banned), price)


def front(policies: Sequence[Judged]) -> list[Judged]:
    """Those that no smaller one matches in regret, the smallest first."""
    kept: list[Judged] = []
    for policy in sorted(policies, key=lambda policy: (policy.size, policy.regret)):
        if not kept or policy.regret < kept[-1].regret:
            kept.append(policy)
    return kept
