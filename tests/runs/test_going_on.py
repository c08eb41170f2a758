"""`--from` and a larger `--steps` go on from a policy, and never end worse."""

import json

import pytest
from harness import CONFIG, rrl, write_files

from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.runs.train import train

# Random play never gets there, and no search applies, since the count of moves is kept in a flag.
FILES = {
    "world.cfg": f"{CONFIG}max_steps = 30\n",
    "world.pl": """
        initial_state([at(0)]).
        pre([at(_)], A) :- member(A, [on, left, right]).
        delta([at(N)], A, [at(M)]) :- flag(moves, K, K + 1), ( A == on -> M is N + 1 ; M = 0 ).
        goal([at(20)]).
        script(hand, _, _, on).
    """,
    "world.bias": "begin(tests)\naction(on)\naction(left)\nend(tests)\n",
    "good.pl": "q(0.75) :- action_on, !.\nq(0.5).\n",
}


def trained(*options):
    finished = rrl("train", "--jobs", 1, "--json", *options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, FILES)


@pytest.mark.parametrize("start", ["good.pl", "hand", "played.txt"])
def test_it_keeps_what_it_starts_from(start):
    assert rrl("play", "hand", "--config", "world.cfg", "--record", "played.txt", "--speed", 0).returncode == 0
    summary = trained("--config", "world.cfg", "--from", start, "--steps", 2000, "--out", "run")
    assert summary["report"]["players"]["policy"]["success_rate"] == 1 and summary["decisions"] <= 2000


def test_a_start_is_kept_that_is_better_by_less_than_a_race_can_see(tmp_path):
    rules = """
        initial_state([at(0)]).
        pre(_, A) :- member(A, [on, left]).
        delta([at(N)], _, [at(M)]) :- M is N + 1.
        goal([at(6)]).
        reward(_, on, _, 10).
        reward([at(3)], left, _, 10.1).
    """
    # The bias offers no constant for the place, so no list that is learnt can match it.
    exact = "q(2) :- at(3), action_left, !.\nq(1) :- action_on, !.\nq(0).\n"
    bias = "begin(types)\nPlace\nend(types)\nbegin(tests)\naction(on)\naction(left)\nat(+Place)\nend(tests)\n"
    write_files(tmp_path, {"world.pl": rules, "world.bias": bias, "exact.pl": exact})
    summary = trained("--config", "world.cfg", "--from", "exact.pl", "--steps", 2000, "--out", "run")
    assert summary["report"]["players"]["policy"]["mean_return"] == pytest.approx(60.1)
    assert summary["route"] == "given"


def test_resuming_with_an_edited_start_is_refused(tmp_path):
    options = "--config", "world.cfg", "--from", "good.pl", "--steps", 100, "--out", "run"
    trained(*options)
    assert trained(*options, "--resume") == trained("--resume", "--out", "run")
    write_files(tmp_path, {"good.pl": "q(0).\n"})
    assert "another file for --from" in rrl("train", *options, "--resume").stderr


def test_a_poor_start_is_improved(tmp_path):
    write_files(tmp_path, {"floor.pl": "q(1) :- action_move(_, floor), !.\nq(0).\n"})
    summary = trained("--config", "blocks-3.cfg", "--from", "floor.pl", "--out", "run")
    assert summary["report"]["players"]["policy"]["optimal_rate"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--from", "missing.pl"], "no policy file"),
        (["--from", "random"], "leave it out"),
        (["--from", "good.pl", "--algorithm", "tg"], "default learner"),
        (["--from", "run/policy.pl", "--overwrite"], "input of its own"),
    ],
)
def test_a_bad_start_is_refused_and_nothing_is_lost(tmp_path, options, message):
    write_files(tmp_path, {"run/policy.pl": FILES["good.pl"]})
    finished = rrl("train", "--config", "world.cfg", "--out", "run", "--steps", 500, "--jobs", 1, *options)
    assert (finished.returncode, message in finished.stderr) == (2, True)
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["policy.pl"]


@pytest.mark.parametrize("algorithm", ["auto", "gradient", "p-rrl"])
def test_a_finished_run_is_extended(tmp_path, algorithm):
    first = trained("--config", "blocks-3.cfg", "--algorithm", algorithm, "--steps", 20, "--out", "run")
    longer = trained("--resume", "--out", "run", "--steps", 3000)
    assert first["decisions"] < longer["decisions"] <= 3000
    assert longer["report"]["players"]["policy"]["optimal_rate"] > 0.9
    assert json.loads((tmp_path / "run" / "run.json").read_text())["steps"] == 3000
    assert "steps = 3000, not 100" in rrl("train", "--resume", "--out", "run", "--steps", 100).stderr


def test_a_proved_policy_needs_no_more_steps():
    first = trained("--config", "blocks-3.cfg", "--steps", 3000, "--out", "run")
    assert trained("--resume", "--out", "run", "--steps", 10**6)["decisions"] == first["decisions"]


def test_an_interrupted_run_leaves_its_best_policy_and_resumes_from_its_start(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    workers = Workers(Problem.load("world.cfg"))
    whole = train(workers, tmp_path / "whole", steps=2000, start="good.pl")
    with pytest.raises(KeyboardInterrupt):
        train(workers, tmp_path / "broken", steps=2000, start="good.pl", progress=interrupt)
    assert json.loads(rrl("evaluate", "broken", "--episodes", 3, "--jobs", 1, "--json").stdout)["success_rate"] == 1
    resumed = train(workers, tmp_path / "broken", resume=True)
    assert (resumed.tree, resumed.summary["decisions"]) == (whole.tree, whole.summary["decisions"])
