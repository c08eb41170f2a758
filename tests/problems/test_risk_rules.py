"""Simple Risk's rules, along seeded random games."""

import pytest
from stock_prolog import HERE, PROBLEMS, run, words

FILES = [PROBLEMS / "risk" / "risk.pl", HERE / "risk_rules.pl"]
REPORT = [PROBLEMS / "risk" / "report.pl"]
BOARDS = {"africa": (6, 9), "large": (17, 36), "corridor": (12, 16), "world": (42, 83)}


@pytest.mark.parametrize(
    ("board", "turns"),
    [("africa", 120), ("large", 25), ("corridor", 40), pytest.param("world", 15, marks=pytest.mark.slow)],
)
def test_every_step_follows_the_rules(board, turns):
    seen = words(FILES, f"check_games({board},{turns})", board=board)
    assert set(seen) == {"pass", "declarewar", "attack", "retreat", "movearmy", "requestarmy", "conquest"}


@pytest.mark.parametrize("board", BOARDS)
def test_board_size(board):
    assert words(FILES, f"print_board({board})") == [str(count) for count in BOARDS[board]]


@pytest.mark.parametrize("board", BOARDS)
def test_the_map_shows_every_country(board):
    picture = " ".join(words(FILES, "initial_state(S), render(S)", board=board))
    assert sum(picture.count(f" 5{bracket}") for bracket in "])}") == BOARDS[board][0]
    assert "." in picture


@pytest.mark.parametrize(("sent", "held", "loss"), [(1, 1, 15 / 36), (9, 9, (2 * 2890 + 2611) / 7776)])
def test_dice_have_the_known_odds(sent, held, loss):
    (mean,) = words(FILES, f"print_odds({sent},{held},10000)")
    assert float(mean) == pytest.approx(loss, abs=0.03)


def test_a_list_of_boards_gives_each_of_them():
    goal = "setof(N, I^S^(between(1,20,I), initial_state(S), length(S,N)), Sizes), print(Sizes)"
    assert words(FILES, goal, board="[large,corridor]") == ["[12,17]"]


def test_an_unknown_board_is_an_error_that_lists_the_boards():
    assert "corridor" in run(FILES, "initial_state(_)", board="mars").stderr


def test_the_report_sees_five_intervals():
    goal = "forall(between(1,15,N), (armies(Level,[armies(N)]), write(Level)))"
    assert words(REPORT, goal) == ["123444444455555"]


def test_the_report_pays_nothing_for_half_the_board():
    assert words(REPORT, "initial_state(S), at_limit(S,red,R), print(R)", board="corridor") == ["0.0"]
