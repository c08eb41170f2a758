"""PDDL text as nested groups of words, each with its line."""

import re
from pathlib import Path

from rrl.errors import InputError
from rrl.files import read_text

DEEPEST = 100  # groups inside each other
_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")
_NOT_TEXT = re.compile("[\0\ufffd]")


class Word(str):
    """A name, a keyword or a number, in lower case."""

    __slots__ = ("line",)
    line: int


class Group(list["Node"]):
    """What stands between a pair of parentheses."""

    __slots__ = ("line",)
    line: int

    @property
    def head(self) -> str:
        """Its first word, or nothing if it starts otherwise."""
        return str(self[0]) if self and isinstance(self[0], str) else ""


type Node = Word | Group


def pddl_text(path: Path) -> str:
    """Comments may be in any encoding."""
    return read_text(path, errors="replace")


def parse(path: Path) -> Group:
    """The one group that a file holds."""
    open_groups = [_placed(Group(), 1)]
    for line, text in enumerate(pddl_text(path).lower().split("\n"), 1):
        code = text.partition(";")[0]
        if _NOT_TEXT.search(code):
            raise InputError("this is not UTF-8 text; save the file as UTF-8", path, line)
        for token in _TOKEN.findall(code):
            if len(open_groups) == 1 and (open_groups[0] or token != "("):
                remedy = "check the parentheses before it" if open_groups[0] else "begin the file with (define"
                raise InputError(f"`{token}` is outside the definition; {remedy}", path, line)
            if token == "(":
                open_groups[-1].append(group := _placed(Group(), line))
                open_groups.append(group)
            elif token == ")":
                open_groups.pop()
            else:
                open_groups[-1].append(_placed(Word(token), line))
            if len(open_groups) > DEEPEST:
                raise InputError(f"parentheses are more than {DEEPEST} deep; close some, or flatten this", path, line)
    if len(open_groups) > 1:
        raise InputError("the file ends too early; close the parenthesis that opens here", path, open_groups[-1].line)
    if not open_groups[0]:
        raise InputError("the file has no PDDL; begin it with (define", path)
    whole = open_groups[0][0]
    assert isinstance(whole, Group)
    return whole


def spelt(node: Node) -> str:
    """Enough of it to recognise."""
    if isinstance(node, str):
        return str(node)
    return f"({' '.join(part if isinstance(part, str) else '(…)' for part in node[:6])}{' …' * (len(node) > 6)})"


def _placed[T: (Word, Group)](node: T, line: int) -> T:
    node.line = line
    return node
