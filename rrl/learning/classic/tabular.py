"""Q-learning with a table, which generalises nothing."""

import zlib
from dataclasses import dataclass, field

from rrl.learning.classic.learner import QLearner, QState, keys
from rrl.learning.classic.table import Entry, Table
from rrl.learning.learner import Metrics
from rrl.native.examples import ENDED, Examples


@dataclass
class TabularState(QState):
    table: Table = field(default_factory=Table)
    random_world: bool = False  # some action has had two different outcomes


class Tabular(QLearner[TabularState]):
    READS = QLearner.READS | keys("qlearning", "step_size")
    STEPS, ROUNDS = 20_000, 20

    def first_state(self) -> TabularState:
        return TabularState()

    def learn(self, examples: Examples) -> Metrics:
        table, starts = self.state.table, examples.column("row_start")
        states = [tuple(sorted(map(table.name, examples.facts(decision)))) for decision in range(len(examples))]
        actions = [table.name(examples.action(row)) for row in range(starts[-1])]
        steps = zip(
            states, examples.column("chosen"), examples.column("reward"), examples.column("successor"), strict=True
        )
        for state, row, reward, successor in steps:
            if row < 0 or (successor < 0 and successor != ENDED):
                continue
            following = () if successor == ENDED else states[successor]
            legal = [] if successor == ENDED else actions[starts[successor] : starts[successor + 1]]
            target = reward + self.discount * max((table.q(following, action) for action in legal), default=0)
            entry = table.entries.setdefault((state, actions[row]), Entry())
            self.visit(entry, zlib.crc32(repr((reward, following)).encode()))
            error = target - entry.q
            entry.q += self.step_size(entry) * error
            entry.squares += error * (target - entry.q)
        self.state.tree = table.tree(with_zeros=self.settings.bonus != "none")
        return {"examples": len(table.entries)}

    def visit(self, entry: Entry, outcome: int) -> None:
        self.state.random_world |= entry.outcome not in (None, outcome)
        entry.visits, entry.outcome = entry.visits + 1, outcome

    def step_size(self, entry: Entry) -> float:
        rule = self.settings.step_size
        return 1 / (1 + entry.visits) if rule == "visits" or (rule == "auto" and self.state.random_world) else 1.0
