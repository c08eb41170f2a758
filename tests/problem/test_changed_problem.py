"""A stored file notices that its problem has changed, by whatever route it is used; and it can be moved."""

import shutil
from pathlib import Path

import pytest
from harness import rrl, write_files

import rrl as api
from rrl.config.config import load_config
from rrl.config.places import bundled_problems

FILES = {
    "world.cfg": "[problem]\nknowledge = world.pl\nbias = world.bias\ninitial_states = starts.txt\n"
    "[parameters]\nend = 4\n",
    "world.pl": ":- include(moves).\nparameter(end, 3).\nparameter(note, none).\ngoal([at(X)]) :- parameter(end, X).\n",
    "moves.pl": "pre(_, go(1)).\npre([at(X)], go(-1)) :- X > 0.\ndelta([at(X)], go(D), [at(Y)]) :- Y is X + D.\n",
    "world.bias": "begin(tests)\naction_go(#[1])\nend(tests)\n",
    "starts.txt": "at(0)\nat(1)\n",
}
TRAIN = ("train", "--config", "world.cfg", "--algorithm", "q-rrl", "--steps", 200, "--jobs", 1)
EDITS = {
    "world.pl": ("parameter(end, 3)", "parameter(end, 2)"),
    "moves.pl": ("X > 0", "X > 1"),
    "world.bias": ("[1]", "[-1]"),
    "starts.txt": ("at(1)", "at(2)"),
    "world.cfg": ("end = 4", "end = 5"),
}
QUICKLY = ("--episodes", 2, "--jobs", 1)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "lab #2 ; it's"
    write_files(folder, FILES)
    monkeypatch.chdir(folder)
    assert rrl(*TRAIN, "--out", "run").returncode == 0
    return folder


def edit(name):
    Path(name).write_text(FILES[name].replace(*EDITS[name]))


@pytest.mark.parametrize("name", EDITS)
def test_every_route_warns_and_a_resume_is_refused(name):
    rrl("generate", "--config", "world.cfg", *QUICKLY)
    edit(name)
    for command in (
        ("evaluate", "run", *QUICKLY),
        ("evaluate", "run", "--config", "world.cfg", *QUICKLY),
        ("generate", "--policy", "run/policy.pl", "--config", "world.cfg", "-o", "more.txt", *QUICKLY),
        ("show", "run", "--config", "world.cfg"),
        ("induce", "--config", "world.cfg", "--target", "q"),
    ):
        assert rrl(*command).stderr.count("has changed since") == 1, command
    with pytest.warns(api.RrlWarning, match="has changed since"):
        api.evaluate(api.load("world.cfg"), "run", episodes=1)
    for command in (("train",), TRAIN):
        ended = rrl(*command, "--resume", "--out", "run")
        assert ended.returncode == 2 and "this run was started with" in ended.stderr


def test_what_the_user_asks_for_is_no_change():
    write_files(Path(), {"far.txt": "at(0)", "other.cfg": FILES["world.cfg"].replace("4", "9")})
    Path("world.cfg").write_text("; a note\n" + FILES["world.cfg"] + "[gradient]\nrounds = 2\n")
    Path("moves.pl").write_bytes(b"\xef\xbb\xbf" + FILES["moves.pl"].replace("\n", "\r\n").encode())
    for options in (
        ("--set", "parameters.end=7"),
        ("--set", "problem.initial_states=far.txt"),
        ("--config", "other.cfg"),
    ):
        assert "warning" not in rrl("evaluate", "run", *options, *QUICKLY).stderr
    assert rrl("train", "--resume", "--out", "run").returncode == 0


def test_a_changed_guide_is_not_resumed():
    shutil.copy("run/policy.pl", "guide.pl")
    assert rrl(*TRAIN, "--set", "guidance.policy=guide.pl", "--out", "guided").returncode == 0
    Path("guide.pl").write_text("q(1).\n")
    assert "another file for guidance.policy" in rrl("train", "--resume", "--out", "guided").stderr


def test_a_run_opens_wherever_it_is_moved(tmp_path, monkeypatch):
    for place in (tmp_path / "far/away", tmp_path / "further/still/away"):
        place.parent.mkdir(parents=True)
        Path("away" if Path("away").exists() else "run").rename(place)
        monkeypatch.chdir(place.parent)
        for command in (("evaluate", "away", "--config", "away/config.cfg"), ("train", "--resume", "--out", "away")):
            ended = rrl(*command, "--jobs", 1)
            assert ended.returncode == 0 and "warning" not in ended.stderr, ended.stderr
        assert rrl("show", "away").returncode == 0


def test_a_runs_config_means_what_the_run_did(project):
    note = "parameters.note=f('a ; b', (c ; d), '#')"
    assert rrl(*TRAIN, "--set", note, "--out", "../outside").returncode == 0
    config = load_config("../outside/config.cfg")
    assert config.problem.knowledge.samefile("world.pl")
    assert config.parameters["note"] == "f('a ; b', (c; d), '#')"
    assert str(project.parent) not in Path("../outside/config.cfg").read_text()


def test_a_bundled_run_does_not_depend_on_where_rrl_is_installed():
    rrl("train", "--config", "blocks-3", "--algorithm", "q-rrl", "--steps", 50, "--jobs", 1, "--out", "blocks")
    assert "knowledge = bundled:blocks/blocks.pl" in Path("blocks/config.cfg").read_text()
    assert load_config("blocks/config.cfg").problem.bias == bundled_problems() / "blocks/blocks.bias"


def test_a_copy_of_a_policy_still_notices_the_change():
    Path("moves.pl").write_text(FILES["moves.pl"].replace(*EDITS["moves.pl"]))
    assert rrl("show", "run", "-o", "copy.pl").returncode == 0
    assert "has changed" in rrl("evaluate", "copy.pl", *QUICKLY).stderr


def test_an_edit_to_a_runs_own_config_is_not_ignored():
    config = Path("run/config.cfg")
    config.write_text(config.read_text() + "; a note\n")
    assert rrl("train", "--resume", "--out", "run", "--jobs", 1).returncode == 0
    config.write_text(config.read_text().replace("end = 4", "end = 5"))
    assert "other values than its config.cfg" in rrl("train", "--resume", "--out", "run", "--jobs", 1).stderr


def test_a_run_finds_its_guide_from_any_folder(project, monkeypatch):
    Path("guides").mkdir()
    Path("run").rename("guides/first")
    monkeypatch.chdir("guides")
    assert (
        rrl(
            "train", "--config", "../world.cfg", *TRAIN[3:], "--set", "guidance.policy=first", "--out", "second"
        ).returncode
        == 0
    )
    monkeypatch.chdir(project.parent)
    for _ in range(2):
        ended = rrl("train", "--resume", "--out", project / "guides/second", "--jobs", 1)
        assert ended.returncode == 0, ended.stderr
