"""The random play from which a bias is derived and tests are invented. It is the same every time."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from rrl.native.examples import Examples
from rrl.worlds.world import Batch, World

_DECISIONS, _TERMS = 2000, 40_000  # its decisions, and its facts and actions
_LENGTHS = (2, 2, 10, 10, 10, 10, 150) * 11  # of its batches, so that it has many starts and some late states


def random_play(world: World) -> Iterator[Examples]:
    decisions = terms = 0
    for seed, length in enumerate(_LENGTHS):
        room = min(_DECISIONS - decisions, (_TERMS - terms) * decisions // terms) if terms else length
        if room < 1:
            return
        examples = world.play(Batch(seed, most_decisions=min(length, room), training=True, record="all")).examples
        starts = examples.column("row_start")
        for decision, chosen in enumerate(examples.column("chosen")):
            if chosen >= 0:
                decisions += 1
                terms += len(examples.facts(decision)) + starts[decision + 1] - starts[decision]
        yield examples


def in_turn[T](groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first of each group, then the second of each, and so on. A sample of the first few then has rare kinds."""
    return (one for turn in zip_longest(*groups) for one in turn if one is not None)
