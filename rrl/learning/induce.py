"""Learns one tree from a fixed set of examples."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from rrl.config.origin import read_origin
from rrl.errors import InputError
from rrl.learning.diagnosis import FITS_POORLY
from rrl.learning.fitting import Induced, keys_read, leaf_counter, summarised, why_poor
from rrl.learning.held_out import Score, cross_validate, deal, score, training_score
from rrl.learning.progress import Progress, silent
from rrl.logic.example_file import read_examples
from rrl.logic.terms import Term
from rrl.logic.tree import P_LABELS, Tree
from rrl.native.examples import Examples
from rrl.trees.batch import Grower
from rrl.trees.rows import Column, Rows, all_rows, chosen_rows
from rrl.worlds.problem import Problem

NEEDS = {"q": ("qvalue",), "p": ("qvalue", "legal"), "policy": ("legal", "credit")}
POLICY_LEAVES = 32
_PROBLEM_KEYS = frozenset({"problem", "parameters", "teams", "induction.algorithm", "induction.target"})
_ACTION_KEYS = frozenset({"qlearning.drop_actions", "qlearning.scale_actions", "qlearning.scale"})
_KINDS = {"q": ("regression",), "p": ("regression", "classification"), "policy": ("gradient",)}


def chosen_method(problem: Problem, algorithm: str | None, target: str | None) -> tuple[str, str]:
    """The algorithm and the target: as given, or else as the config says."""
    settings = problem.config.induction
    algorithm = algorithm or settings.algorithm
    # With teams, Q trees learn which positions are good rather than which actions, and turn passive.
    target = target or settings.target or ("policy" if problem.has_teams and algorithm == "batch" else "q")
    if (algorithm, target) == ("tg", "policy"):
        raise InputError("--algorithm tg serves the targets q and p, not policy")
    return algorithm, target


def refuse_unread(problem: Problem, keys: Collection[str], algorithm: str, target: str) -> None:
    problem.config.refuse_unread(keys, reads(problem, algorithm, target), _describe(problem, algorithm, target))


def reads(problem: Problem, algorithm: str, target: str) -> frozenset[str]:
    """The sections and keys that bear on the result."""
    kinds = ("tg",) if algorithm == "tg" else _KINDS[target]
    keys = _PROBLEM_KEYS | keys_read(problem.config.induction, *kinds) | {"tg"}.intersection(kinds)
    return keys if target == "policy" else keys | _ACTION_KEYS


def _describe(problem: Problem, algorithm: str, target: str) -> str:
    settings, command = problem.config.induction, f"rrl induce --algorithm {algorithm} --target {target}"
    if algorithm == "tg" or target == "policy":
        return command
    return f"{command} with pruning = {settings.pruning} and discretise = {settings.discretise}"


def load_examples(
    problem: Problem, file: Path, algorithm: str | None, target: str | None, warn: Callable[[str], None]
) -> Examples:
    _, target = chosen_method(problem, algorithm, target)
    needs = NEEDS[target]
    examples = read_examples(file, problem.knowledge.module, needs, "legal" in needs or problem.language.reads_legal())
    origin = read_origin(file)
    if origin and origin.examples and len(examples) < origin.examples:
        warn(f"{file}: it has {len(examples):,} of the {origin.examples:,} examples written, so it may be truncated")
    for warning in problem.language.absent_tests(examples):
        warn(warning)
    return examples


def induce(
    problem: Problem,
    examples: Examples,
    algorithm: str | None = None,
    target: str | None = None,
    jobs: int = 1,
    progress: Progress = silent,
    *,
    test: Examples | None = None,
    folds: int | None = None,
    seed: int = 0,
) -> Induced:
    """The tree from all the examples, with its error on `test` and by cross-validation if those are asked for."""
    settings, (algorithm, target) = problem.config.induction, chosen_method(problem, algorithm, target)
    if len(examples) == examples.observations:
        raise InputError("there are no examples to learn from")
    dealt = deal(_groups(examples, folds), folds, seed) if folds else None
    grower = Grower(problem.language, settings, jobs, leaf_counter(progress, settings.max_leaves), seed)
    learn = {"q": _QFit, "p": _PFit, "policy": _PolicyFit}[target]
    fit = learn(problem, grower, algorithm, examples)
    induced = summarised(fit.tree, len(examples) - examples.observations, fit.training(), fit.warning())
    induced.summary.update(target=target, algorithm=algorithm)
    if test is not None:
        induced.summary.update(fit.on(test).as_test(len(test)))
    if dealt:
        quiet = replace(grower, on_split=lambda: None)

        def trial(seen: list[int], unseen: list[int]) -> Score:
            progress(dealt[unseen[0]], folds, "folds")
            return learn(problem, quiet, algorithm, examples.take(seen)).on(examples.take(unseen))

        induced.summary.update(cross_validate(dealt, trial))
    return induced


def _groups(examples: Examples, folds: int) -> list[int]:
    """The examples of an episode are alike, so they share a fold if there are enough episodes."""
    episodes = examples.column("episode")
    return list(episodes if len(set(episodes)) >= folds else range(len(examples)))


class _QFit:
    labels: tuple[Term, ...] = ()

    def __init__(self, problem: Problem, grower: Grower, algorithm: str, examples: Examples) -> None:
        self.problem, self.grower, self.algorithm, self.examples = problem, grower, algorithm, examples
        self.tree = self._grow()

    def _targets(self, examples: Examples) -> tuple[Rows, Column]:
        rows, values = chosen_rows(examples)
        settings = self.problem.config.qlearning
        if not (settings.drop_actions or settings.scale_actions):
            return rows, values
        from rrl.learning.classic.actions import reweigh_actions

        return reweigh_actions(settings, examples, rows, values)

    def _grow(self) -> Tree:
        self.rows, self.targets = self._targets(self.examples)
        if not len(self.rows):
            raise InputError("qlearning.drop_actions leaves no examples to learn from; drop fewer actions")
        if self.algorithm == "tg":
            from rrl.trees.tg import grow_stream

            tree = grow_stream(self.grower, self.problem.config.tg, self.examples, self.rows, self.targets, self.labels)
        else:
            tree = self.grower.fit(self.examples, self.rows, self.targets, self.labels)
        return tree._replace(estimates_q=not self.labels)

    def on(self, examples: Examples) -> Score:
        return score(self.problem.predictor, self.tree, examples, *self._targets(examples))

    def training(self) -> Score:
        # A stream's sums are of its recent examples only.
        return self.on(self.examples) if self.algorithm == "tg" else training_score(self.tree)

    def warning(self) -> str | None:
        if self.algorithm != "tg":
            why = why_poor(self.grower, self.examples, self.rows, self.targets, self.tree)
            if why and why.startswith(FITS_POORLY) and not self.labels:
                return f"{why}. A policy can be simpler than its Q values: try --target p, or rrl train"
            return why
        if self.tree.leaves > 1:
            return None
        return (
            f"the tree is one leaf: no test was significant in a stream of {len(self.rows):,} examples. Try more "
            "examples, a lower tg.min_sample or a higher tg.significance; --algorithm batch checks the bias"
        )


class _PFit(_QFit):
    labels = P_LABELS

    def _grow(self) -> Tree:
        self._q_tree = _QFit(self.problem, self.grower, self.algorithm, self.examples).tree
        return super()._grow()

    def _targets(self, examples: Examples) -> tuple[Rows, Column]:
        import numpy as np

        from rrl.learning.targets import optimal_actions

        rows = all_rows(examples)
        estimates = np.asarray(self.problem.predictor.values([self._q_tree], examples, rows))
        return rows, optimal_actions(examples, estimates).astype(int).tolist()


class _PolicyFit(_QFit):
    def _grow(self) -> Tree:
        from rrl.learning.targets import gradient_rows

        self.rows, self.targets, self._odds = gradient_rows(self.examples)
        if not len(self.rows):
            raise InputError("no example has more than one legal action, so there is no policy to learn")
        return self.grower.gradient(self.examples, self.rows, self.targets, self._odds, POLICY_LEAVES, step=2.0)

    def on(self, examples: Examples) -> Score:
        """How far each row's Newton step is from its leaf's, weighted by its curvature."""
        import numpy as np

        from rrl.learning.targets import gradient_rows

        rows, gradients, curvatures = gradient_rows(examples)
        nodes = (node._replace(value=node.sums[1] / (node.sums[0] or 1)) for node in self.tree.nodes)
        steps = np.asarray(self.problem.predictor.values([self.tree._replace(nodes=tuple(nodes))], examples, rows))
        squares = (gradients - curvatures * steps) ** 2 / curvatures.clip(1e-9)
        return Score("rmse", float(squares.sum()) ** 0.5, float(curvatures.sum()))

    def training(self) -> Score:
        return self.on(self.examples)

    def warning(self) -> str | None:
        if self._odds.min() == 1:
            return (
                "the tree is one leaf: every action was chosen for certain, as by a person or a greedy policy, so "
                "--target policy has no other to compare it with. Use --target q, or train with guidance.examples"
            )
        unpruned = replace(self.grower, settings=replace(self.grower.settings, pruning="none"))
        return why_poor(unpruned, self.examples, self.rows, self.targets, self.tree)
