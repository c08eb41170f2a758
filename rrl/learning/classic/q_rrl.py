"""Q-RRL: keep one example for every state and action that was tried, and grow the Q tree afresh from them."""

from dataclasses import dataclass, field

from rrl.learning.classic import actions
from rrl.learning.classic.learner import TREE_READS, QLearner, QState, keys
from rrl.learning.classic.thorough import ThoroughGrower
from rrl.learning.classic.values import Transitions
from rrl.learning.learner import Metrics
from rrl.native.examples import Examples


@dataclass
class QRrlState(QState):
    examples: Examples = field(default_factory=Examples)


class QRrl(QLearner[QRrlState]):
    READS = (
        QLearner.READS
        | TREE_READS
        | actions.READS
        | keys("induction", "min_split", "min_split_share", "significance", "discretise", "max_thresholds")
        | keys("induction", "pruning", "validation_share", "confidence", "raising")
    )
    STEPS, ROUNDS = 50_000, 20

    def first_state(self) -> QRrlState:
        self.grower = ThoroughGrower(**vars(self.grower))
        return QRrlState()

    def learn(self, examples: Examples) -> Metrics:
        base = self.state.examples
        base.extend(examples)
        transitions = Transitions(base)
        q = transitions.backed_up(self.estimates(base), self.discount)
        rows = transitions.distinct(transitions.taken)
        rows, targets = actions.reweigh_actions(self.settings, base, rows, q[rows])
        if len(rows):
            self.state.tree = self.grower.regression(base, rows, targets)._replace(estimates_q=True)
        return {"examples": len(rows)}
