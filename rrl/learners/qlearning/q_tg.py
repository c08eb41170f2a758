"""RRL-TG: pass each round's examples to a TG tree, and forget them."""

from dataclasses import dataclass, field

from rrl.experience import action_scaling
from rrl.experience.transitions import Transitions
from rrl.learners.learner import Metrics
from rrl.learners.qlearning.learner import TREE_READS, QLearner, QState
from rrl.native.examples import Examples
from rrl.trees.arrays import Ints
from rrl.trees.tg import Stream, Tg

FEWEST_ROWS = 500  # of a round: a small world repeats its examples, since TG needs hundreds for a split
COPIED_ROWS = 10_000  # of a bootstrap: few enough for later examples to outweigh them


@dataclass
class TgState(QState):
    """The streams of the Q tree and, for `p-tg`, of the P tree."""

    q_stream: Stream = field(default_factory=Stream)
    p_stream: Stream = field(default_factory=Stream)


class QTg(QLearner[TgState]):
    """RRL-TG (Driessens, Ramon and Blockeel, 2001): Q-learning whose examples (s, a, r + γ max Q(s', a')) are not kept.

    They go to a tree that grows from a stream, so memory does not grow with the run.
    """

    READS = QLearner.READS | TREE_READS | action_scaling.READS | {"tg"}
    STEPS, ROUNDS = 100_000, 50

    def first_state(self) -> TgState:
        return TgState()

    def learn(self, examples: Examples) -> Metrics:
        transitions, tg = Transitions(examples), Tg(self.tree_learner, self.config.tg, self.state.q_stream)
        q = self.estimates(examples)
        if self.copies_bootstrap():
            rows = transitions.at_least(transitions.decisions.rows, FEWEST_ROWS)[: COPIED_ROWS - tg.stream.seen]
        else:
            q, rows = transitions.backed_up(q, self.discount), transitions.at_least(transitions.taken, FEWEST_ROWS)
        rows, targets = action_scaling.reweigh_actions(self.settings, examples, rows, q[rows])
        tg.learn(examples, rows, targets, *self.evidence(transitions, rows))
        self.state.tree = tg.tree()._replace(estimates_q=True)
        return {"examples": tg.stream.seen, "undone": tg.stream.undone}

    def evidence(self, transitions: Transitions, rows: Ints) -> tuple[bool, Ints | None]:
        """Whether the rows share sampling errors, and if so which of them count as one.

        Until the Q tree has shown that values differ at all, the copies of one estimate count once.
        """
        shared = transitions.repeat_chance(rows)
        return shared, transitions.pairs_of(rows) if shared and self.state.tree.leaves == 1 else None

    def copies_bootstrap(self) -> bool:
        """Whether TG learns a bootstrap's values of all legal actions. Its play alone shows too few bad ones."""
        bootstrap = self.guidance.bootstrap
        early = self.elapsed() < self.guidance.share and self.state.q_stream.seen < COPIED_ROWS
        return early and bootstrap is not None and bootstrap.estimates_q
