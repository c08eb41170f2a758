"""Blocks World against exhaustive search."""

import pytest
from stock_prolog import HERE, PROBLEMS, run, words

FILES = [PROBLEMS / "blocks" / "blocks.pl", HERE / "blocks_rules.pl"]


@pytest.mark.parametrize(("blocks", "states", "pairs"), [(3, 13, 30), (4, 73, 240), (5, 501, 2140)])
def test_state_counts(blocks, states, pairs):
    assert words(FILES, f"print_counts({blocks})") == [str(states), str(pairs)]


@pytest.mark.parametrize("goal", ["on(a,b)", "on(a,floor)", "stack", "unstack"])
def test_distance_agrees_with_breadth_first_search(goal):
    words(FILES, f"forall(between(3,5,N), check_distances(N,{goal}))")


def test_starts_are_uniform_over_the_states_that_are_not_goals():
    counts = [int(word) for word in words(FILES, "print_start_frequencies(14400)", blocks=4, goal="unstack")]
    assert len(counts) == 72
    chi_square = sum((count - 200) ** 2 / 200 for count in counts)
    assert chi_square < 114  # the 99.9th percentile, for 71 degrees of freedom


def test_a_start_can_have_a_thousand_blocks():
    goal = "initial_state(S), memberchk(on(b1000,_),S), aggregate_all(count, (tower(S,T), member(_,T)), N), print(N)"
    assert words(FILES, goal, blocks=1000) == ["1000"]


def test_higher_compares_across_towers():
    goal = "setof(X-Y, higher(X,Y,[on(a,b),on(b,floor),on(c,floor)]), Pairs), print(Pairs)"
    assert words(FILES, goal) == ["[a-b,a-c,a-floor,b-floor,c-floor]"]


@pytest.mark.parametrize(
    "parameters", [{"blocks": 1}, {"blocks": "5-3"}, {"blocks": "many"}, {"goal": "on(a,a)"}, {"goal": "on(a,z)"}]
)
def test_impossible_parameters_are_errors(parameters):
    assert "Domain error" in run(FILES, "initial_state(_)", **parameters).stderr
