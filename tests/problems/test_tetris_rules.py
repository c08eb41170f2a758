"""Tetris's rules and unrolled features against a cell-by-cell oracle."""

import pytest
from stock_prolog import HERE, PROBLEMS, run, words

FILES = [PROBLEMS / "tetris" / "tetris.pl", HERE / "tetris_rules.pl"]

# A shaft of 17 rows reaches beyond the table of wells.
SHAFT = "W = 0x1ffff, state(i, board(W,W,0,W,0x1fffb,W,0xffff,W,W,W), 0, S)"


@pytest.mark.parametrize(
    ("height", "start", "pieces"), [(10, "initial_state(S)", 40), pytest.param(20, SHAFT, 15, marks=pytest.mark.slow)]
)
def test_every_drop_agrees_with_the_oracle(height, start, pieces):
    fatal, clearing, plain = map(int, words(FILES, f"{start}, print_checked(S, {pieces})", height=height))
    assert min(fatal, clearing, plain) > 0


def test_orientations_are_quarter_turns():
    words(FILES, "check_rotations")


def test_numbers_of_drops():
    goal = "forall(member(P,[i,o,s,z,t,j,l]), (aggregate_all(count, drop(P,_,_), N), writeln(N)))"
    assert words(FILES, goal) == ["17", "9", "17", "17", "34", "34", "34"]


def test_sticking_out_is_tested_before_lines_clear():
    goal = "state(i, board(1,15,15,15,15,15,15,15,15,14), 0, S), delta(S, drop(1,1), T), failure(T), reward(S,_,T,0)"
    words(FILES, goal, height=4)


def test_four_lines_pay_four_points():
    goal = "state(i, board(0,15,15,15,15,15,15,15,15,15), 0, S), delta(S, drop(1,1), T), reward(S,_,T,R), print(R)"
    assert words(FILES, goal, height=4) == ["4"]


def test_dellacherie_survives_on_the_tall_board():
    goal = "initial_state(S), play(1000, S, T), memberchk(lines(N), T), print(N)"
    assert int(words(FILES, goal, height=20)[0]) >= 380


def test_render_draws_a_running_and_a_lost_game():
    goal = "state(i, board(1,0,0,0,0,0,0,0,0,0), 7, S), render(S), delta(S, drop(1,1), T), render(T)"
    text = " ".join(words(FILES, goal, height=4))
    assert (text.count("Lines 7"), text.count("GAME OVER")) == (2, 1)


@pytest.mark.parametrize("height", [3, "tall"])
def test_an_impossible_height_is_an_error(height):
    assert "expected, found" in run(FILES, "initial_state(_)", height=height).stderr
