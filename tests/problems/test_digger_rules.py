"""Digger's rules, tests and script, on small scenes and on whole levels."""

import pytest
from stock_prolog import HERE, PROBLEMS, run, words

FILES = [PROBLEMS / "digger" / "digger.pl", HERE / "digger_rules.pl"]


def holds(rows, actions, condition):
    """Check `condition` on the state S that `actions` reach from the scene. Monsters never pause."""
    words(FILES, f"scene({rows}, S0), after([{actions}], S0, S), {condition}", monster_speed=1)


def test_moving_digs_and_collects():
    holds(["D*"], "move(right)", r"memberchk(tunnel(2,1),S), \+ memberchk(emerald(2,1),S), reward(S0,_,S,25)")


def test_edges_and_bags_block_and_a_shot_needs_a_tunnel():
    holds(["D$", " ."], "", "findall(A, pre(S,A), [move(down), fire(down), wait])")


def test_a_bag_comes_loose_before_it_crushes():
    holds([".$", "D."], "move(right)", r"\+ failure(S), after([wait], S, T), failure(T)")


def test_a_fallen_bag_is_gold():
    holds([".$", "D."], "move(right), move(left), wait, move(right)", r"\+ failure(S), memberchk(points(100),S)")


def test_a_bag_crushes_a_monster():
    holds(["D.$", "..m"], "wait, wait", "monster_count(0,S), memberchk(points(50),S)")


def test_a_monster_follows_the_tunnel_and_kills():
    holds(["D  ", "..m"], "wait, wait", r"\+ failure(S), after([wait], S, T), failure(T)")


def test_the_digger_cannot_pass_through_a_monster():
    holds(["Dm"], "move(right)", "failure(S)")


def test_a_shot_kills_the_first_monster_and_empties_the_gun():
    holds(
        ["D m m"], "fire(right)", r"findall(I, member(monster(I,_,_,_),S), [5]), \+ pre(S,fire(_)), reward(S0,_,S,50)"
    )


def test_earth_stops_a_shot_and_the_gun_recharges():
    holds(
        ["D .m"], "fire(right)" + ", wait" * 7, r"monster_count(1,S), \+ gun_ready(S), after([wait],S,T), gun_ready(T)"
    )


def test_the_last_emerald_ends_the_level():
    goal = "scene(['D*m'], A), selectchk(emerald(15,10), A, S), after([move(right)], S, T)"
    words(FILES, goal + r", goal(T), \+ failure(T), reward(S,_,T,275)", monster_speed=1)


def test_tests_describe_the_target():
    tests = (
        "findall(C, target_holds(C,E), [tunnel]), monster_adjacent(E), monster_range(right,2,E), emerald_distance(1,E),"
        r"bag_above(resting,E), free_neighbours(2,E), \+ turns_back(E), \+ gold_distance(_,E)"
    )
    holds([".$.", "D m", ".*."], "", f"E = [action(move(right))|S], {tests}")


@pytest.mark.parametrize(
    ("rows", "actions", "choice"),
    [
        (["D  m", "*"], "", "fire(right)"),
        (["*$", "D.", ".$"], "move(right)", "move(D), memberchk(D,[left,right])"),
        (["$*$$", "$m$$", "$D $", "$$$$"], "", "fire(up)"),
        (["D$*"], "", "move(down)"),
    ],
)
def test_the_script_chooses(rows, actions, choice):
    holds(rows, actions, f"scripted(S, A), A = {choice}")


def test_the_script_steps_away_when_it_cannot_shoot():
    holds(["*mD", "$$$"], "", "selectchk(gun(0), S, T), scripted([gun(3)|T], A), A == move(right)")


@pytest.mark.parametrize("level", ["random", "drawn"])
def test_levels_are_well_formed(level):
    words(FILES, "forall(between(1,40,_), (initial_state(S), check_level(S)))", level=level)


def test_the_script_clears_some_levels_and_dies_in_others():
    ends = words(FILES, "forall(between(1,40,_), (initial_state(S), scripted_end(S,400,End), writeln(End)))")
    assert min(ends.count("cleared"), ends.count("dead")) >= 10
    assert "unfinished" not in ends


def test_render_draws_every_emerald():
    *picture, count = words(FILES, "initial_state(S), render(S), emerald_count(N,S), print(N)", level="ring")
    assert "".join(picture).count("<*>") == int(count)


def test_an_unknown_level_lists_the_known_ones():
    assert "stairs" in run(FILES, "initial_state(_)", level="moon").stderr
