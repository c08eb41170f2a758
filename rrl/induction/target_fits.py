"""A tree for each target of `rrl induce`, with its error and what may be wrong with it."""

from dataclasses import replace

from rrl.errors import InputError
from rrl.induction.diagnosis import all_equal
from rrl.induction.fitting import Fit, why_poor
from rrl.induction.held_out import Score, score, training_score
from rrl.logic.leaves import P_LABELS
from rrl.logic.terms import Term
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.objectives import PolicyGradient
from rrl.trees.rows import Column, Rows, all_rows, chosen_rows

POLICY_LEAVES, POLICY_STEP = 32, 2.0


class QFit(Fit):
    """A regression tree on the Q values of the actions that were taken."""

    labels: tuple[Term, ...] = ()

    def __init__(
        self, problem: Problem, tree_learner: TreeLearner, algorithm: str, examples: Examples, q_fit: QFit | None = None
    ) -> None:
        """`q_fit` is a fit of the same examples' Q values, if there is one already."""
        self.problem, self.tree_learner, self.algorithm, self.examples = problem, tree_learner, algorithm, examples
        self._q_fit, self.size = q_fit, len(examples) - examples.observations
        self.tree = self._grow()

    def _targets(self, examples: Examples) -> tuple[Rows, Column]:
        rows, values = chosen_rows(examples)
        settings = self.problem.config.qlearning
        if not (settings.drop_actions or settings.scale_actions):
            return rows, values
        from rrl.experience.action_scaling import reweigh_actions

        return reweigh_actions(settings, examples, rows, values)

    def _grow(self) -> Tree:
        self.rows, self.targets = self._targets(self.examples)
        if not len(self.rows):
            raise InputError("qlearning.drop_actions leaves no examples to learn from; drop fewer actions")
        if self.algorithm == "batch":
            tree = self.tree_learner.fit(self.examples, self.rows, self.targets, self.labels)
        elif self.labels:
            tree = self._from_stream(self.tree_learner, self.targets)
        else:
            tree = self.tree_learner.in_standard_units(self.targets, self._from_stream)
        return tree._replace(estimates_q=not self.labels)

    def _from_stream(self, tree_learner: TreeLearner, targets: Column) -> Tree:
        from rrl.trees.tg import grow_stream

        return grow_stream(tree_learner, self.problem.config.tg, self.examples, self.rows, targets, self.labels)

    def on(self, examples: Examples) -> Score:
        return score(self.problem.predictor, self.tree, examples, *self._targets(examples))

    def held_out(self, seen: list[int], unseen: list[int]) -> Score:
        quiet = replace(self.tree_learner, on_split=lambda: None)
        return type(self)(self.problem, quiet, self.algorithm, self.examples.take(seen)).on(self.examples.take(unseen))

    def training(self) -> Score:
        # A stream's sums are of its recent examples only.
        return self.on(self.examples) if self.algorithm == "tg" else training_score(self.tree)

    def warning(self) -> str | None:
        if self.algorithm != "tg":
            return why_poor(self.tree_learner, self.examples, self.rows, self.targets, self.tree)
        if self.tree.leaves > 1:
            return None
        if min(self.targets) == max(self.targets):
            return all_equal(self.tree, self.targets[0], len(self.rows))
        return (
            f"the tree is one leaf: no test was significant in a stream of {len(self.rows):,} examples. Try more "
            "examples, a lower tg.min_sample or a higher tg.significance; --algorithm batch checks the bias"
        )


class PFit(QFit):
    """A tree that classes every legal action as optimal or not."""

    labels = P_LABELS

    def _grow(self) -> Tree:
        self._q_tree = (self._q_fit or QFit(self.problem, self.tree_learner, self.algorithm, self.examples)).tree
        return super()._grow()

    def _targets(self, examples: Examples) -> tuple[Rows, Column]:
        import numpy as np

        from rrl.experience.decisions import optimal_actions

        rows = all_rows(examples)
        estimates = np.asarray(self.problem.predictor.values([self._q_tree], examples, rows))
        return rows, optimal_actions(examples, estimates).astype(int).tolist()


class PolicyFit(QFit):
    """A tree of preferences, from one step of policy gradient."""

    def _grow(self) -> Tree:
        from rrl.experience.decisions import gradient_rows

        self.rows, self.targets, self._probabilities = gradient_rows(self.examples)
        if not len(self.rows):
            raise InputError("no example has more than one legal action, so there is no policy to learn")
        objective = PolicyGradient(self.targets, self._probabilities, POLICY_STEP, self.tree_learner.settings)
        return self.tree_learner.grow(self.examples, self.rows, objective, POLICY_LEAVES)

    def on(self, examples: Examples) -> Score:
        """How far each row's Newton step is from its leaf's, weighted by its curvature."""
        import numpy as np

        from rrl.experience.decisions import gradient_rows

        rows, gradients, curvatures = gradient_rows(examples)
        nodes = (node._replace(value=node.sums[1] / (node.sums[0] or 1)) for node in self.tree.nodes)
        steps = np.asarray(self.problem.predictor.values([self.tree._replace(nodes=tuple(nodes))], examples, rows))
        squares = (gradients - curvatures * steps) ** 2 / curvatures.clip(1e-9)
        return Score("rmse", float(squares.sum()) ** 0.5, float(curvatures.sum()))

    def training(self) -> Score:
        return self.on(self.examples)

    def warning(self) -> str | None:
        if self._probabilities.min() == 1:
            return (
                "the tree is one leaf: every action was chosen for certain, as by a person or a greedy policy, so "
                "--target policy has no other to compare it with. Use --target q, or train with guidance.examples"
            )
        unpruned = replace(self.tree_learner, settings=replace(self.tree_learner.settings, pruning="none"))
        return why_poor(unpruned, self.examples, self.rows, self.targets, self.tree)


FITS = {"q": QFit, "p": PFit, "policy": PolicyFit}
