"""Grows one small tree that imitates the scores of many."""

from collections.abc import Iterator

import numpy as np

from rrl.learning.targets import Decisions, Floats, Ints
from rrl.logic.tree import Tree
from rrl.native.criterion import Measure
from rrl.native.examples import Examples
from rrl.trees.batch import Grower
from rrl.trees.builder import Builder
from rrl.trees.growth import Criterion

SHARPNESS = 3.0
PASSES, FINAL_PASSES = 4, 20


def distil(grower: Grower, pool: Examples, scores: Floats, most_leaves: int) -> Iterator[Tree]:
    """The student at every size, smallest first."""
    decisions = Decisions(pool)
    teacher = decisions.softmax(SHARPNESS * scores)
    growth = grower.growth(pool, decisions.rows)
    growth.set_statistics([teacher, teacher])
    builder = Builder(growth, Criterion(Measure.IMITATION), grower.limits(len(teacher), most_leaves))
    builder.split_by_action()
    leaf_of: Ints = np.zeros(len(teacher), dtype=np.int32)
    values: Floats = np.zeros(1)

    def fitted(passes: int) -> Floats:
        wanted, result = np.bincount(leaf_of, teacher, len(values)), values
        for _ in range(passes):
            given = np.bincount(leaf_of, decisions.softmax(result[leaf_of]), len(values))
            result = result + np.log((wanted + 1) / (given + 1))
        return result

    while True:
        known = len(values)
        values = np.pad(values, (0, len(builder.buds) - known))
        for index, bud in enumerate(builder.buds):
            for child in (bud.yes, bud.no) if bud.yes >= known else ():
                values[child] = values[index]
                branch = builder.buds[child].branch
                leaf_of[np.asarray(growth.splitter.indices(branch.start, branch.stop))] = child
        values = fitted(PASSES)
        yield builder.tree(fitted(FINAL_PASSES).round(4).tolist())
        builder.restate([decisions.softmax(values[leaf_of]), teacher])
        if not builder.grow():
            return
