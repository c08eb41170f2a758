"""Fits counts of decisions to a world in which each has very many legal actions.

Time and memory follow the rows, one for each legal action. Up to `ORDINARY` actions a decision, no count changes.
"""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from rrl.errors import InputError
from rrl.native.examples import Examples
from rrl.worlds.world import Batch, World

ORDINARY = 100  # legal actions of a decision
_QUICK_ROWS = 3_000_000  # that are played in a second or two
_STORED_ROWS = 1_000_000  # with all that a learner keeps for each, they take about 300 MB
_SLACK = 1.25  # since a sample gives the breadth only roughly
_LENGTHS, _SAMPLED_ROWS = (
    (2, 10, 40, 150, 1000),
    50_000,
)  # the sample: decisions of its batches, and rows that are enough


class Breadth(NamedTuple):
    """How many legal actions a decision has, on average."""

    actions: float = 1.0

    @property
    def is_wide(self) -> bool:
        return self.actions > ORDINARY

    def playable(self, decisions: int) -> int:
        """The decisions that take about as long as so many ordinary ones, or else no more than a moment."""
        return self._within(decisions, max(decisions * ORDINARY, _QUICK_ROWS))

    def storable(self, decisions: int) -> int:
        """As many of them as can be recorded and learnt from at once."""
        return self._within(decisions, _STORED_ROWS)

    def shortened(self, batch: Batch) -> Batch:
        """The batch with its counts of decisions made playable, or storable if it records them."""
        fit = self.playable if batch.record == "none" else self.storable
        decisions, most = batch.decisions, batch.most_decisions
        return batch._replace(decisions=decisions and fit(decisions), most_decisions=most and fit(most))

    def _within(self, decisions: int, rows: int) -> int:
        return min(decisions, max(int(rows / self.actions), 1)) if self.is_wide else decisions


NARROW = Breadth()


def storable_part(examples: Examples) -> Examples:
    """The examples, or the first of them if their rows are far too many to learn from at once."""
    count = Breadth(examples.rows / max(len(examples), 1)).storable(len(examples))
    return examples if len(examples) <= _SLACK * count else examples.take(range(count))


def measured_breadth(world: World) -> Breadth:
    """From a little random play, which is the same every time."""
    breadth = NARROW
    with suppress(InputError):  # real play reports the fault, if it meets it
        for seed, length in enumerate(_LENGTHS):
            examples = world.play(Batch(seed, most_decisions=length, training=True, record="all")).examples
            breadth = Breadth(examples.rows / max(len(examples), 1))
            wide = sum(after - before > ORDINARY for before, after in pairwise(examples.column("row_start")))
            # One wide opening move says little of the rest.
            if (examples.rows > _SAMPLED_ROWS and wide > 1) or (length >= _LENGTHS[-2] and not breadth.is_wide):
                break
    return breadth
