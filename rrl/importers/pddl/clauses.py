"""Writing Prolog text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

# The operators that are words. Quotes keep them from being read as operators.
OPERATORS = frozenset(
    {"as", "discontiguous", "div", "divmod", "dynamic", "initialization", "is", "meta_predicate", "mod"}
    | {"module_transparent", "multifile", "public", "rdiv", "rem", "table", "tdiv", "thread_initialization"}
    | {"thread_local", "tnot", "volatile", "xor"}
)
PLAIN = re.compile(r"[a-z][a-z0-9_]*")
VARIABLE = re.compile(r"\b[A-Z]\w*")
WIDTH = 120


def quoted(name: str) -> str:
    """A PDDL name as a Prolog atom. The grammar lets no quote or backslash into a name."""
    return name if PLAIN.fullmatch(name) and name not in OPERATORS else f"'{name}'"


def number(value: Decimal) -> str:
    return f"{value.normalize():f}"


def term(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


def listed(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def clause(head: str, body: Sequence[str] = ()) -> str:
    """A clause, on one line if it is short, with `_` for the variables that occur once."""
    text = f"{head} :- {', '.join(body)}." if body else f"{head}."
    if len(body) > 2 or (body and len(text) > WIDTH) or "\n" in text:
        text = f"{head} :-\n" + ",\n".join(body) + "."
        text = text.replace("\n", "\n    ")
    uses = Counter(VARIABLE.findall(text))
    return VARIABLE.sub(lambda match: match[0] if uses[match[0]] > 1 else "_", text)


def paragraphs(blocks: Iterable[str]) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks if block) + "\n"
