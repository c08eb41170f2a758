"""Adds the derived tests to a written bias that asks for them."""

from collections.abc import Mapping, Sequence

from rrl.bias.modes import Bias
from rrl.bias.sorts import Sort, Sorts
from rrl.logic.terms import Var, arguments_of, is_action, name_of, signature, substitute


def written_types(written: Bias, sorts: Sorts) -> dict[Sort, list[str]]:
    """For each derived type, the written ones that stand in its places. A subtype counts as its widest type."""
    found: dict[str, Sort] = {}
    for literal, kinds in written.typed_literals():
        for index, argument in enumerate(arguments_of(literal)):
            sort = sorts.of.get((str(name_of(literal)), len(literal) - 1, index))
            kind = kinds.get(argument) or ""
            while kind in written.types and (parent := written.types[kind].parent):
                kind = parent
            # Arithmetic must meet only numbers.
            if sort and kind in written.types and sort.is_numeric >= written.types[kind].numeric:
                found.setdefault(kind, sort)
    return {sort: [kind for kind in found if found[kind] is sort] for sort in found.values()}


def combined(written: Bias, derived: Bias, subtypes: Mapping[str, Sequence[str]]) -> Bias:
    """The written entries come first. `subtypes` has the written types that each derived one covers."""
    types = {**derived.types, **written.types}
    for name, kinds in subtypes.items():
        types |= {kind: types[kind]._replace(parent=name) for kind in kinds if kind != name and name in types}
    own_kinds = {signature(test) for test in written.tests() if is_action(test)}
    modes = [mode for mode in derived.modes if not (mode.is_action() and signature(mode.literals[0]) in own_kinds)]
    root, root_types = written.root, written.root_types
    if not own_kinds:
        numbers = {Var(number): Var(number + len(root_types)) for number in range(len(derived.root_types))}
        root, root_types = root + substitute(derived.root, numbers), root_types + derived.root_types
    labels = (*written.root_labels, *map(Var, range(len(written.root_labels), len(root_types))))
    return written._replace(
        lookaheads=written.lookaheads + derived.lookaheads,
        types=types,
        modes=(*written.modes, *modes),
        root=root,
        root_types=root_types,
        root_labels=labels,
    )
