"""What rrl 0.1.0 stored for its bundled configs opens and resumes, whatever has happened to the bundled files since.

If one of these fails, mend the reader or the bundled problem: users have such files, so they are never made again.
"""

import json
import shutil
from pathlib import Path

import pytest
from harness import FORMAT_1, rrl

from rrl.config.places import bundled_configs, shipped_hashes
from rrl.problem import problem_hash
from rrl.problem.problem import Problem

POLICIES = sorted((FORMAT_1 / "bundled/policies").glob("*.pl"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def edited_bundle(monkeypatch):
    """As after a later release has changed every bundled file."""
    digest, text = problem_hash.file_digest, problem_hash.read_text
    monkeypatch.setattr(problem_hash, "file_digest", lambda path: digest(path)[::-1])
    monkeypatch.setattr(problem_hash, "read_text", lambda path: text(path) + "% later")


@pytest.mark.parametrize("policy", POLICIES, ids=lambda path: path.stem)
def test_a_policy_opens(policy, edited_bundle):
    problem = Problem.load(None, None, policy)
    assert problem.player(policy).policy.trees
    assert not [warning for warning in problem.warnings if "has changed" in warning]


@pytest.mark.parametrize("name", bundled_configs())
def test_the_hash_of_each_bundled_problem_is_listed(name):
    digest = Problem.load(name).digest
    assert shipped_hashes(name)[-1:] == [digest], f"append {digest} to {name} in configs/hashes.json"


@pytest.mark.parametrize("algorithm", sorted(run.name for run in (FORMAT_1 / "bundled/runs").iterdir()))
def test_an_unfinished_run_resumes(algorithm, edited_bundle):
    shutil.copytree(FORMAT_1 / "bundled/runs" / algorithm, "run")
    before = Path("run/metrics.csv").read_text().splitlines()
    ended = rrl("train", "--resume", "--out", "run", "--jobs", 1)
    assert ended.returncode == 0, ended.stderr
    assert "has changed" not in ended.stderr and "kept" not in ended.stderr
    after = Path("run/metrics.csv").read_text().splitlines()
    assert len(after) > len(before) and after[1].split(",")[:4] == before[1].split(",")[:4]
    assert rrl("evaluate", "run", "--episodes", 2, "--jobs", 1).returncode == 0


def test_a_run_keeps_the_values_that_its_bundled_config_had():
    shutil.copytree(FORMAT_1 / "bundled/runs/q-rrl", "run")
    record = json.loads(Path("run/run.json").read_text())
    record["settings"] |= {"parameters.blocks": "4", "problem.knowledge": "renamed.pl"}
    Path("run/run.json").write_text(json.dumps(record))
    assert rrl("train", "--resume", "--out", "run", "--jobs", 1).returncode == 0
    assert "parameters.blocks=4" in rrl("evaluate", "run", "--episodes", 1, "--jobs", 1).stderr


def test_a_moved_run_opens_by_the_absolute_paths_of_its_config(tmp_path):
    shutil.copytree(FORMAT_1, "project", ignore=shutil.ignore_patterns("bundled", "corridor"))
    config = Path("project/run/config.cfg")
    config.write_text(config.read_text().replace("= ../", f"= {tmp_path}/project/"))
    Path("project/run").rename("moved")
    assert rrl("show", "moved").returncode == 0
    ended = rrl("train", "--resume", "--out", "moved", "--jobs", 1)
    assert ended.returncode == 0, ended.stderr
    for command in (("train", "--resume", "--out", "moved"), ("evaluate", "moved", "--episodes", 1)):
        ended = rrl(*command, "--jobs", 1)
        assert ended.returncode == 0 and "has changed" not in ended.stderr, ended.stderr


def test_an_edit_to_a_runs_metrics_is_kept():
    shutil.copytree(FORMAT_1 / "bundled/runs/tg", "run")
    with Path("run/metrics.csv").open("a") as metrics:
        metrics.write("my note\n")
    assert rrl("train", "--resume", "--out", "run", "--jobs", 1).returncode == 0
    assert "my note" in Path("run/metrics.kept-1.csv").read_text()
