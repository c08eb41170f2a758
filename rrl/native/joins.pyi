from typing import NoReturn

from rrl.native.program import Program

MOST_ARGUMENTS: int

class NeedsProlog(Exception): ...

class Fallback:
    def refuse_operand(self, term: object) -> NoReturn: ...

class Machine:
    questions: int
    @property
    def waits(self) -> list[tuple[int, float]]: ...
    def __init__(self, program: Program, fallback: Fallback | None = None) -> None: ...
