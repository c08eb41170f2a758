from typing import Any

from rrl.native.examples import Examples

def distinct_terms(examples: Examples) -> tuple[list[Any], list[tuple[str, int]]]: ...
