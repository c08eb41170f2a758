"""The constants and thresholds of a stream's tests. They make every test yes or no, and follow the stream."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rrl.bias.modes import Threshold
from rrl.bias.refinements import Candidate, Refinements, site
from rrl.logic.terms import Term, Var, is_number, match, spell
from rrl.trees.queries import Answers
from rrl.trees.split_search import SplitSearch, Values

SAMPLE = 512  # numbers that stand for all those of a place
CROWDED = 0.1  # the share of the thresholds that, if needed between two known ones, shows those to be out of date


def revised_constants(known: tuple[Term, ...], found: tuple[Term, ...], most: int) -> tuple[Term, ...]:
    """The known constants, with those just found where there is room. If most of those are new, they come first."""
    old, new = ({spell(term): term for term in terms} for terms in (known, found))
    crowded_out = len(old | new) > most and 2 * len(new.keys() - old.keys()) > len(new)
    return tuple((new | old if crowded_out else old | new).values())[:most]


def revised_thresholds(known: tuple[float, ...], numbers: Sequence[float], most: int, due: bool) -> tuple[float, ...]:
    """Thresholds for a sample. The known ones stay, unless they fit it badly or a small change is `due`."""
    wanted = _quantiles(numbers, most)
    missing = [threshold for threshold in wanted if threshold not in known]
    gaps = Counter(bisect(sorted(known), threshold) for threshold in missing)
    outdated = max(gaps.values(), default=0) > CROWDED * len(wanted) + (len(known) >= most)
    if len(known) + len(missing) <= most:
        return (*known, *missing) if due or outdated else known
    return wanted if outdated else known


def mixed_numbers(known: Values, search: SplitSearch, share: float) -> Values:
    """A sample of each number, in which these examples have this share and the known sample the rest."""
    found: dict[Hashable, list[float]] = {}
    for place, (_, terms) in sampled_numbers(search):
        found.setdefault(place, []).extend(filter(is_number, terms))
    mixed = dict(known)
    for place, new in found.items():
        old = known.get(place, ())
        size = math.ceil(share * SAMPLE) if old else SAMPLE
        mixed[place] = (*_thinned(old, SAMPLE - size), *_thinned(new, size)) if new else old
    return mixed


def _thinned(numbers: Sequence[float], size: int) -> list[float]:
    """So many evenly spaced quantiles, from the least number to the greatest, and a few rare numbers as well."""
    ordered, distinct = sorted(numbers), sorted(set(numbers))
    rare = distinct if len(distinct) <= size // 4 else []
    spaced = size - len(rare)
    return rare + [ordered[step * (len(ordered) - 1) // max(spaced - 1, 1)] for step in range(spaced)]


def sampled_numbers(search: SplitSearch) -> Iterator[tuple[Hashable, Answers]]:
    """Samples for the numbers whose thresholds the bias does not list, by site or by type."""
    bias = search.language.bias
    unlisted = {name for name, kind in bias.types.items() if kind.numeric and kind.thresholds is None}
    if not unlisted:
        return
    refinements = Refinements(bias, "none", search.constants(1))
    contexts = [Candidate(bias.root, bias.root_types)]
    for number, name in enumerate(bias.root_types):
        if name in unlisted:
            yield name, search.answers(bias.root, Var(number))
    # A test may need its inputs bound, so each is sampled after a shortest chain of tests that binds them.
    waiting = list(bias.all_modes())
    for context in contexts:
        for mode in list(waiting):
            for use in list(refinements.extend(context, mode, None))[-1:]:
                waiting.remove(mode)
                contexts.append(use)
                given = match(mode.literals, use.literals[len(context.literals) :])
                assert given is not None
                for placeholder, kind in mode.arguments:
                    if kind.type in unlisted and type(given[placeholder]) is Var:
                        place = site(mode, placeholder) if isinstance(kind, Threshold) else kind.type
                        yield place, search.answers(use.literals, given[placeholder])


def _quantiles(numbers: Sequence[float], most: int) -> tuple[float, ...]:
    distinct = sorted(set(numbers))[1:]  # every number is at least the least
    if len(distinct) <= most:
        return tuple(distinct)
    above = sorted(number for number in numbers if number >= distinct[0])
    return tuple(sorted({above[step * len(above) // most] for step in range(most)}))
