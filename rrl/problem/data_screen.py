"""Keeps policy, example, states and checkpoint files from running code, since a stranger may have written them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rrl.bias.modes import Bias, Constant
from rrl.compiler.language import Language
from rrl.config.config import Config, load_config
from rrl.config.places import bundled_problems
from rrl.errors import InputError, place
from rrl.files import read_text
from rrl.logic.definitions import AGGREGATE, TABLE, definition_of, invented_in
from rrl.logic.terms import NOT, Conjunction, Term, arguments_of, name_of, signature, spell
from rrl.native.examples import Examples
from rrl.native.packing import distinct_terms
from rrl.problem.knowledge_base import load_bias
from rrl.prolog.reading import entries, read_term
from rrl.prolog.screening import Symbol, risky_symbols, unknown_call

_CONTROL = (NOT, ",", AGGREGATE, TABLE)
_MANY_EXAMPLES = 10_000  # with more, it is quicker to look through the rules first


class DataScreen:
    """Refuses data that names a predicate with effects, if the problem has a rule that could call it.

    Making one checks the bias, if a data file chose that.
    """

    def __init__(self, config: Config, language: Language) -> None:
        self._config, self._language, self._knowledge = config, language, language.knowledge
        bias, file = config.problem.bias, config.recorded_in("problem.bias")
        if bias and file and not bias.resolve().is_relative_to(bundled_problems()):
            self._check_bias(bias, file)

    def check_terms(self, terms: Iterable[Term], file: Path, relations: Iterable[Symbol] = ()) -> None:
        risky = risky_symbols(self._knowledge, terms, relations)
        if risky and (call := unknown_call(self._knowledge)) and (foreign := risky - self._own_symbols):
            name, arity = min(foreign, key=str)
            raise InputError(
                f"it holds {spell(name)}/{arity}, which would have effects if it were called, and "
                f"{place(*call).removesuffix(': ')} calls terms that came as data; rename it or, if you trust this "
                "file, mention such a term in a fact of the knowledge base",
                file,
            )

    def check_examples(self, examples: Examples, file: Path) -> None:
        if len(examples) > _MANY_EXAMPLES and not unknown_call(self._knowledge):
            return
        terms, relations = distinct_terms(examples)
        self.check_terms(terms, file, relations)

    def check_tests(self, literals: Conjunction, file: Path) -> None:
        """The tests themselves are checked as they are read, so this looks at their arguments."""
        definitions = list(map(definition_of, invented_in(literals)))
        heads = [argument for one in definitions for clause in one.clauses for argument in clause.head]
        inside = [literal for one in definitions for literal in one.literals()]
        self.check_terms([*_arguments([*literals, *inside]), *heads], file)

    def _check_bias(self, path: Path, file: Path) -> None:
        """It may add only tests without effects to those that the problem's own config allows."""
        allowed = set(map(signature, self._own_bias.tests())) if self._own_bias else set()
        for test in self._language.bias.tests():
            name, arity = str(name_of(test)), len(arguments_of(test))
            added = signature(test) not in allowed and self._language.vocabulary.is_defined(test)
            if added and not self._knowledge.is_harmless(name, arity + 1):
                raise InputError(
                    f"it names the bias {os.path.relpath(path)}, whose test {name}/{arity} is not in the problem's own "
                    "bias and may have effects; if you wrote that bias, give --set problem.bias=FILE again",
                    file,
                )
        self.check_terms(_constants(self._language.bias), path)

    @cached_property
    def _own_config(self) -> Config:
        """Without the values that a data file gave."""
        recorded = any(map(self._config.recorded_in, ("problem.bias", "problem.initial_states")))
        return load_config(self._config.path) if recorded and self._config.path else self._config

    @cached_property
    def _own_bias(self) -> Bias | None:
        if not self._config.recorded_in("problem.bias"):
            return self._language.bias
        path = self._own_config.problem.bias
        return load_bias(self._own_config, self._knowledge) if path and path.is_file() else None

    @cached_property
    def _own_symbols(self) -> set[Symbol]:
        """The risky symbols that the problem's own bias and starts have, and so mean as data."""
        terms, starts = _constants(self._own_bias) if self._own_bias else [], self._own_config.problem.initial_states
        with suppress(InputError):  # the command may not need the starts
            for line, text in entries(read_text(starts)) if starts else ():
                terms.append(read_term(f"[{text.removesuffix(',')}\n]", starts, line, self._knowledge.module))
        return risky_symbols(self._knowledge, terms)


def _arguments(literals: Iterable[Term]) -> list[Term]:
    """Of the tests, and of the comparisons that can hand a term on to a test."""
    found: list[Term] = []
    for literal in literals:
        for argument in arguments_of(literal):
            found += _arguments([argument]) if name_of(literal) in _CONTROL else [argument]
    return found


def _constants(bias: Bias) -> list[Term]:
    kinds = (kind for mode in bias.all_modes() for _, kind in mode.arguments)
    listed = [value for kind in kinds if isinstance(kind, Constant) for value in kind.values or ()]
    return [*_arguments(bias.literals()), *listed]
