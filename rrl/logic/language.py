"""A problem's tests, ready to run: its knowledge base, its bias and the compiler between them."""

from pathlib import Path

from rrl.errors import place
from rrl.logic.bias import Bias
from rrl.logic.compiler import Compiler
from rrl.logic.terms import Var, name_of, tests_in
from rrl.logic.vocabulary import EXAMPLE, Vocabulary
from rrl.prolog.knowledge import Knowledge


class Language:
    def __init__(self, knowledge: Knowledge, bias: Bias, bias_path: Path | None = None, native: bool = True) -> None:
        self.knowledge, self.bias, self.bias_path = knowledge, bias, bias_path
        self.vocabulary = Vocabulary(knowledge)
        for test in bias.tests():
            self.vocabulary.declare(test)
        self.compiler = Compiler(self.vocabulary, native)

    def supply_wrappers(self) -> None:
        """The report's reward rules call `action(A,E)` and `goal(G,E)` without defining them."""
        for name in ("action", "goal"):
            if not self.knowledge.defines(name, 2):
                self.knowledge.add_clause((name, Var("X"), EXAMPLE), ("member", (name, Var("X")), EXAMPLE))

    def reads_legal(self) -> bool:
        return any("legal" in self.compiler.reads(literal) for literal in self.bias.literals())

    def warnings(self) -> list[str]:
        return [
            f"{place(self.bias_path, mode.line)}{name_of(next(tests_in(mode.literals[0]), mode.literals[0]))} can "
            "never be used: it needs a variable that no test introduces; mark that argument +-, or bind one in the root"
            for mode in self.bias.unusable()
        ]
