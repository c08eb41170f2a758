"""The rules of Delivery and Tic-tac-toe."""

import pytest
from stock_prolog import HERE, PROBLEMS, run, words

DELIVERY = [PROBLEMS / "delivery" / "delivery.pl", HERE / "small_rules.pl"]
TICTACTOE = [PROBLEMS / "tictactoe" / "tictactoe.pl", HERE / "small_rules.pl"]

LOADED = "S = [room(1), room(2), robot_in(1), carrying(p1), destination(p1,2), in(p2,1), destination(p2,2)]"


def test_no_parcel_starts_delivered():
    words(DELIVERY, r"forall(between(1,200,_), (initial_state(S), \+ goal(S), score(S,0)))")


def test_the_robot_carries_one_parcel():
    words(DELIVERY, f"{LOADED}, findall(A, pre(S,A), [move(2), put_down(p1)])")


def test_a_delivery_raises_the_score():
    goal = f"{LOADED}, delta(S,move(2),T), score(T,0), delta(T,put_down(p1),U), score(U,0.5), render(U)"
    assert "\x1b[32mp1\x1b[0m" in words(DELIVERY, goal, slip=0, fumble=0)


@pytest.mark.parametrize(("fact", "chance"), [("robot_in(1)", 0.1), ("in(p1,1)", 0.09)])
def test_mishaps_are_as_frequent_as_declared(fact, chance):
    goal = f"{LOADED}, aggregate_all(count, (between(1,4000,_), delta(S,move(2),T), memberchk({fact},T)), N), print(N)"
    assert int(words(DELIVERY, goal)[0]) / 4000 == pytest.approx(chance, abs=0.015)


def test_random_play_solves_small_starts():
    goal = "forall(between(1,30,_), (initial_state(S), random_play_delivers(S,500)))"
    words(DELIVERY, goal, rooms="2-3", parcels=1)


def test_one_room_is_an_error():
    assert "expected, found" in run(DELIVERY, "initial_state(_)", rooms=1).stderr


def test_tictactoe_has_its_known_numbers_of_positions():
    conditions = r"[true, goal(V), winner(V,x), winner(V,o), (goal(V), \+ winner(V,_))]"
    goal = f"forall(member(G, {conditions}), (aggregate_all(count, (position(V,_), G), N), writeln(N)))"
    assert words(TICTACTOE, goal) == ["5478", "958", "626", "316", "16"]


def test_tictactoe_tests_count_marks_and_lines():
    goal = "E = [own(1), own(2), opposing(5), opposing(9)], own_marks(top,2,E), opposing_marks(falling,2,E)"
    words(TICTACTOE, goal + ", own_lines(3,1,E), opposing_lines(3,2,E)")


def test_tictactoe_draws_marks_and_empty_cells():
    cells = words(TICTACTOE, "initial_state(S), delta(S,x,x,mark(5),T), render(T)")
    assert "".join(cell.removesuffix("\x1b[0m")[-1] for cell in cells) == "1234x6789"
