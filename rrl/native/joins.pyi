from typing import NoReturn

from rrl.native.program import Program

MOST_ARGUMENTS: int

class NeedsProlog(Exception): ...

class Oracle:
    def refuse_operand(self, term: object) -> NoReturn: ...

class Machine:
    def __init__(self, program: Program, oracle: Oracle | None = None) -> None: ...
