"""Q-learning with a table, which generalises nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rrl.learners.learner import Metrics
from rrl.learners.qlearning.learner import QLearner, QState, keys
from rrl.learners.qlearning.table import Entry, Key, Pair, Table
from rrl.learners.qlearning.table_model import Outcomes, solve
from rrl.native.backup import Identities
from rrl.native.examples import ENDED, Examples


@dataclass
class TabularState(QState):
    """The table, and what `step_size = auto` solves it from."""

    table: Table = field(default_factory=Table)
    outcomes: Outcomes = field(default_factory=dict)
    choices: dict[Key, int] = field(default_factory=dict)  # the legal actions of each state that was reached


class _Step(NamedTuple):
    pair: Pair
    reward: float
    following: Key | None  # the next state, unless the episode ended
    legal: list[str]  # the legal actions of the next state


class Tabular(QLearner[TabularState]):
    """Q-learning with a table (Watkins and Dayan, 1992):

        Q(s, a) ← (1 - α) Q(s, a) + α (r + γ max Q(s', a')), with α = 1 or 1 / (1 + visits(s, a))

    By default it counts each pair's outcomes instead, and solves for the values at which that rule would settle.
    """

    READS = QLearner.READS | keys("qlearning", "step_size")
    STEPS, ROUNDS = 20_000, 20

    def first_state(self) -> TabularState:
        return TabularState()

    def learn(self, examples: Examples) -> Metrics:
        state, solves = self.state, self.settings.step_size == "auto"
        for step in self._steps(examples):
            entry = state.table.entries.setdefault(step.pair, Entry())
            entry.visits += 1
            if solves:
                self._count(step)
            else:
                self._update(entry, step)
        if solves:
            solve(state.table, state.outcomes, state.choices, self.discount)
        state.tree = state.table.tree(with_zeros=self.settings.bonus != "none")
        return {"examples": len(state.table.entries)}

    def _steps(self, examples: Examples) -> Iterator[_Step]:
        """The decisions whose outcome was seen, in order."""
        table, starts, numbers = self.state.table, examples.column("row_start"), Identities().of_states(examples)
        states = {
            number: tuple(sorted(map(table.name, examples.facts(decision))))
            for number, decision in dict(zip(numbers, range(len(numbers)), strict=True)).items()
        }
        actions = [table.name(examples.action(row)) for row in range(starts[-1])]
        columns = examples.column("chosen"), examples.column("reward"), examples.column("successor")
        for number, row, reward, successor in zip(numbers, *columns, strict=True):
            if row >= 0 and successor == ENDED:
                yield _Step((states[number], actions[row]), reward, None, [])
            elif row >= 0 and successor >= 0:
                legal = actions[starts[successor] : starts[successor + 1]]
                yield _Step((states[number], actions[row]), reward, states[numbers[successor]], legal)

    def _count(self, step: _Step) -> None:
        counts, outcome = self.state.outcomes.setdefault(step.pair, {}), (step.reward, step.following)
        counts[outcome] = counts.get(outcome, 0) + 1
        if step.following is not None:
            self.state.choices[step.following] = len(set(step.legal))

    def _update(self, entry: Entry, step: _Step) -> None:
        best = max((self.state.table.q(step.following or (), action) for action in step.legal), default=0)
        target = step.reward + self.discount * best
        error = target - entry.q
        entry.q += error / (1 + entry.visits) if self.settings.step_size == "visits" else error
        entry.squares += error * (target - entry.q)
