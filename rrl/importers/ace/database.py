"""A .kb file and its background knowledge, as examples with labels.

A model is an example with facts of its own. In the key format an example holds only its key, and the facts are tables
that all examples share, so a test may follow a link to another example or read facts that have no key.
"""

import copy
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rrl.bias.modes import Bias
from rrl.compiler.language import Language
from rrl.errors import InputError, place
from rrl.files import read_text
from rrl.importers.ace.predicates import Predicates, Signature, ask, located
from rrl.importers.ace.settings import Settings
from rrl.logic.terms import Items, Term, Var, arguments_of, is_number, signature, spell
from rrl.native.examples import Examples
from rrl.prolog.knowledge import Knowledge
from rrl.trees.queries import QueryRunner
from rrl.trees.rows import all_rows

KEY = "example"  # the name of the fact that holds an example's key

_MODELS_AT_ONCE = 512


class Database:
    """A .kb file with its background knowledge, in the models format or the key format, as labelled examples."""

    def __init__(
        self,
        path: Path,
        background: Path | None,
        settings: Settings,
        max_inferences: int,
        warn: Callable[[str], None],
        training: Database | None = None,
    ) -> None:
        """A test file is given the `training` file, from which it may borrow facts."""
        self.path, self._settings, self._warn = path, settings, warn
        self.knowledge = Knowledge(background, max_inferences)
        self.examples = Examples()
        self._lines: list[int] = []
        self._keys: dict[tuple[Term, ...], int] = {}
        in_models = self._read()
        labels = self._key_labels() if settings.target.keys else None
        # Were a key in both files, borrowed facts would land on the wrong example.
        if training and self._keys.keys().isdisjoint(training._keys):
            ask(self.knowledge, "borrow", training.knowledge.module)
        self.predicates = Predicates(self.knowledge, in_models)
        self._language = Language(self.knowledge, Bias({}, (), path=settings.path))
        self.rows = all_rows(self.examples)
        with self.blame():
            self.labels = self._first_labels(self._model_labels() if labels is None else labels)

    @contextmanager
    def blame(self) -> Iterator[None]:
        """Errors name the user's predicates, not the tests made of them."""
        try:
            yield
        except InputError as error:
            raise located(error, self.knowledge) from None

    def _read(self) -> dict[Signature, None]:
        """Returns the predicates that occur in models."""
        read_text(self.path)  # Prolog would guess at bytes that are not UTF-8
        ask(self.knowledge, "open_kb", str(self.path))
        found: dict[Signature, None] = {}
        try:
            if self._settings.target.keys:
                ask(self.knowledge, "store_facts")
                return found
            while models := ask(self.knowledge, "read_models", _MODELS_AT_ONCE):
                for _, line, facts in models:
                    self.examples.add(facts)
                    self._lines.append(line)
                    found |= {(fact, 0) if type(fact) is str else (fact[0], len(fact) - 1): None for fact in facts}
        except InputError as error:
            raise InputError(error.message, self.path, error.line) from None
        finally:
            ask(self.knowledge, "close_kb")
        if not self._lines:
            raise InputError(
                "there are no examples in it; put each between begin(model(N)). and end(model(N)). or, if the facts "
                f"have keys, name the target in {self._settings.path.name}, as in predict(kind(+key,-class)).",
                self.path,
            )
        return {(name.removesuffix(f"/{arity}"), arity): None for name, arity in found}

    def _key_labels(self) -> list[tuple[int, Term]]:
        target, labels = self._settings.target, []
        name, arity = signature(target.goal)
        ask(self.knowledge, "declare", name, arity)
        for label, *key in ask(self.knowledge, "solutions", [target.label, *target.keys], target.goal):
            index = self._keys.setdefault(tuple(key), len(self._keys))
            if index == len(self.examples):
                self.examples.add([(KEY, *key)])
            labels.append((index, label))
        if not labels:
            raise InputError(
                f"there are no examples in it, since {name}/{arity} has no solutions; add its facts, define it in "
                f"the .bg file, or correct predict in {self._settings.path.name}",
                self.path,
            )
        return labels

    def _model_labels(self) -> list[tuple[int, Term]]:
        target = self._settings.target
        queries = [(target.label, target.goal)] if target.goal else [(one, one) for one in self._settings.classes]
        answers = (self.solutions(answer, goal, self.rows) for answer, goal in queries)
        return [found for indices, labels in answers for found in zip(indices, labels, strict=True)]

    def _first_labels(self, found: Sequence[tuple[int, Term]]) -> list[Term]:
        settings, first = self._settings, dict(reversed(found))
        if several := {index for index, label in found if label != first[index]}:
            example = self._error(min(several), "has several labels")
            self._warn(f"{example}, like {len(several):,} in all; the first label of each counts")
        for index in range(len(self.examples)):
            if index not in first:
                goal = settings.target.goal
                wanted = f"{goal[0]}/{len(arguments_of(goal))}" if goal else f"one of {spell(Items(settings.classes))}"
                raise self._error(index, f"has no label; add {wanted}, or correct the target in {settings.path.name}")
            if settings.is_regression and not is_number(first[index]):
                raise self._error(index, f"has the label {spell(first[index])}; regression needs a number")
            if settings.classes and first[index] not in settings.classes:
                raise self._error(
                    index, f"has the label {spell(first[index])}; add it to classes in {settings.path.name}"
                )
        return [first[index] for index in range(len(self.examples))]

    def _error(self, index: int, message: str) -> InputError:
        if self._lines:
            return InputError(f"this model {message}", self.path, self._lines[index])
        return InputError(f"example {', '.join(map(spell, list(self._keys)[index]))} {message}", self.path)

    def solutions(self, answer: Term, goal: Term, rows: Sequence[int]) -> tuple[Sequence[int], list[Term]]:
        """The answers of a goal on these examples, each with its index among them."""
        test = (self.predicates.query(answer, goal), Var(0))
        return QueryRunner(self._language, self.examples, array("i", rows)).collect(test, Var(0))

    def language(self, bias: Bias | None = None) -> Language:
        """Languages share their compiled tests and tables."""
        language = copy.copy(self._language)
        language.bias = bias or language.bias
        return language

    def warn_of_unknown(self) -> None:
        unknown = [f"{name}/{arity}" for name, arity in self.predicates.unknown if name not in self._settings.classes]
        if unknown:
            self._warn(f"{place(self.path, None)}there are no facts or rules for {', '.join(unknown)}, so they fail")
