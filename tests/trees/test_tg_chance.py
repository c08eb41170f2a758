"""TG on synthetic streams: what chance must not make it do, and what a real change must."""

import numpy as np
import pytest
from harness import CONFIG, write_files

from rrl.config.qlearning import TgSettings
from rrl.logic.example_file import read_examples
from rrl.problem.problem import Problem
from rrl.trees.learner import TreeLearner
from rrl.trees.rows import all_rows
from rrl.trees.tg import Stream, Tg

FILES = {
    "world.cfg": CONFIG,
    "world.pl": "initial_state([size(0)]). pre(_, go). delta(S, go, S). goal([out]).",
    "world.bias": """
        begin(types)
          Size: numeric
          Colour
        end(types)
        begin(tests)
          size(#Size)
          colour(#Colour)
        end(tests)
    """,
}


@pytest.fixture
def stream(tmp_path):
    """A function that gives a new TG, or the one that it is passed, the rows of these columns."""
    write_files(tmp_path, FILES)
    problem = Problem.load(tmp_path / "world.cfg")

    def feed(targets, sizes, colours, length=None, tg=None):
        steps = (f"rrl_step({at // length + 1},{at % length + 1})." if length else "" for at in range(len(targets)))
        models = (
            f"begin(model(1)). action(go). size({size}). colour(c{colour}). {step} end(model(1)).\n"
            for size, colour, step in zip(sizes, colours, steps, strict=True)
        )
        write_files(tmp_path, {"examples.txt": "".join(models)})
        examples = read_examples(tmp_path / "examples.txt", problem.knowledge.module, ())
        tg = tg or Tg(TreeLearner(problem.language, problem.config.induction), TgSettings(), Stream())
        tg.learn(examples, np.asarray(all_rows(examples)), targets)
        return tg, np.asarray(problem.predictor.values([tg.tree()], examples, all_rows(examples)))

    return feed


@pytest.mark.parametrize("noise", ["normal", "rare", "by episode"])
def test_noise_grows_no_tree(stream, noise):
    for seed in range(3):
        random, count, length = np.random.default_rng(seed), 8000, 40 if noise == "by episode" else 1
        sizes, colours = random.integers(10, size=(2, count // length)).repeat(length, axis=1)
        targets = random.random(count) < 0.002 if noise == "rare" else random.normal(size=count // length)
        assert stream(1.0 * targets.repeat(length), sizes, colours, length)[0].tree().leaves == 1


def test_what_an_episode_s_rows_share_makes_it_neither_forget_nor_undo(stream):
    for seed in range(3):
        random = np.random.default_rng(seed)
        colours, sizes = random.integers(2, size=20_000), random.integers(10, size=100).repeat(200)
        tg, values = stream(colours + random.normal(size=100).repeat(200), sizes, colours, 200)
        assert (tg.tree().leaves, tg.stream.undone) == (2, 0)
        assert tg.stream.root.weight > 12_000
        assert values == pytest.approx(colours, abs=0.3)


@pytest.mark.parametrize("length", [None, 10])
def test_it_forgets_at_once_when_the_targets_change(stream, length):
    colours = np.arange(3000) % 2
    tg, _ = stream(1.0 * colours, colours, colours, length)
    assert stream(colours + 5.0, colours, colours, length, tg)[1] == pytest.approx(colours + 5)


def test_thresholds_follow_the_numbers_and_a_split_outlives_its_threshold(stream):
    random, zeros = np.random.default_rng(0), np.zeros(12_000, int)
    early, late = random.integers(100, size=2000), random.integers(2000, size=12_000)
    tg, _ = stream(1.0 * (early >= 50), early, zeros[:2000])
    first, thresholds = tg.stream.root.test, dict(tg.stream.values)
    _, values = stream(100.0 * (late >= 50) + (late >= 1000), late, zeros, tg=tg)
    assert tg.stream.values != thresholds
    assert first in [node.test for node in tg.stream.root.walk()]
    far = (late > 200) & (abs(late - 1000) > 100)
    assert values[far] == pytest.approx(100 + (late[far] >= 1000), abs=0.1)
