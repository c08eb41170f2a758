"""P-RRL: Q-RRL, and then a tree that says only whether an action is optimal."""

from rrl.experience.transitions import Transitions
from rrl.learners.qlearning.learner import keys
from rrl.learners.qlearning.q_rrl import QRrl
from rrl.logic.leaves import P_LABELS
from rrl.logic.tree import Tree


class PRrl(QRrl):
    """P-RRL (Džeroski, De Raedt and Driessens, 2001): Q-RRL, and then a classification tree for

        P(s, a) = 1 if a ∈ argmax Q(s, a'), and 0 otherwise

    Unlike Q, P does not depend on the distance to the goal, so it carries over to larger worlds.
    """

    READS = QRrl.READS | keys("qlearning", "p_tolerance") | keys("induction", "heuristic", "purity")

    def policy(self) -> Tree:
        """Each P tree would replace the one before and none is played, so only the last is grown."""
        base = self.state.examples
        if not len(base):
            return self.state.tree._replace(labels=P_LABELS, estimates_q=False)
        transitions = Transitions(base)
        optimal = self.optimal(base, transitions)
        rows = transitions.distinct(transitions.decisions.rows)
        return self.tree_learner.classification(base, rows, optimal[rows].astype(int).tolist(), P_LABELS)
