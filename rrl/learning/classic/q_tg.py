"""RRL-TG: pass each round's examples to a TG tree, and forget them."""

from dataclasses import dataclass, field

from rrl.learning.classic import actions
from rrl.learning.classic.learner import TREE_READS, QLearner, QState
from rrl.learning.classic.values import Transitions
from rrl.learning.learner import Metrics
from rrl.native.examples import Examples
from rrl.trees.tg import Stream, Tg


@dataclass
class TgState(QState):
    q_stream: Stream = field(default_factory=Stream)
    p_stream: Stream = field(default_factory=Stream)


class QTg(QLearner[TgState]):
    READS = QLearner.READS | TREE_READS | actions.READS | {"tg"}
    STEPS, ROUNDS = 100_000, 50

    def first_state(self) -> TgState:
        return TgState()

    def learn(self, examples: Examples) -> Metrics:
        transitions, tg = Transitions(examples), Tg(self.grower, self.config.tg, self.state.q_stream)
        q, rows = (
            transitions.backed_up(self.estimates(examples), self.discount),
            transitions.distinct(transitions.taken),
        )
        tg.learn(examples, *actions.reweigh_actions(self.settings, examples, rows, q[rows]))
        self.state.tree = tg.tree()._replace(estimates_q=True)
        return {"examples": tg.stream.seen, "undone": tg.stream.undone}
