"""Learns one tree from a fixed set of examples."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rrl.config.origin import read_origin
from rrl.errors import InputError
from rrl.induction.diagnosis import FITS_POORLY
from rrl.induction.fitting import Induced, LeafCounter
from rrl.induction.held_out import deal
from rrl.induction.settings_read import refuse_for_induce
from rrl.induction.target_choice import NEEDS, allowed_by, targets_asked, worth_trying
from rrl.induction.target_fits import FITS, QFit
from rrl.job import current_job
from rrl.logic.example_file import read_examples
from rrl.logic.tree import Tree
from rrl.native.examples import Examples
from rrl.problem.missing_tests import refuse_missing_tests
from rrl.problem.problem import Problem
from rrl.progress import Progress, silent
from rrl.trees.learner import TreeLearner
from rrl.worlds.breadth import storable_part

if TYPE_CHECKING:
    from rrl.induction.target_race import TargetRace

_LIST_KEYS = ("induction.max_leaves", "induction.max_constants")
_SMALL_SIZES = (32, 8)  # leaves


class Choice(NamedTuple):
    """Which target is kept, and why."""

    summary: dict[str, Any]
    priority_list: tuple[Tree, float | None] | None = None  # with its accuracy, if the target is a list


def load_examples(
    problem: Problem, file: Path, algorithm: str | None, target: str | None, warn: Callable[[str], None]
) -> Examples:
    """The examples of a file, which must serve one of the targets that are asked for."""
    targets = targets_asked(problem, algorithm, target)
    keep_legal = targets != ["q"] or problem.language.reads_legal() or problem.language.bias.invents

    def read(needs: Collection[str]) -> Examples:
        return read_examples(file, problem.knowledge.module, needs, keep_legal)

    examples = read(NEEDS[targets[0]] if len(targets) == 1 else ())
    if len(targets) > 1 and not allowed_by(examples, targets):
        read(NEEDS[targets[0]])  # which names the first model that lacks something
    problem.screen.check_examples(examples, file)
    problem.warn_of_changes(file)
    origin = read_origin(file)
    if origin and origin.examples and len(examples) < origin.examples:
        warn(f"{file}: it has {len(examples):,} of the {origin.examples:,} examples written, so it may be truncated")
    refuse_missing_tests(problem, examples)  # before the warnings, which would say the same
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
    insisted: Collection[str] = (),
) -> Induced:
    """The tree from all the examples, with its error on `test` and by cross-validation if those are asked for.

    With no target here or in the config, each that the examples allow is tried. The `insisted` keys must apply.
    """
    settings = problem.config.induction
    algorithm, named = algorithm or settings.algorithm, target or settings.target
    if len(examples) == examples.observations:
        raise InputError("there are no examples to learn from")
    refuse_missing_tests(problem, examples)
    targets = targets_asked(problem, algorithm, named)
    some = examples if named or folds else storable_part(examples)  # for the targets that take every legal action
    if some is not examples:
        current_job().tell(
            f"these examples have {examples.rows:,} legal actions, so only the target q learns from more than the "
            f"first {len(some):,} examples; for all of them, give --target"
        )
    if not named:
        targets = worth_trying(problem, algorithm, targets, some, test)
    refuse_for_induce(problem, insisted, algorithm, targets)
    dealt = deal(_groups(examples, folds), folds, seed) if folds else []
    tree_learner = TreeLearner(problem.language, settings, jobs, seed=seed)
    if problem.language.bias.invents and algorithm == "batch":
        from rrl.induction.needed_tests import with_needed_tests

        tree_learner = with_needed_tests(problem, tree_learner, examples)
    fits: dict[tuple[str, int | None], QFit] = {}

    def fitted(target: str, leaves: int | None = None) -> QFit:
        if (target, leaves) not in fits:
            own = replace(settings, max_leaves=leaves or settings.max_leaves)
            counting = replace(tree_learner, settings=own, on_split=LeafCounter(progress, own.max_leaves))
            seen = examples if target == "q" else some
            fits[target, leaves] = FITS[target](problem, counting, algorithm, seen, fits.get(("q", None)))
        return fits[target, leaves]

    # A list has no held-out error, and few of the settings bear on it.
    heeded = all(key in _LIST_KEYS for key in problem.config.entries if key.startswith(("induction.", "qlearning.")))
    with_lists = algorithm == "batch" and test is None and not folds and heeded
    choice, listed = _choose(problem, targets, fitted, with_lists, seed, progress)
    if listed:
        tree, accuracy = listed
        figures = {"examples": len(examples) - examples.observations, "leaves": tree.leaves, "depth": tree.depth}
        return Induced(tree, {**figures, "accuracy": accuracy, **choice, "algorithm": algorithm})
    fit = fitted(choice["target"], choice.get("max_leaves"))
    tested = None if test is None else (fit.on(test), len(test))
    return fit.assessed(_warning(fit, choice), tested, dealt, progress, **choice, algorithm=algorithm)


def _choose(
    problem: Problem,
    targets: Sequence[str],
    fitted: Callable[[str, int | None], QFit],
    with_lists: bool,
    seed: int,
    progress: Progress,
) -> Choice:
    """The `target` to keep. If there was a choice, also the figures of the `race`, or why there was `no_race`."""
    if len(targets) == 1:
        return Choice({"target": targets[0]})
    from rrl.induction.target_race import TargetRace

    def unraced(error: InputError) -> Choice:
        # With teams, Q trees learn which positions are good rather than which actions, and turn passive.
        usual = "policy" if problem.has_teams and "policy" in targets else targets[0]
        return Choice({"target": usual, "no_race": str(error)})

    try:
        race = TargetRace(problem, seed, progress)
    except InputError as error:
        return unraced(error)
    trees = {target: fitted(target, None).tree for target in targets}
    try:
        choice = race.run(trees)
        # A large tree can fit noise, and so loop for ever where a small one would leave the choice to chance.
        smaller = {f"{one}/{size}": (one, size) for size in _SMALL_SIZES for one in targets if trees[one].leaves > size}
        if smaller and not choice["beats_random"]:
            again = race.run({name: fitted(*kind).tree for name, kind in smaller.items()})
            choice = again if again["beats_random"] else choice
        target, size = smaller.get(choice["target"], (choice["target"], None))
        if with_lists:
            # Q values may be right though their tree plays badly. With teams they seldom are.
            teachers = [fitted("policy" if target == "policy" else "q", None)]
            teachers += [fitted("q", None)] if target == "policy" and "q" in targets and not problem.has_teams else []
            if listed := _list_choice(race, choice["target"], teachers):
                return listed
        return Choice({**choice, "target": target, "race": race.figures(), **({"max_leaves": size} if size else {})})
    except InputError as error:
        problem.warn(f"the race of targets was given up, because the problem failed in play: {error}")
        return unraced(error)


def _list_choice(race: TargetRace, winner: str, teachers: Sequence[QFit]) -> Choice | None:
    """The choice of a list that imitates a teacher, if one plays as well as the winner. Lists carry better."""
    from rrl.induction.lists import ListFits

    lists: dict[str, tuple[Tree, ListFits]] = {}
    for mark, fits in zip(("", "q"), map(ListFits, teachers), strict=False):
        lists |= {f"list/{tree.leaves}{mark}": (tree, fits) for tree in fits.trees if tree.leaves > 1}
    choice = race.run({name: tree for name, (tree, _) in lists.items()}, winner)
    if choice["target"] not in lists or not choice["beats_random"]:
        return None
    tree, fits = lists[choice["target"]]
    return Choice({**choice, "target": "list"}, (tree, fits.accuracy(tree).figure))


def _warning(fit: QFit, choice: dict[str, Any]) -> str | None:
    why = fit.warning()
    if "race" not in choice:
        if why and why.startswith(FITS_POORLY) and choice["target"] == "q":
            return f"{why}. A policy can be simpler than its Q values: try --target p, or rrl train"
        return why
    if choice["beats_random"] or fit.tree.leaves == 1:
        return why
    return (
        "no tree played clearly better than random play in the race. Try more examples, examples in which the goal is "
        "reached more often, or rrl train" + (f". Also, {why}" if why else "")
    )


def _groups(examples: Examples, folds: int) -> list[int]:
    """The examples of an episode are alike, so they share a fold if there are enough episodes."""
    episodes = examples.column("episode")
    return list(episodes if len(set(episodes)) >= folds else range(len(examples)))
