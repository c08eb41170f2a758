import json
import sys
from pathlib import Path

import harness
import numpy as np
import pytest

import rrl
from rrl.runs.curves import run_image

GARDEN = Path(__file__).parent.parent / "problems" / "garden"


@pytest.fixture(scope="module")
def problem():
    return rrl.load("blocks-3.cfg")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_importing_loads_nothing():
    code = "import rrl, sys; print([name for name in sys.modules if name.startswith(('rrl.', 'numpy', 'pyswip'))])"
    assert harness.run(sys.executable, "-c", code).stdout == "[]\n"


def test_it_gives_what_the_commands_give(problem):
    harness.rrl("generate", "--config", "blocks-3.cfg", "--episodes", 40, "--seed", 3, "--jobs", 1)
    harness.rrl("induce", "--folds", 2, "--jobs", 1)
    printed = harness.rrl("evaluate", "--episodes", 30, "--jobs", 1, "--json").stdout
    rrl.generate(problem, episodes=40, seed=3, output="mine.txt")
    policy = rrl.induce(problem, "mine.txt", folds=2)
    policy.save("mine.pl")
    assert Path("mine.txt").read_bytes() == Path("examples.txt").read_bytes()
    assert Path("mine.pl").read_bytes() == Path("policy.pl").read_bytes()
    assert rrl.evaluate(problem, policy, episodes=30) == json.loads(printed)
    assert rrl.show(policy, format="dot") == harness.rrl("show", "--format", "dot").stdout
    assert rrl.explain(policy) + "\n" == harness.rrl("show", "--explain").stdout
    assert "cv_rmse" in policy.summary


def test_a_policy_values_the_facts_of_examples(problem):
    examples = rrl.generate(problem, episodes=5)
    policy = rrl.induce(problem, examples, output="mine.pl")
    state = examples.facts(0), [examples.action(0)]
    assert policy.values(*state) == rrl.load_policy("mine.pl").values(*state)
    with pytest.raises(ValueError, match="no column foo"):
        examples.column("foo")


def test_a_played_episode_can_be_recorded(problem):
    steps = list(rrl.play(problem, "random", record="game.txt"))
    assert all(step.action in step.legal and step.rule is None for step in steps)
    assert Path("game.txt").read_text().count("begin(model(") == len(steps) > 0


def test_warnings_say_why_nothing_is_learnt(monkeypatch):
    monkeypatch.setattr("rrl.runs.train.run_image", run_image)
    config = rrl.new("mine")
    rules = config.with_suffix(".pl")
    rules.write_text(rules.read_text().replace("memberchk(has_key, State)", "memberchk(has_wings, State)"))
    with pytest.warns(rrl.RrlWarning, match="no reward was ever seen"):
        rrl.train(rrl.load(config), "run", steps=1000)
    assert Path("run/curve.png").read_bytes().startswith(b"\x89PNG")


def test_pddl_tasks_are_solved():
    task = GARDEN / "tasks" / "train-1.pddl"
    imported = rrl.load(rrl.import_pddl(GARDEN / "domain.pddl", [task], "garden"))
    [plan] = rrl.solve(imported, rrl.induce(imported, rrl.generate(imported, episodes=100), target="q"), [task])
    assert "(water " in plan


def test_ace_files_are_read():
    models = (f"begin(model({n})). {facts} end(model({n})).\n" for n, facts in enumerate(["pos. red.", "neg."] * 4))
    harness.write_files(Path(), {"toy.kb": "".join(models), "toy.s": "classes([pos,neg]).\nrmode(red).\n"})
    text, summary = rrl.induce_ace("toy.kb")
    assert (text.splitlines()[0], summary["accuracy"]) == ("red ?", 1)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda problem: rrl.load("block.cfg"), "did you mean blocks.cfg"),
        (lambda problem: rrl.train(problem, "run", algorithm="qrrl"), "did you mean q-rrl"),
        (lambda problem: rrl.evaluate(problem, "random", episodes=0), "episodes must be"),
        (lambda problem: rrl.evaluate("blocks.cfg", "random"), "must be a Problem"),
        (lambda problem: rrl.evaluate(problem, rrl.load_policy("reasonable", rrl.load("risk"))), "not one of the"),
        (lambda problem: rrl.load_policy("reasonable", rrl.load("risk")).values(["at(x)"], "pass"), "as lists"),
        (lambda problem: rrl.load_policy("missing.pl"), "cannot read"),
        (lambda problem: rrl.load_policy("reasonable", rrl.load("risk")).values(["at(X)"], ["pass"]), "variable"),
    ],
)
def test_bad_input_is_an_input_error(problem, call, words):
    with pytest.raises(rrl.InputError, match=words):
        call(problem)


def test_numpy_integers_act_as_integers(problem):
    def results(whole):
        trained = rrl.train(problem, "run", algorithm="q-rrl", steps=whole(100), seed=whole(3), overwrite=True)
        steps = [step.action for step in rrl.play(problem, "random", seed=whole(3))]
        return str(trained), steps, rrl.evaluate(problem, "random", episodes=whole(5), seed=whole(3))

    assert results(np.int64) == results(int)
    for seed in (3.5, "3", None):
        with pytest.raises(rrl.InputError, match="seed must be a whole number"):
            rrl.evaluate(problem, "random", seed=seed)


@pytest.mark.parametrize(
    ("action", "remedy"),
    [("mvoe(a,b)", "move/2"), ("move", "move/2"), ("move(a)", "move/2"), ("move(a,flor)", "floor")],
)
def test_a_misspelt_action_has_no_value(action, remedy):
    blocks = rrl.load("blocks-3.cfg")
    policy = rrl.induce(blocks, rrl.generate(blocks, episodes=5), target="q")
    state = ["on(a,floor)", "on(b,floor)", "clear(a)", "clear(b)", "goal(on(a,b))"]
    assert len(policy.values(state, ["move(a,b)", "move(a,floor)"])) == 2
    with pytest.raises(rrl.InputError, match=f"did you mean {remedy}"):
        policy.values(state, ["move(a,b)", action])
    assert policy.values([*state, "clear(zed)"], ["move(a,zed)"])
    with pytest.raises(rrl.InputError, match="has zed"):  # though it passed in another state
        policy.values(state, ["move(a,zed)"])
    for fact in ("on(a,b)", "floor", "member(a,b)", "42"):
        with pytest.raises(rrl.InputError, match="has no action"):
            policy.values(state, [fact])
