"""Q-RRL: keep one example for every state and action that was tried, and grow the Q tree afresh from them."""

from dataclasses import dataclass, field

from rrl.experience import action_scaling
from rrl.experience.transitions import Transitions
from rrl.learners.learner import Metrics
from rrl.learners.qlearning.learner import TREE_READS, QLearner, QState, keys
from rrl.native.examples import Examples
from rrl.trees.thorough import ThoroughTreeLearner


@dataclass
class QRrlState(QState):
    """Every decision so far."""

    examples: Examples = field(default_factory=Examples)


class QRrl(QLearner[QRrlState]):
    """Q-RRL (Džeroski, De Raedt and Blockeel, 1998). Each round, every pair that was ever tried gets the target

        q = r + γ max Q(s', a')

    and a regression tree is grown afresh from all the examples (s, a, q). Unlike the paper's one backward pass over an
    episode, the equation is solved over all the stored transitions.
    """

    READS = (
        QLearner.READS
        | TREE_READS
        | action_scaling.READS
        | keys("induction", "min_split", "min_split_share", "significance", "discretise", "max_thresholds")
        | keys("induction", "pruning", "validation_share", "confidence", "raising")
    )
    STEPS, ROUNDS = 50_000, 20

    def affordable(self, usual: int, keeps_all: bool = True) -> int:
        return super().affordable(usual, keeps_all)

    def first_state(self) -> QRrlState:
        self.tree_learner = ThoroughTreeLearner(**vars(self.tree_learner))
        return QRrlState()

    def learn(self, examples: Examples) -> Metrics:
        base = self.state.examples
        base.extend(examples)
        transitions = Transitions(base)
        q = transitions.backed_up(self.estimates(base), self.discount)
        rows = transitions.distinct(transitions.taken)
        rows, targets = action_scaling.reweigh_actions(self.settings, base, rows, q[rows])
        if len(rows):
            self.state.tree = self.tree_learner.regression(base, rows, targets)._replace(estimates_q=True)
        return {"examples": len(rows)}
