"""Priority lists for `rrl induce`, which imitate what the examples or a tree say of each action."""

import numpy as np
from numpy.typing import NDArray

from rrl.experience.decisions import Decisions, known_values
from rrl.induction.held_out import Score
from rrl.induction.target_fits import QFit
from rrl.logic.tree import Tree
from rrl.native.backup import Identities
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.trees.list_learner import imitating_lists
from rrl.worlds.breadth import storable_part

_ROWS, _WORK = 4000, 3e8
_MOST_STATES = 20_000
_LONGEST, _ARRIVING = 500, 0.9  # steps that the best actions are followed, and the share that must then have ended


class ListFits:
    """A few lists that avoid the regrets of a Q tree and its examples, or else of a tree of preferences."""

    def __init__(self, teacher: QFit) -> None:
        everything, self._predictor = storable_part(teacher.examples), teacher.problem.predictor
        whole = Decisions(everything)
        _, firsts, states, counts = np.unique(
            Identities().of_states(everything), return_index=True, return_inverse=True, return_counts=True
        )
        kept = np.sort(firsts[:: len(firsts) // _MOST_STATES + 1])
        self._examples = everything.take(kept.tolist())  # one for each state
        self._decisions, rows = Decisions(self._examples), np.isin(whole.owner, kept)
        values = np.zeros(len(rows))
        values[rows] = self._predictor.values([teacher.tree], self._examples, self._decisions.rows)
        weights: Floats = counts.astype(np.float64)
        if teacher.tree.estimates_q:
            self._regrets = _q_regrets(self._decisions, known_values(everything, values)[rows])
            if len(kept) == len(firsts):
                is_best = np.zeros(len(rows), dtype=np.bool_)
                is_best[rows] = self._regrets == 0
                weights = _best_visits(everything, states.astype(np.int32), is_best, weights)
        else:
            self._regrets = self._decisions.preference_regrets(values[rows])
        self._weights = weights[states[kept]]
        inventions = teacher.problem.inventions
        wider = inventions.everything() if inventions else None
        self.trees = imitating_lists(
            teacher.tree_learner, self._examples, self._regrets, _ROWS, _WORK, self._weights, wider
        )

    def accuracy(self, tree: Tree) -> Score:
        """How often the list takes an action without regret, in the states that it was fitted to."""
        decisions = self._decisions
        taken = decisions.best(np.asarray(self._predictor.values([tree], self._examples, decisions.rows)))
        chances = self._weights[decisions.owner] * decisions.evenly(taken)
        return Score("accuracy", float(chances[self._regrets == 0].sum()), float(chances.sum()))


def _q_regrets(decisions: Decisions, values: Floats) -> Floats:
    best = decisions.greatest(values)
    regrets = np.where(decisions.best(values), 0, best - values)
    # The discount shrinks a mistake far from the reward, but on a large instance most states are far from it.
    return regrets / np.where(best > 0, best, 1) if values.min() >= 0 else regrets


def _best_visits(examples: Examples, states: Ints, is_best: NDArray[np.bool_], otherwise: Floats) -> Floats:
    """How often each state comes up if only the best actions are taken, where the examples show that to the end.

    A short list can be right on those states though not on all. `is_best` marks rows of each state's first decision.
    """
    decisions, episodes = Decisions(examples), np.asarray(examples.column("episode"))
    pairs = np.asarray(Identities().of_pairs(examples, decisions.rows))
    made = (decisions.chosen >= 0) & np.isin(pairs[decisions.chosen], pairs[is_best])
    # A file does not say what followed a decision, but it lists those of an episode in order.
    following = np.where(np.diff(episodes, append=-1) == 0, np.roll(states, -1), len(otherwise))
    sources, targets = states[made], following[made]
    chances = 1 / np.bincount(sources, minlength=len(otherwise))[sources]
    now = np.bincount(states, np.diff(episodes, prepend=-1) != 0)
    visits, started, ended = np.zeros_like(otherwise), now.sum(), 0.0
    for _ in range(_LONGEST):
        visits += now
        arrived = np.bincount(targets, now[sources] * chances, len(otherwise) + 1)
        now, ended = arrived[:-1], ended + arrived[-1]
        if not now.any():
            break
    return visits if ended > _ARRIVING * started else otherwise
