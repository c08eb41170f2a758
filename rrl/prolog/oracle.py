"""Prolog's side of the tests: the questions that the native engine may ask back."""

from collections.abc import Sequence
from pathlib import Path

from rrl.native.oracle import PrologOracle
from rrl.native.terms import Var
from rrl.prolog import engine
from rrl.prolog.knowledge import Knowledge


class Questions:
    def __init__(self, knowledge: Knowledge) -> None:
        engine.use_module(Path(__file__).with_name("tests.pl"))
        self._module = knowledge.module
        self.oracle = PrologOracle(knowledge.module, engine.complain)

    def add(
        self, procedure: int, goal: object, inputs: Sequence[Var], example: Var, outputs: Sequence[Var], once: bool
    ) -> None:
        question = ("question", list(inputs), example, list(outputs), ("once" if once else "all", goal))
        engine.call("rrl_tests", "add_question", self._module, procedure, question)
