from mmap import mmap

from rrl.native.examples import Examples

RESERVED: list[tuple[str, int]]

def has_fact(examples: Examples, name: str | None, arity: int) -> bool: ...

class Reader:
    examples: Examples
    offset: int
    opened: int
    def __init__(self, text: bytes | mmap, keep_legal: bool) -> None: ...
    def read(self, start: int, stop: int) -> bool: ...
    def accept(self, fact: object) -> None: ...
