"""Learns a tree from ACE's files, with the same learner as for any other examples."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from rrl.bias.modes import Bias
from rrl.bias.naming import Namer
from rrl.errors import InputError
from rrl.files import read_text
from rrl.importers.ace.bias import BiasReader, with_tests
from rrl.importers.ace.constants import Constants
from rrl.importers.ace.database import Database
from rrl.importers.ace.predicates import as_written, in_users_words
from rrl.importers.ace.program import program_text
from rrl.importers.ace.settings import MOST_LEAVES, Settings
from rrl.induction.fitting import Fit, Induced, LeafCounter, keys_read, why_poor
from rrl.induction.held_out import Score, deal, score, training_score
from rrl.logic.terms import Term, spell
from rrl.logic.tree import Tree
from rrl.outputs import refuse_replacing, write_output
from rrl.progress import Progress
from rrl.prolog.knowledge import Knowledge
from rrl.trees.learner import TreeLearner, tallied
from rrl.trees.predictor import Predictor
from rrl.trees.rows import Column


class Task(Fit):
    """A .kb file with its settings and background knowledge."""

    def __init__(
        self, path: Path, settings_path: Path | None, overrides: Mapping[str, str], warn: Callable[[str], None]
    ) -> None:
        settings_path, background = settings_path or path.with_suffix(".s"), path.with_suffix(".bg")
        if not settings_path.exists():
            read_text(path)
            raise InputError(f"there is no {settings_path} with its settings; put one there, or give --config", path)
        self._warn = cache(lambda message: warn(in_users_words(message)))  # so that each is said once
        self._background = background if background.exists() else None
        self._settings = settings = Settings(settings_path, Knowledge(self._background), self._warn)
        self._config = settings.config(overrides)
        kind = "regression" if settings.is_regression else "classification"
        reads = keys_read(self._config.induction, kind) | {"induction.max_thresholds", "problem.max_inferences"}
        reader = f"{kind} from ACE files with pruning = {self._config.induction.pruning}"
        self._config.refuse_unread(overrides, reads - {"induction.discretise"}, reader)
        self._data = self._load(path)
        settings.check_sampling(len(self._data.rows))
        found = () if settings.is_regression else sorted(set(self._data.labels), key=spell)
        self._classes: tuple[Term, ...] = settings.classes or tuple(found)
        self._targets = self._numbered(self._data.labels)
        self._constants = Constants(self._data, settings, self._config.induction)
        with self._data.blame():
            self._bias = self._read_bias(self._data.rows)
        self.namer = Namer(self._bias)

    def _load(self, path: Path, training: Database | None = None) -> Database:
        inferences = self._config.problem.max_inferences
        data = Database(path, self._background, self._settings, inferences, self._warn, training)
        for warning in data.knowledge.warnings:
            if "directive" in warning:  # the others are about style, in files that ACE took as they are
                self._warn(warning)
        return data

    def _numbered(self, labels: Sequence[Term]) -> Column:
        """A class that was never seen gets a number that no leaf has."""
        numbers = {label: number for number, label in enumerate(self._classes)}
        return array("i", [numbers.get(label, -1) for label in labels]) if numbers else array("d", labels)

    def _part(self, rows: Sequence[int]) -> tuple[array[int], Column]:
        return array("i", rows), array(self._targets.typecode, [self._targets[row] for row in rows])

    def _read_bias(self, rows: Sequence[int]) -> Bias:
        self._constants.train_on(rows, tallied(self._part(rows)[1], self._classes))
        return BiasReader(self._settings, self._constants, self._warn).bias()

    def _tree_learner(self, bias: Bias, on_split: Callable[[], object] = lambda: None) -> TreeLearner:
        tested = with_tests(bias, bool(self._settings.target.keys), self._data.predicates.literal)
        return TreeLearner(self._data.language(tested), self._config.induction, self._jobs, on_split, self._seed)

    def induce(
        self, output: Path | None, test: Path | None, folds: int | None, seed: int, jobs: int, progress: Progress
    ) -> Induced:
        """The tree has the user's goals as its tests."""
        data, self._jobs, self._seed, self.size = self._data, jobs, seed, len(self._data.rows)
        if output:
            refuse_replacing(output, [data.path, test], "these examples")
            refuse_replacing(output, [self._settings.path, *data.knowledge.files()], "this file of the problem")

        with data.blame():
            dealt = deal(data.rows, folds, seed, self._targets if self._classes else None) if folds else []
            tested = self._load(test, data) if test else None
            count_leaf = LeafCounter(progress, None)
            learner = self._tree_learner(self._bias, count_leaf)
            data.warn_of_unknown()
            for unusable in data.language(self._bias).warnings():
                self._warn(unusable)
            self.tree = learner.fit(data.examples, data.rows, self._targets, self._classes)
            if count_leaf.leaves == self._config.induction.max_leaves == MOST_LEAVES:
                self._warn(f"growth stopped at {MOST_LEAVES:,} leaves; --set induction.max_leaves=N allows more")
            warning = why_poor(learner, data.examples, data.rows, self._targets, self.tree)
            warning, target = warning and in_users_words(warning), "class" if self._classes else "number"
            unseen = self._on(tested) if tested else None
            _, summary = self.assessed(warning, unseen, dealt, progress, target=target, algorithm="batch")
        tree = _as_written(self.tree)
        if output:
            write_output(output, program_text(tree, self._settings.target, self.namer))
        return Induced(tree, summary)

    def training(self) -> Score:
        return training_score(self.tree)

    def held_out(self, seen: list[int], unseen: list[int]) -> Score:
        learner, examples = self._tree_learner(self._read_bias(seen)), self._data.examples
        grown = learner.fit(examples, *self._part(seen), self._classes)
        return score(Predictor(learner.language), grown, examples, *self._part(unseen))

    def _on(self, other: Database) -> tuple[Score, int]:
        with_tests(self._bias, bool(self._settings.target.keys), other.predicates.literal)
        labels = self._numbered(other.labels)
        return score(Predictor(other.language()), self.tree, other.examples, other.rows, labels), len(labels)


def _as_written(tree: Tree) -> Tree:
    nodes = (node._replace(test=tuple(map(as_written, node.test))) for node in tree.nodes)
    return tree._replace(root=tuple(map(as_written, tree.root)), nodes=tuple(nodes))
