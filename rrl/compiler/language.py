"""A problem's tests, ready to run: its knowledge base, its bias and the compiler between them."""

from collections.abc import Iterator

from rrl.bias.modes import Bias, Mode
from rrl.compiler.bit_sets import BitSetCompiler
from rrl.compiler.compiler import Compiler
from rrl.compiler.vocabulary import Vocabulary
from rrl.errors import InputError, place
from rrl.logic.terms import Literal, arguments_of, name_of, tests_in
from rrl.native.examples import Examples
from rrl.native.reader import has_fact
from rrl.prolog.knowledge import Knowledge


class Language:
    """All that is needed to run, read and write the tests of one problem."""

    def __init__(
        self, knowledge: Knowledge, bias: Bias, native: bool = True, vocabulary: Vocabulary | None = None
    ) -> None:
        self.knowledge, self.bias = knowledge, bias
        self.vocabulary = vocabulary or Vocabulary(knowledge)
        for test in bias.tests():
            self.vocabulary.declare(test)
        self.compiler = Compiler(self.vocabulary, bias.path, native)
        self.bit_sets = BitSetCompiler(self.compiler)
        for test, line in bias.placed_tests():
            self._must_take_example(test, line)

    def with_bias(self, bias: Bias) -> Language:
        """For other tests of the same problem. They are compiled apart, since all of a compiler's get listed."""
        return Language(self.knowledge, bias, self.compiler.native, self.vocabulary)

    def _must_take_example(self, test: Literal, line: int) -> None:
        """A table with one more argument than a state's fact would hide that fact, and never hold."""
        name, arity = str(name_of(test)), len(arguments_of(test))
        if self.vocabulary.is_defined(test) and self.knowledge.refuses_lists(name, arity + 1):
            raise InputError(
                f"the test {name}/{arity} calls {name}/{arity + 1} with the example last, but no clause of that takes "
                "a list there; rename that predicate, or give it the example as a last argument",
                self.bias.path,
                line,
            )

    def supply_wrappers(self) -> None:
        self.vocabulary.supply_wrappers()

    def reads_legal(self) -> bool:
        return any("legal" in self.compiler.reads(literal) for literal in self.bias.literals())

    def absent_facts(self, examples: Examples) -> Iterator[tuple[Mode, str, int]]:
        """Each test that has no clause and is no example's fact, though a state could have it, with its mode."""
        for mode in self.bias.modes:
            for test in (test for literal in mode.literals for test in tests_in(literal)):
                name, arity = str(name_of(test)), len(arguments_of(test))
                if self.vocabulary.is_looked_up(test) and not has_fact(examples, name, arity):
                    yield mode, name, arity

    def absent_tests(self, examples: Examples) -> list[str]:
        """A warning for each such test that the user wrote."""
        found = {
            (name, arity): f"{place(self.bias.path, mode.line)}{name}/{arity} never holds: no example has such a fact, "
            f"and {name}/{arity + 1}, with the example last, is not defined; check its name and arguments"
            for mode, name, arity in self.absent_facts(examples)
            if not (self.bias.is_derived and mode.is_derived)
        }
        return list(found.values())

    def warnings(self) -> list[str]:
        return [
            f"{place(self.bias.path, mode.line)}{name_of(next(tests_in(mode.literals[0]), mode.literals[0]))} can "
            "never be used: it needs a variable that no test introduces; mark that argument +-, or bind one in the root"
            for mode in self.bias.unusable()
        ]
