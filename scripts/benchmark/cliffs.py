"""Awkward shapes of problem, each at two sizes: time and memory should follow the work."""

import json
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from playing import tree_policy
from timing import ROOT, RRL, Run, report, run

Facts = Callable[[random.Random], Iterator[str]]

WIDE_KNOWLEDGE = """
parameter(n, 10000).
initial_state([at(0), target(T)]) :- parameter(n, N), random_between(1, N, T).
pre(_, go(X)) :- parameter(n, N), between(1, N, X).
delta(S, go(X), [at(X)|Rest]) :- selectchk(at(_), S, Rest).
goal(S) :- memberchk(at(X), S), X > 0, like(X, S).
like(X, E) :- member(target(T), E), X mod 10 =:= T mod 10.
"""


def write_bias(path: Path, tests: list[str]) -> None:
    bias = ["begin(types)", "T", "end(types)", "begin(root)", "action_go(T-0)", "end(root)", "begin(tests)", *tests]
    path.write_text("\n".join([*bias, "end(tests)"]))


def induce(folder: Path, tests: list[str], facts: Facts, count: int, depth: int) -> Run:
    chance = random.Random(1)
    (folder / "shape.pl").write_text("")
    write_bias(folder / "shape.bias", tests)
    (folder / "shape.cfg").write_text(
        f"[problem]\nknowledge=shape.pl\nbias=shape.bias\n[induction]\nmax_depth={depth}\n"
    )
    with (folder / "shape.txt").open("w") as stream:
        for number in range(count):
            body = " ".join(f"{fact}." for fact in facts(chance))
            stream.write(f"begin(model({number})). action(go(o0)). {body} end(model({number})).\n")
    return run(*RRL, "induce", "shape.txt", "--config", "shape.cfg", "--jobs", 1, "--json", cwd=folder)


def many_tests(folder: Path, size: int) -> Run:
    def facts(chance: random.Random) -> Iterator[str]:
        held = chance.sample(range(size), size // 10)
        yield from (f"p{index}(o0)" for index in held)
        yield f"qvalue({sum(index < 20 for index in held)})"

    return induce(folder, [f"p{index}(+T)" for index in range(size)], facts, 20_000, depth=6)


def chains(folder: Path, size: int) -> Run:
    """The value is whether four edges lead to a mark, and each node has `size` edges: size ** 4 paths."""

    def facts(chance: random.Random) -> Iterator[str]:
        layers = [["o0"], *([f"n{layer}_{index}" for index in range(size)] for layer in range(4))]
        reach, marked = chance.randint(0, 4), chance.random() < 0.5
        for layer in range(reach):
            yield from (f"edge({x},{y})" for x in layers[layer] for y in layers[layer + 1])
        yield f"mark({layers[4][-1] if marked else 'nowhere'})"
        yield f"qvalue({reach + (reach == 4 and marked)})"

    return induce(folder, ["edge(+T,-T)", "mark(+T)"], facts, 2000, depth=6)


def wide_facts(folder: Path, size: int) -> Run:
    def facts(chance: random.Random) -> Iterator[str]:
        rows = [[f"o{chance.randrange(60)}" for _ in range(5)] for _ in range(size)]
        yield from (f"wide({','.join(row)})" for row in rows)
        yield f"qvalue({sum(row[0] == 'o0' for row in rows)})"

    return induce(folder, ["wide(+T,-T,-T,-T,-T)", "wide(-T,-T,+T,-T,-T)"], facts, 5000, depth=4)


def many_blocks(folder: Path, size: int) -> Run:
    options = "--set", f"parameters.blocks={size}", "--set", "problem.max_steps=100", "--episodes", 10, "--jobs", 1
    done = run(*RRL, "evaluate", tree_policy(folder, "blocks"), *options, "--json")
    return done._replace(cpu=done.cpu / (10 * json.loads(done.output)["mean_steps"]))


def wide_bias(folder: Path, size: int) -> Run:
    """Training on Delivery, with each test of the state under so many names. Lookahead pairs them all."""
    rules, bias = ((ROOT / "problems/delivery" / name).read_text() for name in ("delivery.pl", "delivery.bias"))
    for name, modes in re.findall(r"(?m)^  (?!action)(\w+)\((.*)\)$", bias):
        arguments = ", ".join("XY"[: modes.count(",") + 1])
        body = (
            f"{name}({arguments}, E)"
            if f"{name}(?" in rules or f"{name}(+" in rules
            else f"member({name}({arguments}), E)"
        )
        for copy in range(1, size):
            rules += f"{name}{copy}({arguments}, E) :- {body}.\n"
            bias = bias.replace("end(tests)", f"  {name}{copy}({modes})\nend(tests)")
    (folder / "wide.pl").write_text(rules)
    (folder / "wide.bias").write_text(bias)
    (folder / "wide.cfg").write_text("[problem]\nknowledge=wide.pl\nbias=wide.bias\n")
    options = "--algorithm", "gradient", "--steps", 100_000, "--jobs", 1, "--out", "wide", "--overwrite"
    return run(*RRL, "train", "--config", "wide.cfg", *options, cwd=folder)


def cliffs(folder: Path) -> None:
    for measure, work, sizes in [
        ("A decision among 1,000 blocks, against 100", many_blocks, (100, 1000)),
        ("500 candidate tests, against 50", many_tests, (50, 500)),
        ("`train` with a bias of 60 tests, against 6", wide_bias, (1, 10)),
        ("Chains of four new variables, 16 edges a node against 4", chains, (4, 16)),
        ("100 facts of arity 5, against 10", wide_facts, (10, 100)),
    ]:
        small, large = (work(folder, size) for size in sizes)
        compare(measure, large, small, "follows the work")


def many_actions(folder: Path) -> None:
    """Each command with its default settings. One action in ten reaches the goal."""
    (folder / "wide.pl").write_text(WIDE_KNOWLEDGE)
    write_bias(folder / "wide.bias", ["like(+T)", "at(+T)"])
    (folder / "wide.cfg").write_text("[problem]\nknowledge=wide.pl\nbias=wide.bias\n")

    def command(name: str, size: int) -> Run:
        examples, policy = f"wide-{size}.txt", f"wide-{size}-policy.pl"
        own = {
            "generate": ("-o", examples, "--jobs", 1),
            "induce": (examples, "-o", policy, "--jobs", 1),
            "evaluate": (policy, "--jobs", 1),
            "check": (),
            "train": ("--algorithm", "gradient", "--out", f"wide-{size}", "--jobs", 1),
        }
        return run(*RRL, name, *own[name], "--config", "wide.cfg", "--set", f"parameters.n={size}", cwd=folder)

    for name in ("generate", "induce", "evaluate", "check", "train"):
        compare(f"`{name}` with 10,000 legal actions, against 20", command(name, 10_000), command(name, 20), "500 MB")


def compare(measure: str, large: Run, small: Run, target: str) -> None:
    figures = f"{large.cpu:.3g} against {small.cpu:.3g} CPU s, {large.megabytes:.0f} against {small.megabytes:.0f} MB"
    report(measure, figures, large.cpu / small.cpu, target)


def start_up(folder: Path) -> None:
    report("`rrl --help`", f"{1000 * run(*RRL, '--help', repeats=5).wall:.0f} ms")
