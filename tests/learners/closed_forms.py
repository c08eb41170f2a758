"""Small problems whose optimal Q values are known in closed form, at a discount of 0.999."""

from pathlib import Path
from typing import NamedTuple

from harness import CONFIG, write_files

DISCOUNT = 0.999
END = "out"
BIAS = """
    begin(types)
      Cell
    end(types)
    begin(tests)
      at(#Cell)
      action(go(#[a,b]))
    end(tests)
"""
RULES = """
    initial_state([at(Cell)]) :- findall(C, move(C, a, _, _, _, _), Cells), random_member(Cell, Cells).
    pre([at(Cell)], go(Way)) :- move(Cell, Way, _, _, _, _).
    delta([at(Cell)], go(Way), [at(Next)]) :-
        move(Cell, Way, _, Chance, To, Otherwise),
        ( random_float < Chance -> Next = To ; Next = Otherwise ).
    reward([at(Cell)], go(Way), _, Reward) :- move(Cell, Way, Reward, _, _, _).
    goal([at(out)]).
"""


class Move(NamedTuple):
    reward: float
    to: str
    q: float
    chance: float = 1.0  # of arriving; otherwise the agent stays where it is


Moves = dict[tuple[str, str], Move]


def cost_of(steps: int) -> float:
    return -(1 - DISCOUNT**steps) / (1 - DISCOUNT)


def step_costs(length: int = 8) -> Moves:
    """A corridor in which every step costs 1. Which action leads out alternates, so no single test shows it."""
    cells, moves = [END, *(f"c{at}" for at in range(1, length + 1)), f"c{length}"], {}
    for at in range(1, length + 1):
        moves[cells[at], "ab"[at % 2]] = Move(-1, cells[at - 1], cost_of(at))
        moves[cells[at], "ba"[at % 2]] = Move(-1, cells[at + 1], cost_of(min(at + 1, length) + 1))
    return moves


def negative_rewards() -> Moves:
    """Every way out has a toll, and the cheapest step is not always on the cheapest way."""
    return {
        ("c1", "a"): Move(-5, END, -5),
        ("c1", "b"): Move(-2, END, -2),
        ("c2", "a"): Move(-1, "c1", -1 - 2 * DISCOUNT),
        ("c2", "b"): Move(-6, END, -6),
        ("c3", "a"): Move(-1, "c2", -1 - DISCOUNT * (1 + 2 * DISCOUNT)),
        ("c3", "b"): Move(-2, END, -2),
    }


def chance() -> Moves:
    """Pay 1 for each try at the door, or a fixed toll. Trying is better only where the door opens often enough."""
    trying = -1 / (1 - DISCOUNT * 0.75)
    return {
        ("c1", "a"): Move(-1, END, trying, chance=0.25),
        ("c1", "b"): Move(-6, END, -6),
        ("c2", "a"): Move(-1, END, -1 - DISCOUNT * 0.9 * 3, chance=0.1),
        ("c2", "b"): Move(-3, END, -3),
    }


def patience() -> Moves:
    """Leave with 1 now, or go on towards 2. With no step cost, only the discount tells waiting from going on."""
    moves = {}
    for at, following in enumerate([END, "c1", "c2", "c3"], 1):
        value = 2 * DISCOUNT ** (at - 1)
        moves[f"c{at}", "a"] = Move(2 * (at == 1), following, value)
        moves[f"c{at}", "b"] = Move(1, END, 1) if at % 2 else Move(0, f"c{at}", DISCOUNT * value)
    return moves


def parity() -> Moves:
    """Beside a cell that stands out, neither the cell nor the action alone says anything about the reward."""
    rewards = {"c1": (1, -1), "c2": (-1, 1), "c3": (5, 4)}
    return {(cell, way): Move(r, END, r) for cell, own in rewards.items() for way, r in zip("ab", own, strict=True)}


def income() -> Moves:
    """An income of 0.01 for ever is worth 10: more than 5 at once, and less than 20."""
    return {
        ("c1", "a"): Move(0.01, "c1", 10),
        ("c1", "b"): Move(5, END, 5),
        ("c2", "a"): Move(0.01, "c2", 0.01 + DISCOUNT * 20),
        ("c2", "b"): Move(20, END, 20),
    }


def write_problem(folder: Path, moves: Moves, scale: float = 1) -> Path:
    """The problem's config, with every reward multiplied by the scale."""
    facts = "".join(
        f"move({cell}, {way}, {move.reward * scale:.15e}, {move.chance}, {move.to}, {cell}).\n"
        for (cell, way), move in moves.items()
    )
    write_files(folder, {"world.cfg": CONFIG, "world.pl": RULES + facts, "world.bias": BIAS})
    return folder / "world.cfg"
