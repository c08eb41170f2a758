"""The constants and thresholds of a stream's tests. They are set beforehand, so that every test is yes or no."""

from collections.abc import Hashable, Iterator

from rrl.logic.bias import Threshold
from rrl.logic.refinements import Candidate, Refinements, site
from rrl.logic.terms import Var, is_number, match
from rrl.trees.growth import Growth, Values
from rrl.trees.probe import Answers


def extended_values(known: Values, growth: Growth, most_constants: int, most_thresholds: int) -> Values:
    """The known values, with those of these examples added wherever there is room."""
    numbers: dict[Hashable, list[float]] = {}
    for place, (_, terms) in sampled_numbers(growth):
        numbers.setdefault(place, []).extend(filter(is_number, terms))
    thresholds = {place: _quantiles(own, most_thresholds) for place, own in numbers.items()}
    return {
        place: tuple(dict.fromkeys([*known.get(place, ()), *values]))[:most]
        for found, most in ((growth.constants(most_constants), most_constants), (thresholds, most_thresholds))
        for place, values in found.items()
    }


def sampled_numbers(growth: Growth) -> Iterator[tuple[Hashable, Answers]]:
    """Samples for the numbers whose thresholds the bias does not list, by site or by type."""
    bias = growth.language.bias
    unlisted = {name for name, kind in bias.types.items() if kind.numeric and kind.thresholds is None}
    if not unlisted:
        return
    refinements = Refinements(bias, "none", growth.constants(1))
    contexts = [Candidate(bias.root, bias.root_types)]
    for number, name in enumerate(bias.root_types):
        if name in unlisted:
            yield name, growth.answers(bias.root, Var(number))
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
                        yield place, growth.answers(use.literals, given[placeholder])


def _quantiles(numbers: list[float], most: int) -> tuple[float, ...]:
    distinct = sorted(set(numbers))[1:]  # every number is at least the least
    if len(distinct) <= most:
        return tuple(distinct)
    above = sorted(number for number in numbers if number >= distinct[0])
    return tuple(sorted({above[step * len(above) // most] for step in range(most)}))
