"""Cuts work into batches whose sizes and seeds do not depend on the number of workers."""

import math

from rrl.seeds import derive_seed
from rrl.worlds.world import Batch

_BATCHES, _LARGEST = 64, 1200
_SEATS = 6  # a multiple of this plays every start from each of two or three seats


def split_episodes(batch: Batch, episodes: int, teams: bool) -> list[Batch]:
    unit = _SEATS if teams else 1
    size = min(unit * math.ceil(episodes / _BATCHES / unit), _LARGEST)

    def part(first: int) -> Batch:
        count = min(size, episodes - first)
        starts = [batch.starts[(first + index) % len(batch.starts)] for index in range(count)] if batch.starts else []
        return batch._replace(seed=derive_seed(batch.seed, first), episodes=count, starts=tuple(starts))

    return [part(first) for first in range(0, episodes, size)]


def split_decisions(batch: Batch, decisions: int, parts: int, most: int | None = None) -> list[Batch]:
    """Whole episodes of about so many decisions in all, and never more than `most`."""
    parts = max(1, min(parts, decisions))
    share, cap = decisions // parts, most and most // parts
    return [
        batch._replace(seed=derive_seed(batch.seed, part), decisions=share, most_decisions=cap) for part in range(parts)
    ]
