"""Benchmarks of `rrl induce` and of growth."""

import json
import math
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import blocks_data
import srlboost
from timing import ROOT, RRL, Run, report, run

from rrl.logic.example_file import read_examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import chosen_rows

EXAMPLES = 100_000


@cache
def example_file(folder: Path, count: int, seed: int = 1) -> Path:
    path = folder / f"examples-{count}-{seed}.txt"
    blocks_data.write_examples(path, count, seed)
    return path


def induce(folder: Path, config: object, count: int, *options: object, repeats: int = 5) -> Run:
    arguments = example_file(folder, count), "--config", config, "--jobs", 1, "--json", "-o", folder / "policy.pl"
    return run(*RRL, "induce", *arguments, *options, repeats=repeats)


def held_out_rmse(folder: Path, config: object, policy: Path) -> float:
    problem = Problem.load(str(config))
    examples = read_examples(example_file(folder, 20_000, seed=2), problem.knowledge.module, ())
    rows, values = chosen_rows(examples)
    return (
        math.dist(problem.predictor.values(problem.player(policy).policy.trees, examples, rows), values)
        / len(rows) ** 0.5
    )


def peer(folder: Path) -> None:
    plain = blocks_data.write_problem(folder, "plain")
    theirs, policy = srlboost.learn(folder, EXAMPLES)
    error = held_out_rmse(folder, plain, policy)
    report("SRLBoost", f"{theirs.cpu:.1f} CPU s, {theirs.wall:.1f} s, {theirs.megabytes:.0f} MB, RMSE {error:.4f}")
    for measure, config, target in [
        ("`induce`, the same tests", plain, "100×, a fifth of the memory"),
        ("`induce`, the bundled bias, with lookahead", "blocks.cfg", ""),
        ("`above` left to Prolog", blocks_data.write_problem(folder, "opaque", blocks_data.OPAQUE_KNOWLEDGE), "20×"),
        (
            "`above` left to Prolog, with a cut",
            blocks_data.write_problem(folder, "cut", blocks_data.CUT_KNOWLEDGE),
            "20×",
        ),
    ]:
        ours = induce(folder, config, EXAMPLES, "--set", "induction.max_depth=6", repeats=3)
        error = held_out_rmse(folder, config, folder / "policy.pl")
        report(
            measure, f"{ours.cpu:.2f} CPU s, {ours.megabytes:.0f} MB, RMSE {error:.4f}", theirs.cpu / ours.cpu, target
        )


def naive(folder: Path) -> None:
    config = blocks_data.write_problem(folder, "plain")
    files = config.with_suffix(".pl"), config.with_suffix(".bias"), example_file(folder, 10_000)
    theirs, ours = run("swipl", ROOT / "tests/trees/naive_learner.pl", "--", *files, 6), induce(folder, config, 10_000)
    figures = f"{ours.cpu:.2f} against {theirs.cpu:.1f} CPU s"
    report("`induce` on 10,000 examples, against the naive Prolog learner", figures, theirs.cpu / ours.cpu, "30×")


def fastest(work: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def growth_seconds(folder: Path, count: int, jobs: int) -> float:
    problem = Problem.load(blocks_data.write_problem(folder, "plain"))
    examples = read_examples(example_file(folder, count), problem.knowledge.module, ())
    tree_learner, data = TreeLearner(problem.language, problem.config.induction, jobs), chosen_rows(examples)
    return fastest(lambda: tree_learner.regression(examples, *data))


def growth(folder: Path) -> None:
    import lightgbm
    import numpy as np

    table, targets = [], []
    for example in blocks_data.examples(EXAMPLES, seed=1):
        blocks, above, clear = [*example.goal, *example.move], set(example.above()), example.clear()
        pairs = [(example.below.get(x) == y, (x, y) in above, x == y) for x in blocks for y in blocks]
        singles = [(x in clear, example.below.get(x) == "floor") for x in blocks]
        table.append([result for results in pairs + singles for result in results])
        targets.append(example.value)
    options = {"max_depth": 6, "num_leaves": 64, "min_data_in_leaf": 1, "num_threads": 1, "verbose": -1}
    matrix, labels = np.array(table, dtype=np.float32), np.array(targets)
    binned = lightgbm.Dataset(matrix, labels, params=options).construct()
    ours = growth_seconds(folder, EXAMPLES, 1)
    for measure, data in [
        ("on a ready-made table", lambda: lightgbm.Dataset(matrix, labels, params=options)),
        ("on that table already binned", lambda: binned),
    ]:
        theirs = fastest(lambda data=data: lightgbm.train(options, data(), 1))
        report(
            f"Growth, against LightGBM {measure}",
            f"{1000 * ours:.0f} against {1000 * theirs:.0f} ms",
            ours / theirs,
            "3× at most",
        )


def scaling(folder: Path) -> None:
    config = blocks_data.write_problem(folder, "plain")
    small, large = induce(folder, config, EXAMPLES), induce(folder, config, 10 * EXAMPLES, repeats=2)
    figures = f"{large.cpu:.2f} against {small.cpu:.2f} CPU s, {large.megabytes:.0f} MB"
    report("1,000,000 examples, against 100,000", figures, large.cpu / small.cpu, "12× at most, under 1 GB")
    one, two = (growth_seconds(folder, 10 * EXAMPLES, jobs) for jobs in (1, 2))
    report("Two cores: growth on 1,000,000", f"{two:.2f} against {one:.2f} s", one / two, "1.7×")
    stream = induce(folder, config, EXAMPLES, "--algorithm", "tg", repeats=2)
    figures = f"{stream.cpu:.2f} CPU s, {json.loads(stream.output)['leaves']} leaves"
    report("`induce --algorithm tg`, against batch", figures, stream.cpu / small.cpu)
