"""Drops or scales the examples of some kinds of action, such as a `pass` that Q values overrate."""

import numpy as np

from rrl.config.classic import QLearningSettings
from rrl.learning.targets import Floats, Ints
from rrl.logic.terms import name_of
from rrl.native.examples import Examples
from rrl.trees.rows import Column, Rows

READS = frozenset({"qlearning.drop_actions", "qlearning.scale_actions", "qlearning.scale"})


def reweigh_actions(settings: QLearningSettings, examples: Examples, rows: Rows, values: Column) -> tuple[Ints, Floats]:
    """The rows that are kept, and their Q values."""
    rows, values = np.asarray(rows, np.int32), np.asarray(values, np.float64)
    if not (settings.drop_actions or settings.scale_actions) or not len(rows):
        return rows, values
    names = np.array([name_of(examples.action(row)) or "" for row in rows])
    kept = ~np.isin(names, settings.drop_actions)
    # Halving a negative value would promote the action, so that loses half of its size as well.
    scaled = values * np.where(values < 0, 2 - settings.scale, settings.scale)
    return rows[kept], np.where(np.isin(names, settings.scale_actions), scaled, values)[kept]
