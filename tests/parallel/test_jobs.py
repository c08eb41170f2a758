"""A seed gives the same bytes for any --jobs. The gate proves that worker processes took part."""

from pathlib import Path

import pytest
from gate import Gate, finish, gated_config, is_gone, wait_until
from harness import rrl

from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.runs import assessment
from rrl.worlds.world import Batch

FEWEST = assessment._FEWEST  # before conftest.py shortens reports
SHORT_GAMES = ("--set", "teams.train_rounds=3", "--set", "teams.test_rounds=3")


@pytest.mark.parametrize(
    ("name", "jobs", "arguments", "written"),
    [
        ("blocks", 3, ("generate", "--episodes", 200, "-o", "out"), "out"),
        ("risk", 2, ("generate", "--episodes", 24, "--opponent", "reasonable", *SHORT_GAMES, "-o", "out"), "out"),
        ("risk", 2, ("evaluate", "reasonable", "--episodes", 24, *SHORT_GAMES, "--json"), None),
        (
            "blocks",
            2,
            (
                "train",
                "--steps",
                1200,
                "--set",
                "gradient.rounds=3",
                "--set",
                "gradient.students=2",
                "--overwrite",
                "--out",
                "run",
            ),
            "run/policy.pl",
        ),
    ],
)
def test_workers_change_nothing(tmp_path, monkeypatch, name, jobs, arguments, written):
    monkeypatch.setattr(assessment, "_FEWEST", FEWEST)  # as in the other process
    monkeypatch.chdir(tmp_path)
    arguments, gate = (*arguments, "--config", gated_config(tmp_path, name), "--seed", 5), Gate(tmp_path)
    alone = rrl(*arguments, "--jobs", 1)
    assert alone.returncode == 0, alone.stderr
    expected = written and Path(written).read_bytes()
    if written:
        Path(written).unlink()

    with gate.start(*arguments, "--jobs", jobs) as command:
        players = gate.wait_for(jobs, command)
        gate.open()
        assert finish(command) == alone

    assert (written and Path(written).read_bytes()) == expected
    assert len(players) == jobs
    assert all(map(is_gone, players))


def test_the_first_error_is_reported_whoever_met_it(tmp_path):
    config, gate = gated_config(tmp_path, "blocks"), Gate(tmp_path)
    knowledge = tmp_path / "problems/blocks/blocks.pl"
    knowledge.write_text(knowledge.read_text() + "reward(_, _, _, _) :- X is random(1000000), throw(unlucky(X)).\n")
    arguments = ("generate", "--config", config, "-o", tmp_path / "out")
    alone = rrl(*arguments, "--jobs", 1)

    with gate.start(*arguments, "--jobs", 2) as command:
        gate.wait_for(2, command)
        gate.open()
        assert finish(command) == alone

    assert alone.returncode == 2
    assert "unlucky" in alone.stderr


def test_a_worker_refuses_files_that_were_edited_since_the_start(tmp_path):
    problem, warnings = Problem.load(gated_config(tmp_path, "blocks")), []
    batches = [Batch(seed, episodes=2) for seed in range(3)]
    expected = [problem.world.play(batch).outcomes for batch in batches]
    with Workers(problem, 2, warnings.append) as workers:
        knowledge = tmp_path / "problems/blocks/blocks.pl"
        knowledge.write_text(knowledge.read_text() + "added_later.\n")
        assert [played.outcomes for played in workers.play(batches)] == expected
        wait_until(lambda: warnings)
    assert "have changed" in warnings[0]


def test_results_that_nobody_takes_do_not_disturb_later_ones():
    problem = Problem.load("blocks.cfg")
    with Workers(problem, 2) as workers:
        next(workers.play([Batch(seed, episodes=1) for seed in range(50)]))
        [played] = workers.play([Batch(99, episodes=3)])
    assert played.outcomes == problem.world.play(Batch(99, episodes=3)).outcomes
