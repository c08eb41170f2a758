"""The part of a path that a test depends on.

A variable with one binding is fixed, and stands for that value. The others are loose: a test on one is true if some
solution of the path passes it, so the literals that are linked to it must be solved again with the test.
"""

from collections.abc import Iterable, Set

from rrl.logic.terms import Conjunction, Var, occurrences


def linked(literals: Conjunction, used: Iterable[Var], fixed: Set[Var]) -> Conjunction:
    """The literals that loose variables link to those used, in order."""
    reached, taken = set(used) - fixed, set[int]()
    loose = [set(occurrences(literal)) - fixed for literal in literals] if reached else []
    while more := {index for index, own in enumerate(loose) if index not in taken and own & reached}:
        taken |= more
        reached.update(*(loose[index] for index in more))
    return tuple(literals[index] for index in sorted(taken))
