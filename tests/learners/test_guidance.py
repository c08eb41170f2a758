"""Guidance in a world where random play finds no reward."""

from pathlib import Path

import pytest
from harness import rrl
from learner_runs import Run, learn, optimal_rate

from rrl.errors import InputError

CONFIG = "blocks-unstack.cfg"


@pytest.fixture(scope="module")
def helpers(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder, small = tmp_path_factory.mktemp("helpers"), learn(CONFIG, "p-rrl", 5000)
    small.learner.problem.save_policy(small.tree, folder / "p.pl")
    small.learner.problem.save_policy(small.learner.state.tree, folder / "q.pl")
    return folder


def on_ten_blocks(seed: int = 0, **guidance: object) -> Run:
    settings = {f"guidance.{key}": value for key, value in guidance.items()}
    return learn(CONFIG, "q-rrl", 4000, {"parameters.blocks": 10, "qlearning.rounds": 10, **settings}, seed)


def test_unguided_learning_fails() -> None:
    assert optimal_rate(CONFIG, on_ten_blocks().tree, 10) == 0


@pytest.mark.parametrize(("mode", "rounds"), [("start", [0, 1]), ("interleaved", [0, 5])])
def test_a_guide_plays_its_share(helpers: Path, mode: str, rounds: list[int]) -> None:
    run = on_ten_blocks(policy=helpers / "p.pl", mode=mode)
    assert [number for number, row in enumerate(run.rounds) if row["guided"]] == rounds
    assert optimal_rate(CONFIG, run.tree, 10) > 0.7


def test_a_guide_is_asked_less_with_experience(helpers: Path) -> None:
    run = on_ten_blocks(1, policy=helpers / "p.pl", mode="ask")  # about one seed in twenty learns nothing
    assert run.rounds[0]["guided"] > 0.8 > run.rounds[3]["guided"]
    assert run.learner.state.decisions <= 4000
    assert optimal_rate(CONFIG, run.tree, 10) > 0.7


def test_a_tree_from_a_smaller_world_is_a_start(helpers: Path) -> None:
    assert optimal_rate(CONFIG, on_ten_blocks(bootstrap=helpers / "q.pl").tree, 10) > 0.7


def test_tg_starts_from_such_a_tree_too(helpers: Path) -> None:
    run = learn(CONFIG, "tg", 1000, {"parameters.blocks": 10, "guidance.bootstrap": helpers / "q.pl"})
    assert optimal_rate(CONFIG, run.tree, 10) > 0.7


def test_tg_outgrows_a_bootstrap_for_another_goal(helpers: Path) -> None:
    run = learn("blocks-stack.cfg", "tg", 20_000, {"guidance.bootstrap": helpers / "q.pl", "qlearning.rounds": 20})
    assert optimal_rate("blocks-stack.cfg", run.tree, 4) == 1


def test_recorded_games_are_cloned(helpers: Path, tmp_path: Path) -> None:
    games = tmp_path / "games.txt"
    for seed in range(10):
        assert rrl("play", helpers / "p.pl", "--record", games, "--seed", seed).returncode == 0
    assert optimal_rate(CONFIG, on_ten_blocks(examples=games).tree, 10) > 0.7


@pytest.mark.parametrize(
    ("guidance", "message"),
    [
        ({"mode": "ask"}, "only with guidance.policy"),
        ({"policy": "random", "experience": 5}, "only with guidance.mode = ask"),
        ({"bootstrap": "random"}, "must be a tree"),
        ({"policy": "nowhere.pl"}, "no policy file"),
    ],
)
def test_settings_that_cannot_apply_are_errors(guidance: dict[str, object], message: str) -> None:
    with pytest.raises(InputError, match=message):
        on_ten_blocks(**guidance)
