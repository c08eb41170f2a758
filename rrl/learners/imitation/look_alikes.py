"""Why a policy cannot be optimal: situations that need opposite choices, and that no test tells apart."""

from collections import defaultdict
from typing import Any

import numpy as np

from rrl.learners.imitation.teacher import Teacher
from rrl.logic.terms import spell
from rrl.logic.tree import Tree
from rrl.trees.list_learner import ListSample

_MISTAKES = 200  # that are looked into, the costliest first


def look_alikes(teacher: Teacher, sample: ListSample, tree: Tree) -> list[dict[str, Any]]:
    """A costly mistake, and a state in which the same-looking actions have the opposite order.

    Each has its `facts`, the `better` action and the `worse`. Failing that, it is one state whose two actions look the
    same; or nothing.
    """
    graph, regrets = teacher.graph, teacher.regrets
    looks = dict(zip(sample.rows.tolist(), sample.fit.looks.tolist(), strict=True))
    owners = graph.decisions.owner.tolist()
    optimal: dict[int, dict[int, int]] = defaultdict(dict)  # by look and state: a row
    worse: dict[int, dict[int, int]] = defaultdict(dict)
    for row, look in looks.items():
        (worse if regrets[row] else optimal)[look][owners[row]] = row

    def situation(better: int, other: int) -> dict[str, Any]:
        facts = sorted(map(spell, graph.states[owners[better]].facts))
        return {
            "facts": facts,
            "better": spell(graph.examples.action(better)),
            "worse": spell(graph.examples.action(other)),
        }

    mistakes, within = teacher.mistakes(teacher.choices(tree))[sample.rows], list[dict[str, Any]]()
    for place in np.argsort(-mistakes, kind="stable")[: min(_MISTAKES, np.count_nonzero(mistakes))]:
        taken = int(sample.rows[place])
        state = owners[taken]
        for right in (row for row in range(graph.row_starts[state], graph.row_starts[state + 1]) if not regrets[row]):
            if looks[right] == looks[taken]:
                within = within or [situation(right, taken)]
            elif others := optimal[looks[taken]].keys() & worse[looks[right]].keys() - {state}:
                other = min(others)
                return [situation(right, taken), situation(optimal[looks[taken]][other], worse[looks[right]][other])]
        if within:
            break
    return within
