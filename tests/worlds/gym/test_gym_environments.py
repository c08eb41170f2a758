"""Users' environments as they come: masks, kinds of action, success, global generators, slips and modules."""

import itertools
import os
import random
import textwrap
from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces
from harness import rrl, write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from rrl.errors import InputError
from rrl.problem.problem import Problem
from rrl.worlds.gym.actions import FiniteActions
from rrl.worlds.world import CALLER, Batch

BASE = """
import random
import gymnasium, numpy as np
from gymnasium.spaces import *

class Base(gymnasium.Env):
    observation_space, action_space = Discrete(5), Discrete(2)
    def look(self): return self.time
    def info(self): return {}
    def pay(self, action): return 0
    def reset(self, seed=None, options=None):
        self.time = 0
        return self.look(), self.info()
    def step(self, action):
        assert self.action_space.contains(action), action
        self.time += 1
        return self.look(), self.pay(action), self.time == 4, False, self.info()

class Mine(Base):
%s

gymnasium.register("Mine-v0", Mine)
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mine(*lines, folder=Path(), more=""):
    code = BASE % textwrap.indent("\n".join(lines), "    ")
    write_files(folder, {"envs.py": code, "gym.cfg": f"[problem]\nenvironment = envs:Mine-v0\n{more}"})
    return folder / "gym.cfg"


def stock(name, **values):
    write_files(Path(), {"gym.cfg": f"[problem]\nenvironment = {name}\n"})
    return Problem.load("gym.cfg", values)


def outcomes(problem, episodes=1, seed=0, **options):
    return problem.world.play(Batch(seed, episodes=episodes, **options)).outcomes


def masked(space, mask):
    return f"action_space = {space}", f"def info(self): return {{'action_mask': {mask}}}"


@pytest.mark.parametrize(
    ("lines", "legal"),
    [
        (masked("Discrete(3, start=-1)", "[True, False, True]"), [(-1,), (1,)]),
        (masked("Discrete(4)", "np.eye(2)"), [(0,), (3,)]),
        (masked("MultiDiscrete([2, 3], start=[1, -1])", "([0, 1], [1, 0, 1])"), [(2, -1), (2, 1)]),
        (masked("MultiDiscrete([2, 2])", "np.array([1, 0, 1, 1])"), [(0, 0), (0, 1)]),
        (masked("MultiDiscrete([2, 3])", "[0, 1, 0, 0, 0, 1]"), [(0, 1), (1, 2)]),
        (masked("MultiDiscrete([2, 3])", "np.array([[0, 1, 0], [0, 0, 1]])"), [(0, 1), (1, 2)]),
        (masked("MultiDiscrete([[2], [2]])", "(([0, 1],), ([1, 0],))"), [(1, 0)]),
        (masked("MultiDiscrete([2, 2])", "([0, 1], [0, 0])"), [(1, 0)]),
        (masked("MultiBinary(3)", "np.array([0, 1, 2])"), [(0, 1, 0), (0, 1, 1)]),
        (masked("MultiBinary(2)", "[False, True]"), [(0, 0), (0, 1)]),
        (masked("MultiBinary(2)", "[0, 1, 1, 0]"), [(1, 0)]),
        (masked("Tuple([Discrete(2), MultiBinary(1)])", "([0, 1], None)"), [(1, 0), (1, 1)]),
        (masked("Dict(a=Discrete(2), b=Discrete(2, start=5))", "{'b': [0, 1], 'a': [1, 0]}"), [(0, 6)]),
        (["def action_masks(self): return [False, True]"], [(1,)]),
        (
            [
                "observation_space = Dict(observation=Discrete(5), action_mask=MultiBinary(2))",
                "def look(self): return {'observation': self.time, 'action_mask': np.array([0, 1])}",
            ],
            [(1,)],
        ),
    ],
)
def test_a_mask_is_obeyed(lines, legal):
    played = outcomes(Problem.load(mine(*lines)), 10, trace=True)
    assert sorted({action[1:] for outcome in played for action in outcome.trace}) == legal


def _space_and_mask(parts):
    space, mask = zip(*parts, strict=True)
    return st.sampled_from([(spaces.Tuple(space), mask), (spaces.Dict(dict(enumerate(space))), dict(enumerate(mask)))])


FLAGS = st.lists(st.integers(0, 1), min_size=1, max_size=2).filter(any).map(np.int8)
SIMPLE = (
    FLAGS.map(lambda mask: (spaces.Discrete(len(mask), start=3), mask))
    | st.tuples(FLAGS, FLAGS).map(lambda mask: (spaces.MultiDiscrete(list(map(len, mask))), mask))
    | st.lists(st.integers(0, 2), min_size=1, max_size=2).map(lambda m: (spaces.MultiBinary(len(m)), np.int8(m)))
)


@settings(max_examples=25)
@given(SIMPLE | st.lists(SIMPLE, min_size=1, max_size=2).flatmap(_space_and_mask))
def test_a_mask_allows_what_gymnasium_samples(space_and_mask):
    space, mask = space_and_mask
    space.seed(0)
    finite = FiniteActions(space)
    allowed = [finite.command(values) for values in itertools.compress(finite.values, finite.allowed(mask))]
    sampled = [space.sample(mask) for _ in range(12 * len(allowed))]
    assert {tuple(spaces.flatten(space, one)) for one in allowed} == {
        tuple(spaces.flatten(space, one)) for one in sampled
    }


def follow(problem, choose, start=0):
    episode = problem.world.reset(Batch(0, CALLER, starts=(start,)))
    while episode.decision:
        episode.step(choose(episode.decision))
    return episode.outcome


def path(*moves):
    return lambda decision: moves[min(decision.step, len(moves) - 1)]


def pump(name):
    return lambda decision: 2 * (dict(decision.facts)[name] > 0)


def balance(decision):
    facts = dict(decision.facts)
    return int(0.1 * facts["obs_1"] + 3 * facts["obs_2"] + facts["obs_3"] > 0)


LAKE = {"parameters.is_slippery": False, "parameters.reward_schedule": "(0, 1, -1)"}


@pytest.mark.parametrize(
    ("name", "values", "good", "bad"),
    [
        ("CliffWalking-v1", {"problem.max_steps": 20}, path(0, *[1] * 11, 2), path(1)),
        ("FrozenLake-v1", LAKE, path(1, 1, 2, 1, 2), path(1)),
        ("MountainCar-v0", {}, pump("obs_1"), path(1)),
        ("Acrobot-v1", {"problem.max_steps": 300}, pump("obs_5"), path(1)),
        ("CartPole-v1", {"problem.max_steps": 100}, balance, path(1)),
    ],
)
def test_success_in_gymnasiums_own_environments(name, values, good, bad):
    problem = stock(name, **values)
    assert follow(problem, good).result == "win"
    assert follow(problem, bad).result in ("draw", "loss")


def test_a_late_delivery_and_a_won_hand_are_successes():
    rides = outcomes(stock("Taxi-v4", **{"problem.max_steps": 300}), 20)
    assert [ride.result == "win" for ride in rides] == [ride.end == "terminated" for ride in rides]
    assert any(ride.result == "win" and ride.total_reward < 0 for ride in rides)
    assert {(hand.total_reward, hand.result) for hand in outcomes(stock("Blackjack-v1"), 200)} == {
        (1, "win"),
        (0, "loss"),
        (-1, "loss"),
    }


@pytest.mark.parametrize(
    ("info", "result"),
    [("{}", "unknown"), ("{'is_success': np.float32(self.time == 4)}", "win"), ("{'is_success': False}", "loss")],
)
def test_any_other_environment_must_say_what_success_is(info, result):
    config = mine("def pay(self, action): return 1", f"def info(self): return {info}")
    assert outcomes(Problem.load(config))[0].result == result


DRAWS = ["random.random()", "np.random.normal()", "self.np_random.random()", "self.observation_space.sample()"]


@pytest.mark.parametrize("draw", DRAWS)
def test_the_seed_governs_every_draw_and_the_callers_generators_are_left_alone(draw):
    config = mine(
        "def __init__(self): self.bonus = random.random() + np.random.random()",
        f"def pay(self, action): return self.bonus + {draw}",
        more="facts = facts.py",
    )
    write_files(Path(), {"facts.py": "import random\ndef facts(time): return [('noise', random.random())]"})
    random.seed(5), np.random.seed(5)
    expected = random.random(), np.random.normal(), np.random.normal()
    random.seed(5), np.random.seed(5)
    np.random.normal()  # it keeps a second one in store
    first, second = Problem.load(config), Problem.load(config)
    assert outcomes(first, 3, seed=2) != outcomes(first, 3, seed=1) == outcomes(second, 3, seed=1)
    listed = outcomes(first, 3, starts=(7, 8, 7))
    assert listed[0] == listed[2] == follow(second, path(0), start=7) != listed[1]
    assert (random.random(), np.random.normal()) == (expected[0], expected[2])


BOX = "observation_space = Box(0, 9, (1,))"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["def info(self): return None if self.time else {}"], "must be a dict, such as {}, not None"),
        (["def reset(self, seed): return np.zeros(2)"], "failed in reset"),
        (["def step(self, action): return 0, 0, False, {}"], "failed in step"),
        (["def pay(self, action): raise SystemExit"], "envs.py:20)"),
        (["def __init__(self): raise SystemExit"], "cannot be made"),
        (["raise SystemExit"], "cannot be made"),
        (["action_space = 2"], "has no action_space"),
        (["action_space = Text(2)"], "rrl needs Discrete"),
        (["action_space = MultiBinary(70)"], "at most 4,096"),
        ([BOX, "def look(self): return [1, 2]"], "observation [1, 2], which does not fit"),
        ([BOX, "def look(self): return [np.nan]"], "does not fit"),
        (["def look(self): return None"], "does not fit"),
        (["def look(self): return 'a'"], "does not fit"),
        (["observation_space = Dict(a=Discrete(2))", "def look(self): return {'b': 1}"], "does not fit"),
        (["def info(self): return {'is_success': np.ones(2)}"], "failed in step"),
        (["def action_masks(self): return 1 / 0"], "failed in action_masks()"),
        (masked("Discrete(3)", "[0, 2, 1]"), "gave the action_mask"),
        (masked("MultiDiscrete([2, 3])", "([1, 1], [1, 1])"), "gave the action_mask"),
        (masked("Dict(a=Discrete(2))", "{'b': [1, 1]}"), "gave the action_mask"),
    ],
)
def test_a_slip_is_explained(lines, message):
    finished = rrl("check", "--config", mine(*lines))
    assert finished.returncode == 2
    assert message in finished.stdout + finished.stderr


def test_a_slip_in_drawing_is_explained():
    config = mine(
        "metadata = {'render_modes': ['ansi'], 'render_fps': 1}",
        "def __init__(self, render_mode=None): self.render_mode = render_mode",
    )
    finished = rrl("play", "random", "--config", config)
    assert (finished.returncode, "failed in render()" in finished.stderr) == (2, True)


def test_the_advice_for_continuous_actions_works_as_written():
    with pytest.raises(InputError) as refusal:
        stock("Pendulum-v1")
    write_files(Path(), {"binned.py": textwrap.dedent(str(refusal.value).partition("\n")[2])})
    for values, steps in [({}, 200), ({"problem.max_steps": 250, "parameters.g": 9}, 250)]:
        problem = stock("Binned-v0", **{"problem.facts": "binned.py"}, **values)
        assert (len(problem.environment.actions), outcomes(problem)[0].steps) == (5, steps)
        assert follow(problem, path(0)).steps == steps


def paying(folder, prize):
    config = mine("def pay(self, action):", "    from rules import prize", "    return prize.SIZE", folder=Path(folder))
    write_files(Path(folder), {"rules/__init__.py": "", "rules/prize.py": f"SIZE = {prize}"})
    os.utime(f"{folder}/rules/prize.py", (0, 0))  # as if edited within a second
    return Problem.load(config)


def test_each_problem_has_its_own_modules():
    first, second = paying("a", 1), paying("b", 2)
    assert [outcomes(problem)[0].total_reward for problem in (first, second, first)] == [4, 8, 4]
    edited = paying("a", 3)
    assert [follow(problem, path(0)).total_reward for problem in (first, second, edited)] == [4, 8, 12]
    with pytest.raises(InputError, match="cannot be made"):
        stock("Mine-v0")


def test_the_users_own_files_are_listed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "library")
    config = mine("pass", more="facts = facts.py")
    files = {
        "facts.py": "import numpy, json, near\ndef facts(time):\n    import far.away\n    return [far.away.NAME]",
        "near.py": "",
        "unused.py": "",
        "library/far/__init__.py": "",
        "library/far/away.py": "from .names import NAME",
        "library/far/names.py": "NAME = 'here'",
    }
    write_files(tmp_path, files)
    listed = {str(path.relative_to(tmp_path)) for path in Problem.load(config).environment.source.other_files()}
    assert listed == {"envs.py", *files} - {"facts.py", "unused.py"}


@pytest.mark.parametrize(
    "generator", ["np.random.default_rng()", "np.random.RandomState()", "random.Random()", "self.np_random"]
)
def test_the_seed_governs_an_environments_own_generator(generator):
    config = mine(f"def __init__(self): self.dice = {generator}", "def pay(self, action): return self.dice.random()")
    first, second = Problem.load(config), Problem.load(config)
    assert outcomes(first, 2) == outcomes(second, 2) == outcomes(first, 2) != outcomes(first, 2, seed=1)


def test_check_notices_what_is_kept_between_episodes():
    config = mine("total = 0", "def pay(self, action): self.total += 1; return self.total")
    assert "results will not repeat" in rrl("check", "--config", config).stdout


def test_a_race_does_not_take_noise_for_a_win(monkeypatch):
    monkeypatch.setattr("rrl.experience.paired_race._MOST", 256)
    config = mine("def pay(self, action): return self.np_random.random(2)[action]")
    assert rrl("generate", "--config", config, "--episodes", 200, "--jobs", 1).returncode == 0
    induced = rrl("induce", "--jobs", 1)
    assert "kept target q" in induced.stdout and "no tree played clearly better" in induced.stderr
