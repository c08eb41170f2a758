"""A run that is broken off ends as an unbroken one does, and no run replaces another unasked."""

import csv
import json
import shutil
import signal
from pathlib import Path

import pytest
from gate import Gate, finish, gated_config
from harness import FORMAT_1, rrl

from rrl.parallel.workers import Workers
from rrl.problem.problem import Problem
from rrl.runs import train as training
from rrl.runs.folder import RunFolder

SHORT = ("--steps", 3000, "--seed", 3, "--set", "gradient.rounds=3", "--set", "gradient.students=2", "--jobs", 1)


def result(folder):
    with (Path(folder) / "metrics.csv").open() as stream:
        metrics = [{**row, "seconds": None} for row in csv.DictReader(stream)]
    return (Path(folder) / "policy.pl").read_bytes(), metrics


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    ended = rrl("train", "--config", gated_config(folder, "blocks"), *SHORT, "--out", folder / "unbroken")
    assert ended.returncode == 0, ended.stderr
    return folder


@pytest.fixture
def train(finished, tmp_path, monkeypatch):
    """The start of a command, in a folder that has the run `unbroken`."""
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return ("train", "--config", "configs/blocks.cfg", *SHORT)


@pytest.mark.parametrize(
    ("blow", "status", "step"),
    [(signal.SIGINT, 130, 1500), (signal.SIGKILL, -9, 1500), (signal.SIGKILL, -9, 0)],
    ids=["ctrl-c", "kill", "kill before any checkpoint"],
)
def test_resuming_ends_as_an_unbroken_run(tmp_path, train, blow, status, step):
    gate = Gate(tmp_path, step)
    with gate.start(*train, "--out", "broken") as command:
        gate.wait_for(1, command)
        command.send_signal(blow)
        assert finish(command).returncode == status
    assert bool(RunFolder(Path("broken")).checkpoints()) == bool(step)
    assert not Path("broken/report.txt").exists()
    if step:
        assert rrl("evaluate", "broken", "--episodes", 3, "--jobs", 1).returncode == 0
    Path("broken/.metrics.csv.1.tmp").write_text("half written")

    assert rrl("train", "--resume", "--out", "broken", "--jobs", 2).returncode == 0
    assert result("broken") == result("unbroken")
    assert not list(Path("broken").rglob("*.tmp"))


@pytest.mark.parametrize(
    ("config", "settings"),
    [("blocks.cfg", {}), pytest.param("risk-africa.cfg", {"teams.train_rounds": 3}, marks=pytest.mark.slow)],
)
def test_resuming_after_every_round(tmp_path, monkeypatch, config, settings):
    def attempt(out):
        with Workers(Problem.load(config, {"gradient.rounds": 3, "gradient.students": 2, **settings})) as workers:
            training.train(workers, tmp_path / out, steps=3000, resume=True)

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    attempt("unbroken")
    save, rounds = RunFolder.write_checkpoint, len(result(tmp_path / "unbroken")[1])
    monkeypatch.setattr(RunFolder, "write_checkpoint", save_and_stop)
    for _ in range(rounds):  # the first round after a start is always saved
        with pytest.raises(KeyboardInterrupt):
            attempt("broken")
    attempt("broken")
    assert result(tmp_path / "broken") == result(tmp_path / "unbroken")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "it holds another run"),
        (("--resume", "--seed", 4), "seed = 3, not 4"),
        (("--resume", "--set", "gradient.rounds=5"), "gradient.rounds = 3, not 5"),
        (("--resume", "--overwrite"), "not both"),
    ],
)
def test_another_run_is_left_alone(train, arguments, message):
    before = contents("unbroken")
    ended = rrl(*train, "--out", "unbroken", *arguments)
    assert ended.returncode == 2
    assert message in ended.stderr
    assert contents("unbroken") == before


def test_a_changed_problem_is_not_resumed(train):
    with Path("problems/blocks/blocks.pl").open("a") as knowledge:
        knowledge.write("added_later.\n")
    ended = rrl("train", "--resume", "--out", "unbroken")
    assert ended.returncode == 2
    assert "another knowledge base or bias" in ended.stderr


def test_overwriting_replaces_only_the_run(train):
    Path("unbroken/notes.txt").write_text("mine")
    assert rrl(*train, "--out", "unbroken", "--overwrite", "--seed", 4).returncode == 0
    assert json.loads(Path("unbroken/run.json").read_text())["seed"] == 4
    assert Path("unbroken/notes.txt").read_text() == "mine"


def test_the_default_folder_is_a_new_one(train):
    shutil.copytree("unbroken", "runs/blocks")
    before = contents("runs/blocks")
    assert json.loads(rrl(*train, "--json").stdout)["out"] == "runs/blocks-2"
    assert contents("runs/blocks") == before


def test_a_damaged_checkpoint_says_how_to_go_on(train):
    expected, last = result("unbroken"), RunFolder(Path("unbroken")).checkpoints()[-1]
    last.write_bytes(last.read_bytes()[:-20])
    ended = rrl("train", "--resume", "--out", "unbroken")
    assert ended.returncode == 2
    assert f"{last}: this checkpoint is damaged" in ended.stderr
    last.unlink()
    assert rrl("train", "--resume", "--out", "unbroken").returncode == 0
    assert result("unbroken") == expected


def test_a_newer_format_is_refused(train):
    record = Path("unbroken/run.json")
    record.write_text(json.dumps({**json.loads(record.read_text()), "format": 99}))
    ended = rrl("train", "--resume", "--out", "unbroken")
    assert ended.returncode == 2
    assert "upgrade rrl" in ended.stderr


def test_a_format_1_run_always_opens(tmp_path, monkeypatch):
    """If this fails, mend the reader: users have such folders, so the fixture is never made again."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def steps():
        return json.loads(rrl("evaluate", "run/policy.pl", "--episodes", 20, "--jobs", 1, "--json").stdout)[
            "mean_steps"
        ]

    assert steps() <= 5
    assert rrl("show", "run", "-o", "run.html").returncode == 0
    assert "step" in Path("run.html").read_text()
    for checkpoint in reversed(RunFolder(Path("run")).checkpoints()):  # the finished one, then one in mid-run
        for later in RunFolder(Path("run")).checkpoints():
            if later > checkpoint:
                later.unlink()
        Path("run/policy.pl").unlink()
        ended = rrl("train", "--resume", "--out", "run", "--jobs", 1)
        assert ended.returncode == 0, ended.stderr
        assert steps() <= 5
