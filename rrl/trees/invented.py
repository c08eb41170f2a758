"""The invented tests of a problem, and languages that admit some of them."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from rrl.bias.modes import Argument, Bias, Mode, Variable
from rrl.compiler.language import Language
from rrl.logic.definitions import is_invented
from rrl.logic.terms import words_in
from rrl.logic.tree import Tree


class Inventions:
    """The tests that the grammar gives a problem. All together they would make learning slow, and fit noise.

    So they are optional, and a learner admits those that it needs. Each is known by a key: its name.
    """

    def __init__(self, language: Language, widest: Bias, with_thresholds: bool = False) -> None:
        """`widest` is the language's bias, followed by the modes of the invented tests.

        With `with_thresholds`, a derived threshold on a fact is optional too, and its key is the number of its mode.
        """
        self._language, self._widest = language, widest
        self._with = lru_cache(maxsize=3)(self._language_with)

        def key(index: int, mode: Mode) -> str | None:
            is_optional = mode.size or (with_thresholds and mode.has_threshold and mode.is_derived)
            return next(filter(is_invented, words_in(mode.literals)), str(index)) if is_optional else None

        self.keys = [key(index, mode) for index, mode in enumerate(widest.modes)]  # None if it is not optional

    def __bool__(self) -> bool:
        """Whether any test is optional."""
        return any(self.keys)

    def admitting(self, keys: Collection[str]) -> Language:
        """With the tests that are not optional, and these."""
        keyed = zip(self.keys, self._widest.modes, strict=True)
        return self._with(tuple(mode for key, mode in keyed if key is None or key in keys))

    def everything(self) -> Language:
        return self._with(self._widest.modes)

    @cached_property
    def unlinked(self) -> Language:
        """With every test, where only an action brings in variables for others. Each is then run just once on a row."""

        def hidden(kind: Argument) -> Argument:
            return kind._replace(hidden=True) if isinstance(kind, Variable) else kind

        modes = [
            mode
            if mode.is_action()
            else mode._replace(arguments=tuple((at, hidden(kind)) for at, kind in mode.arguments))
            for mode in self._widest.modes
        ]
        return self._language.with_bias(self._widest._replace(modes=tuple(modes), lookaheads=()))

    def _language_with(self, modes: tuple[Mode, ...]) -> Language:
        is_own = modes == self._language.bias.modes
        return self._language if is_own else self._language.with_bias(self._widest._replace(modes=modes))


def tests_of(trees: Iterable[Tree]) -> list[str]:
    """The invented tests that these trees call."""
    return list(dict.fromkeys(filter(is_invented, words_in([tree.literals() for tree in trees]))))
