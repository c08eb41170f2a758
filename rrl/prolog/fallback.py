"""Prolog's side of the tests: the questions that the native engine may ask back."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from rrl.errors import InputError
from rrl.native.fallback import PrologCaller
from rrl.native.terms import Rational, Var, spell
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge

_numbers = itertools.count()


class PrologFallback(PrologCaller):
    """Answers in Prolog the goals that the compiler has not taken, or that the machine turns out to be unsure of."""

    def __init__(self, knowledge: Knowledge, bias_path: Path | None) -> None:
        engine.use_module(Path(__file__).with_name("tests.pl"))
        # A problem has several compilers, and each numbers its procedures from 0.
        self._asker, self._bias_path = ("-", knowledge.module, next(_numbers)), bias_path
        super().__init__(self._asker, engine.complain)
        self._names: dict[int, object] = {}

    def add(
        self, procedure: int, goal: object, inputs: Sequence[Var], example: Var, outputs: Sequence[Var], once: bool
    ) -> None:
        question = ("question", list(inputs), example, list(outputs), ("once" if once else "all", goal))
        self._names[procedure] = goal[0] if isinstance(goal, tuple) else goal
        engine.call("rrl_tests", "add_question", self._asker, procedure, question)

    def refuse_answer(self, procedure: int, refusal: Exception) -> NoReturn:
        raise InputError(f"in an answer of the test {self._names[procedure]}, {refusal}", self._bias_path)

    def refuse_operand(self, term: object) -> NoReturn:
        if isinstance(term, int | float | Rational):
            message = f"a test cannot compute with {term}; look for a division by 0, or a float that overflows"
        else:
            message = f"a test uses {spell(term)} as a number; check the types in the bias"
        raise InputError(message, self._bias_path)
