"""P-learning with TG: once the Q tree has had a start, a second stream learns which actions it finds optimal."""

from rrl.experience.transitions import Transitions
from rrl.learners.learner import Metrics
from rrl.learners.qlearning.learner import keys
from rrl.learners.qlearning.q_tg import FEWEST_ROWS, QTg
from rrl.logic.leaves import P_LABELS
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.trees.tg import Tg


class PTg(QTg):
    """P-learning with TG (Driessens, 2001): beside the Q tree, a second stream learns P(s, a) = 1 if a ∈ argmax Q(s,
    a').
    """

    READS = QTg.READS | keys("qlearning", "p_start", "p_tolerance")

    def learn(self, examples: Examples) -> Metrics:
        metrics, tg = super().learn(examples), self.p_learner()
        if self.elapsed() >= self.settings.p_start:
            transitions = Transitions(examples)
            optimal = self.optimal(examples, transitions)
            rows = transitions.at_least(transitions.decisions.rows, FEWEST_ROWS)
            tg.learn(examples, rows, optimal[rows].astype(float), *self.evidence(transitions, rows))
        return {**metrics, "p_leaves": self.policy().leaves}

    def p_learner(self) -> Tg:
        return Tg(self.tree_learner, self.config.tg, self.state.p_stream)

    def policy(self) -> Tree:
        return self.p_learner().tree(P_LABELS)
