"""Expands the states of a problem within a budget, and enumerates all that its small starts can reach."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple

from rrl.seeds import derive_seed
from rrl.worlds.breadth import NARROW, ORDINARY, Breadth
from rrl.worlds.world import StateSpace, Successor

_DRAWS, _MOST_DRAWS = 300, 6000  # of starts: at a time, and in all
_FURTHER, _MOST_FURTHER = 2000, 50_000  # the same, among states that are already expanded
_FIRST_OF_A_SIZE = 3  # starts that are tried before a larger size is
_AT_ONCE = 200  # states in one question
_TYPICAL = 100  # decisions, before which their mean work may mislead
_TRANSITION = 30  # facts that take as long as the rest of a transition
_SAMPLE = 0.3  # of the limits: enough for a sample, where not all the starts will fit


class Limits(NamedTuple):
    """How far a search may go."""

    states: int
    facts: int  # of all its states
    work: int  # facts of all the successors that it works out, as a measure of time
    decisions: int  # actions tried


class Start(NamedTuple):
    """A state in which episodes begin, with its size in facts and how often it was drawn."""

    size: int
    state: int
    draws: int


class Explorer:
    """The part of a state space that has been expanded. Trying one action in one state counts as a decision."""

    def __init__(self, space: StateSpace, limits: Limits, breadth: Breadth = NARROW) -> None:
        self.space, self.limits, self.decisions, self._breadth = space, limits, 0, breadth
        self.is_cut = False  # the limits have stopped it
        self.expanded: dict[int, list[list[Successor]]] = {}

    @property
    def work(self) -> int:
        return int(self.space.transitions * (self.space.size / max(len(self.space.states), 1) + _TRANSITION))

    @contextmanager
    def within(self, share: float) -> Iterator[None]:
        """Allow only a share of the limits for a while."""
        limits = self.limits
        self.limits = Limits(*(int(limit * share) for limit in limits))
        try:
            yield
        finally:
            self.limits = limits

    def draw_starts(self, seed: int) -> list[Start]:
        """A sample, the smallest first. Where starts repeat there are few, so it goes on in order to find them all."""
        counts: Counter[tuple[int, int]] = Counter()
        for drawn in range(0, _MOST_DRAWS, _DRAWS):
            known = len(counts)
            count = _DRAWS if drawn else _DRAWS // 10  # few at first, in case they are large
            if self._breadth.is_wide:  # each start brings all its actions
                count = math.ceil(count * ORDINARY / self._breadth.actions)
            counts.update(self.space.draw_starts(derive_seed(seed, "starts", drawn), count))
            new = len(counts) - known
            if (10 if drawn else 50) * self.space.size > self.limits.facts or (drawn and not 0 < new < 0.9 * count):
                break
        return sorted(Start(size, state, count) for (state, size), count in counts.items())

    def further_starts(self, starts: list[Start], seed: int) -> list[Start]:
        """With many more, where the sample is a small part of the starts but reaches nearly all the others.

        A policy that fits its states closely could fail on the rest.
        """
        counts = Counter({(start.state, start.size): start.draws for start in starts})
        for drawn in range(0, _MOST_FURTHER, _FURTHER) if 2 * len(counts) > counts.total() else ():
            known = len(counts)
            count = _FURTHER if drawn else _DRAWS
            found = self.space.draw_starts(derive_seed(seed, "further", drawn), count)
            if sum(state in self.expanded for state, _ in found) < 0.9 * count:
                break
            counts.update(found)
            if len(counts) - known <= count / 1000:
                break
        return sorted(Start(size, state, count) for (state, size), count in counts.items())

    def expand(self, states: Iterable[int], going_on: bool = False) -> bool:
        """Find the successors of these states. False as soon as it is clear that the limits do not allow them all.

        With `going_on`, there must be room to expand the new states too.
        """
        known, limits = self.space.states, self.limits
        waiting = [state for state in dict.fromkeys(states) if known[state].actions and state not in self.expanded]
        decisions = self.decisions + sum(len(known[state].actions) for state in waiting)  # once all are done
        while waiting:
            room = int(min(limits.facts * len(known) / self.space.size, limits.states))
            work = self.work * decisions / max(self.decisions, _TYPICAL)
            part = waiting[: min(len(self.expanded) // 8 + 1, _AT_ONCE)]
            # A state is expanded whole, and each of its actions may lead to a new one that has as many.
            is_too_wide = max(len(known[state].actions) for state in part) > max(room, ORDINARY)
            if decisions > limits.decisions or work > limits.work or len(known) >= room or is_too_wide:
                self.is_cut = True
                return False
            count, found = len(known), self.space.successors(part, room)
            decisions += going_on * sum(len(state.actions) for state in known[count:])
            self.expanded.update(zip(part, found, strict=False))
            self.decisions += sum(map(len, found))
            del waiting[: len(found)]
        return True

    def children(self, state: int) -> list[int]:
        return [successor.state for outcomes in self.expanded.get(state, ()) for successor in outcomes]

    def enumerate_from_starts(self, seed: int) -> tuple[list[Start], list[Start]]:
        """The starts that were drawn, and those that fit. If a first sample all fits, more are drawn."""
        starts = self.draw_starts(seed)
        fitting = self.enumerated(starts)
        if len(fitting) == len(starts) and starts != (more := self.further_starts(starts, seed)):
            known = set(self.expanded)  # these still fit, however little room there is for the others
            starts, fitting = more, self.enumerated(more)
            fitting += sorted({start for start in starts if start.state in known}.difference(fitting))
        return starts, fitting

    def enumerated(self, starts: list[Start]) -> list[Start]:
        """The starts of which every reachable state fits. A few of each size go first, so that sizes are mixed."""
        by_size: dict[int, list[Start]] = {}
        for start in starts:
            by_size.setdefault(start.size, []).append(start)
        done: list[Start] = []
        reached: set[int] = set()
        others = []
        # Some is kept back, since what is spent on the first start that is too large is lost.
        with self.within(0.6):
            for own in by_size.values():
                fitting = self._fitting(own[:_FIRST_OF_A_SIZE], reached)
                done += fitting
                others += [own[len(fitting) :]] if fitting else []
                if len(fitting) < len(own[:_FIRST_OF_A_SIZE]):
                    break
        rest = [start for row in zip_longest(*others) for start in row if start]
        for place, start in enumerate(rest):
            used = len(reached) / self.limits.states
            is_hopeless = used > _SAMPLE and start.state not in reached and place % 8 == 0
            if is_hopeless and 2 * share_of((one for one in starts if one.state in reached), starts) < used:
                break
            if not self._fitting([start], reached):
                break
            done.append(start)
        return done

    def _fitting(self, starts: list[Start], reached: set[int]) -> list[Start]:
        """The starts before the first that is too large. `reached` gains their states."""
        for place, start in enumerate(starts):
            layer = [] if start.state in reached else [start.state]
            new = set(layer)
            while layer:
                if not self.expand(layer, going_on=True):
                    return starts[:place]
                following = dict.fromkeys(child for state in layer for child in self.children(state))
                layer = [state for state in following if state not in new and state not in reached]
                new.update(layer)
            reached |= new
        return starts


def share_of(starts: Iterable[Start], everything: Iterable[Start]) -> float:
    """The share of all draws that gave one of these starts."""
    return sum(start.draws for start in starts) / sum(start.draws for start in everything)
