"""A query pack gives each candidate the answer that it has alone, and sums the rows that pass it."""

from random import Random

import numpy as np
import pytest
from harness import CONFIG, write_files
from random_problems import KNOWLEDGE, TESTS, TYPES, examples_text

from rrl.logic.example_file import read_examples
from rrl.problem.problem import Problem
from rrl.trees.queries import QueryRunner
from rrl.trees.rows import chosen_rows
from rrl.trees.split_search import SplitSearch

# Two that cannot be listed, and two that share both variables.
ALWAYS = ["unlinked(+Thing,+Thing)", "lonely(+-Thing)", "link(+-Thing,+-Thing)", "twins(+-Thing,+-Thing)"]
ENDING = [test for test in TESTS if "reaches" not in test and "picked" not in test]  # even on cycles


def searched(folder, knowledge, tests, examples):
    sections = {"types": TYPES, "tests": "\n".join(tests), "root": "action_pick(Thing-0)"}
    bias = "".join(f"begin({name})\n{text}\nend({name})\n" for name, text in sections.items())
    write_files(folder, {"world.cfg": CONFIG, "world.pl": knowledge, "world.bias": bias, "examples.txt": examples})
    problem = Problem.load(folder / "world.cfg")
    examples = read_examples(folder / "examples.txt", problem.knowledge.module, ())
    rows, values = chosen_rows(examples)
    search, values = SplitSearch(problem.language, examples, rows), np.round(np.asarray(values) * 1000)
    search.allow("auto", search.constants(3))
    search.set_statistics([np.ones(len(rows)), values])
    root, alone = search.root(), QueryRunner(problem.language, examples, rows)
    [results] = search.pack_results(root)
    sums = np.reshape(results.sums.as_array(), (-1, 2))
    for index in range(results.pack.flag_count):
        literals = results.pack.candidate(index, False, root.scope.types).literals
        passing = sorted(alone.holds_on(problem.language.bias.root + literals))
        yield literals, sums[index].tolist(), [len(passing), values[passing].sum()]


@pytest.mark.parametrize(("seed", "crowded"), [(0, None), (1, 5), (2, None)])
def test_every_candidate_has_the_sums_of_the_rows_that_pass_it_alone(tmp_path, seed, crowded):
    random = Random(seed)
    examples = examples_text(random, 100, 0, crowded).replace("open(b)", "link(d,b). link(b,b)")  # with cycles
    found = list(searched(tmp_path, KNOWLEDGE, ALWAYS + random.sample(ENDING, 6), examples))
    assert len(found) > 100
    assert [literals for literals, packed, alone in found if packed != alone] == []


def test_a_test_that_prolog_answers_is_shared_too(tmp_path):
    knowledge = KNOWLEDGE + "late(X, _) :- char_code(X, Code), Code > 98."
    tests = ["late(+Thing)", "link(+-Thing,+-Thing)", "heavy(-Thing)"]
    found = list(searched(tmp_path, knowledge, tests, examples_text(Random(0), 40, 0, None)))
    assert sum(literals[-1][0] == "late" for literals, *_ in found) > 3
    assert all(packed == alone for _, packed, alone in found)
