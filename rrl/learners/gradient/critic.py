"""A linear estimate of the return from a state, which takes the luck of the position out of a decision's credit."""

from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from rrl.compiler.language import Language
from rrl.errors import InputError
from rrl.logic.terms import Var, is_number, spell
from rrl.native.examples import ENDED, Examples
from rrl.trees.arrays import Floats
from rrl.trees.queries import QueryRunner

TRACE, RIDGE, MEMORY = 0.9, 1e-3, 0.7


class Critic:
    """A linear estimate V(s) of the return, from tests that each give one number.

    With it, a decision's credit is the generalised advantage estimate of Schulman and others (2016):

        A(t) = δ(t) + γλ A(t+1), where δ(t) = r(t) + γ V(s(t+1)) - V(s(t))
    """

    def __init__(self, language: Language, tests: Sequence[str], examples: Examples, discount: float) -> None:
        rows = np.asarray(examples.column("row_start"))[:-1]
        runner = QueryRunner(language, examples, rows)
        self.features = np.zeros((len(rows), len(tests) + 1))
        self.features[:, -1] = 1
        for column, test in enumerate(tests):
            indices, values = runner.collect((test, Var(0)), Var(0))
            for wrong in filterfalse(is_number, values):
                raise InputError(
                    f"the critic's test {test} gives {spell(wrong)}; it must give a number", language.bias.path
                )
            self.features[np.asarray(indices), column] = values
        self.made = np.asarray(examples.column("chosen")) >= 0
        self.successors, self.gains = examples.column("successor"), examples.column("gain")
        self.discount = discount

    def advantages(self, weights: Floats) -> Floats:
        """Generalised advantage estimates. A state that was only observed lends its value to the one before."""
        values, made = (self.features @ weights).tolist(), self.made.tolist()
        result = [0.0] * len(values)
        for at in reversed(range(len(values))):
            after = self.successors[at]
            if made[at]:
                # Where an episode was cut off unseen, the state's own value is the best guess.
                future = values[after] + TRACE * result[after] if after >= 0 else values[at] * (after != ENDED)
                result[at] = self.gains[at] + self.discount * future - values[at]
        return np.array(result)

    def fit(self, moments: Floats | None) -> tuple[Floats, Floats]:
        """Ridge regression on λ-returns. `moments` carries X'X and X'y from earlier rounds, fading."""
        seen, width = self.features[self.made], self.features.shape[1]
        earlier = np.zeros((width, width + 1)) if moments is None else MEMORY * moments
        weights = _solve(earlier)
        for _ in range(3):
            returns = (self.advantages(weights) + self.features @ weights)[self.made]
            # einsum, since a threaded BLAS would make the result depend on the machine.
            moments = earlier + np.einsum("ni,nj->ij", seen, np.column_stack([seen, returns]))
            weights = _solve(moments)
        assert moments is not None
        return weights, moments


def _solve(moments: Floats) -> Floats:
    gram = moments[:, :-1]
    penalty = RIDGE * (np.diag(gram) - gram[-1] ** 2 / max(gram[-1, -1], 1)) + 1e-6
    return np.asarray(np.linalg.solve(gram + np.diag(penalty), moments[:, -1]), dtype=np.float64)
