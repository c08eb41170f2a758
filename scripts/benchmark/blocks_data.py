"""Blocks World examples for the benchmarks: a random state, goal and move, with the move's exact Q value."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DISCOUNT = 0.9
TESTS = ["on(+Block,+Block)", "above(+Block,+Block)", "clear(+Block)", "equal(+Block,+Block)", "onfloor(+Block)"]
KNOWLEDGE = """
onfloor(X, E) :- member(on(X, floor), E).
equal(X, X, _).
above(X, Y, E) :- member(on(X, Y), E).
above(X, Y, E) :- member(on(X, Z), E), above(Z, Y, E).
"""
# call/3 keeps `above` in Prolog, where it can still be listed once an example. With a cut, each pair must be asked.
OPAQUE_KNOWLEDGE = KNOWLEDGE.replace("member(on(X, Y), E)", "call(member, on(X, Y), E)")
CUT_KNOWLEDGE = OPAQUE_KNOWLEDGE.replace("on(X, Y), E).", "on(X, Y), E), !.")


class Example(NamedTuple):
    below: dict[str, str]
    goal: tuple[str, str]
    move: tuple[str, str]
    value: float

    def clear(self) -> list[str]:
        return [block for block in self.below if block not in self.below.values()]

    def above(self) -> Iterator[tuple[str, str]]:
        for block in self.below:
            lower = block
            while lower != "floor":
                lower = self.below[lower]
                yield block, lower


def examples(count: int, seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    while count:
        names = chance.sample("abcdefgh", chance.randint(5, 8))
        below = {name: names[at - 1] if at and chance.random() < 0.6 else "floor" for at, name in enumerate(names)}
        first, second = chance.sample(names, 2)
        if below[first] == second:
            continue
        tops = Example(below, (first, second), ("", ""), 0).clear()
        move = chance.choice([(x, y) for x in tops for y in [*tops, "floor"] if y not in (x, below[x])])
        after = Example({**below, move[0]: move[1]}, (first, second), move, 0)
        blockers = {upper for upper, lower in after.above() if lower in after.goal}
        yield Example(below, after.goal, move, DISCOUNT ** (0 if move == after.goal else len(blockers) + 1))
        count -= 1


def write_examples(path: Path, count: int, seed: int) -> None:
    with path.open("w") as stream:
        for number, example in enumerate(examples(count, seed), 1):
            facts = [f"on({x},{y})" for x, y in example.below.items()] + [f"clear({x})" for x in example.clear()]
            stream.write(
                f"begin(model({number})). qvalue({example.value:.6f}). action(move({','.join(example.move)})). "
                f"goal(on({','.join(example.goal)})). {'. '.join(facts)}. end(model({number})).\n"
            )


def write_problem(folder: Path, name: str, knowledge: str = KNOWLEDGE) -> Path:
    (folder / f"{name}.pl").write_text(knowledge)
    sections = {
        "types": ["Block"],
        "tests": TESTS,
        "root": ["goal_on(Block-0,Block-1)", "action_move(Block-2,Block-3)"],
    }
    (folder / f"{name}.bias").write_text(
        "".join("\n".join([f"begin({section})", *lines, f"end({section})\n"]) for section, lines in sections.items())
    )
    config = folder / f"{name}.cfg"
    config.write_text(f"[problem]\nknowledge = {name}.pl\nbias = {name}.bias\n[induction]\nmax_depth = 6\n")
    return config
