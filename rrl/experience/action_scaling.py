"""Drops or scales the examples of some kinds of action, such as a `pass` that Q values overrate."""

import numpy as np
from numpy.typing import NDArray

from rrl.config.qlearning import QLearningSettings
from rrl.logic.terms import name_of
from rrl.native.examples import Examples
from rrl.trees.arrays import Floats, Ints
from rrl.trees.rows import Column, Rows

READS = frozenset({"qlearning.drop_actions", "qlearning.scale_actions", "qlearning.scale"})


def reweigh_actions(settings: QLearningSettings, examples: Examples, rows: Rows, values: Column) -> tuple[Ints, Floats]:
    """The rows that are kept, and their Q values."""
    rows, values = np.asarray(rows, np.int32), np.asarray(values, np.float64)
    if not (settings.drop_actions or settings.scale_actions) or not len(rows):
        return rows, values
    kept = ~_is_among(settings.drop_actions, examples, rows)
    return rows[kept], (values * _factors(settings, examples, rows, values))[kept]


def scaled(settings: QLearningSettings, examples: Examples, values: Floats) -> Floats:
    """The Q values of all the rows, as they count in a choice."""
    return values * _factors(settings, examples, range(len(values)), values)


def unscaled(settings: QLearningSettings, examples: Examples, estimates: Floats) -> Floats:
    """A tree's values of all the rows, less any size that scaling gave them: fed back, that would grow every round."""
    return estimates / np.maximum(_factors(settings, examples, range(len(estimates)), estimates), 1)


def _factors(settings: QLearningSettings, examples: Examples, rows: Rows, values: Floats) -> Floats:
    # Halving a negative value would promote the action, so that loses half of its size as well.
    factors = np.where(values < 0, 2 - settings.scale, settings.scale)
    return np.where(_is_among(settings.scale_actions, examples, rows), factors, 1.0)


def _is_among(names: tuple[str, ...], examples: Examples, rows: Rows) -> NDArray[np.bool_]:
    return np.array([name_of(examples.action(row)) in names for row in rows] if names else np.zeros(len(rows)), bool)
