"""What every learner must do."""

import json
from pathlib import Path

import pytest
from harness import CONFIG, rrl, stock_values, write_files

from rrl.config.config import is_read
from rrl.experience.evaluate import evaluate
from rrl.learners.learner import learner_class
from rrl.learners.registry import ALGORITHMS
from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.runs.train import train

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)

STEPS = 1200
DOORS = {
    "world.cfg": CONFIG,
    "world.pl": """
        initial_state([key(Colour)]) :- random_member(Colour, [red, green, blue]).
        pre([key(_)], open(Door)) :- member(Door, [red, green, blue]).
        delta([key(Colour)], open(Door), Next) :- ( Door == Colour -> Next = [out] ; Next = [trapped] ).
        goal([out]).
    """,
    "world.bias": """
        begin(types)
          Colour
        end(types)
        begin(tests)
          key(+Colour)
        end(tests)
        begin(root)
          action_open(Colour-0)
        end(root)
    """,
}


def briefly(config: str, algorithm: str) -> Workers:
    """With few rounds, each of which grows trees."""
    rounds = {"auto": {}, "gradient": {"gradient.rounds": 6, "gradient.students": 2}}
    return Workers(Problem.load(config, rounds.get(algorithm, {"qlearning.rounds": 8})))


def test_it_learns_a_trivial_problem_and_writes_a_policy_for_stock_prolog(algorithm: str, tmp_path: Path) -> None:
    models = (
        f"begin(model({n})). action(open({door})). key(red). end(model({n})).\n"
        for n, door in enumerate(["red", "blue"])
    )
    write_files(tmp_path, {**DOORS, "examples.txt": "".join(models)})
    workers = Workers(Problem.load(tmp_path / "world.cfg"))
    policy = train(workers, tmp_path / "run", algorithm, STEPS).summary["policy"]
    assert evaluate(workers, Path(policy), episodes=50)["success_rate"] == 1
    head = "p" if algorithm.startswith("p-") else "q"
    right, wrong = stock_values(tmp_path / "world.pl", policy, tmp_path / "examples.txt", head)
    assert (right, wrong) == ("optimal", "nonoptimal") if head == "p" else float(right) > float(wrong)


@pytest.mark.parametrize(("config", "steps"), [("blocks.cfg", 1), ("blocks.cfg", 777), ("tictactoe.cfg", 150)])
def test_steps_are_a_hard_budget(algorithm: str, config: str, steps: int, tmp_path: Path) -> None:
    assert train(briefly(config, algorithm), tmp_path, algorithm, steps).summary["decisions"] <= steps


def test_a_seed_repeats_even_across_a_break(algorithm: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    rounds: list[object] = []

    def blocks() -> Workers:
        return briefly("blocks-3.cfg", algorithm)

    def interrupt(*shown: object) -> None:
        rounds.append(shown)
        if len(rounds) > 0.7 * len(outcome("whole")[1]):
            raise KeyboardInterrupt

    def outcome(name: str) -> tuple[str, list[list[str]]]:
        rows = [line.split(",") for line in (tmp_path / name / "metrics.csv").read_text().splitlines()]
        clock = rows[0].index("seconds")
        return (tmp_path / name / "policy.pl").read_text(), [row[:clock] + row[clock + 1 :] for row in rows]

    train(blocks(), tmp_path / "whole", algorithm, STEPS, seed=1)
    train(blocks(), tmp_path / "other", algorithm, STEPS, seed=2)
    monkeypatch.setattr("rrl.runs.train._CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(blocks(), tmp_path / "broken", algorithm, STEPS, seed=1, progress=interrupt)
    resumed: list[int] = []
    train(blocks(), tmp_path / "broken", resume=True, progress=lambda done, *_: resumed.append(done))
    assert len(resumed) < len(outcome("whole")[1]) - 1
    assert outcome("broken") == outcome("whole") != outcome("other")


def test_a_setting_of_another_algorithm_is_an_error(algorithm: str, tmp_path: Path) -> None:
    owners = {
        "gradient.rounds=3": {"gradient"},
        "tg.min_sample=10": {"tg", "p-tg"},
        "qlearning.p_start=0.1": {"p-tg"},
        "qlearning.step_size=visits": {"tabular"},
        "induction.heuristic=gainratio": {"p-rrl"},
        "induction.min_variance=0.1": {"q-rrl", "p-rrl", "tg", "p-tg"},
    }
    for setting, algorithms in owners.items():
        options = "--algorithm", algorithm, "--steps", 20, "--set", setting, "--jobs", 1, "--json"
        finished = rrl("train", "--config", "grid.cfg", "--out", tmp_path, "--overwrite", *options)
        reads = is_read(setting.partition("=")[0], learner_class(algorithm).READS)
        assert reads == (algorithm in algorithms) or algorithm not in set().union(*owners.values())
        if reads:
            assert json.loads(finished.stdout)["algorithm"] == algorithm
        else:
            assert finished.returncode == 2
            assert setting.partition("=")[0] in finished.stderr
