"""No command replaces one of its inputs, or silently replaces what cannot be made again."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import rrl, run

import rrl as api
from rrl.runs.folder import default_folder

GENERATE = ("generate", "--config", "problem.cfg", "--episodes", 5, "--jobs", 1)
INDUCE = ("induce", "--target", "q", "--jobs", 1)
TRAIN = ("train", "--algorithm", "q-rrl", "--steps", 100, "--jobs", 1)
RECORD = ("play", "--human", "--config", "problem.cfg", "--record", "games.txt", "--episodes", "500")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = api.new(".")
    config.write_text(config.read_text().replace("; bias =", "bias ="))
    assert rrl(*GENERATE).returncode == rrl(*INDUCE).returncode == 0


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def kept():
    return sorted(map(str, Path().rglob("*.kept-*")))


WRITERS = {
    "examples.txt": GENERATE,
    "policy.pl": INDUCE,
    **{name: ("show", "-o", name) for name in ("copy.pl", "tree.svg", "tree.dot", "tree.html")},
}


@pytest.mark.parametrize("name", WRITERS)
def test_only_rrls_own_unchanged_files_are_replaced_silently(name):
    path = Path(name)
    rrl(*WRITERS[name])
    rrl(*GENERATE, "--seed", 1)
    rrl(*INDUCE)
    assert rrl(*WRITERS[name]).returncode == 0
    assert kept() == []
    for number, mine in enumerate([path.read_text() + "% my note\n", "% all mine\n"], 1):
        path.write_text(mine)
        aside = f"{path.stem}.kept-{number}{path.suffix}"
        assert f"kept as {aside}" in rrl(*WRITERS[name]).stderr
        assert Path(aside).read_text() == mine != path.read_text()


def test_a_read_only_file_is_kept_and_a_private_one_stays_private():
    Path("examples.txt").chmod(0o400)
    rrl(*GENERATE, "--seed", 1)
    assert kept() == ["examples.kept-1.txt"]
    assert Path("examples.txt").stat().st_mode & 0o777 == 0o600


def test_the_api_keeps_a_file_too():
    Path("mine.pl").write_text("% mine\n")
    with pytest.warns(api.RrlWarning, match=r"kept as mine\.kept-1\.pl"):
        api.load_policy("policy.pl").save("mine.pl")


@pytest.mark.parametrize(
    "command",
    [
        ("show", "run", "--format", "svg", "-o", "run/policy.pl"),
        ("show", "run", "--format", "text", "-o", "run/config.cfg"),
        ("show", "policy.pl", "-o", "policy.pl"),
        ("show", "policy.pl", "-o", "link.pl"),
        (*GENERATE, "--policy", "run", "-o", "run/policy.pl"),
        (*GENERATE, "-o", "problem.bias"),
        (*INDUCE, "-o", "examples.txt"),
        ("play", "policy.pl", "--record", "policy.pl"),
        (*TRAIN, "--config", "run/config.cfg", "--out", "run", "--overwrite"),
        (*TRAIN, "--config", "problem.cfg", "--set", "guidance.bootstrap=run", "--out", "run", "--overwrite"),
    ],
    ids=lambda command: " ".join(map(str, command[:1] + command[-3:])),
)
def test_an_input_is_never_replaced(command):
    rrl(*TRAIN, "--config", "problem.cfg", "--out", "run")
    Path("link.pl").symlink_to("policy.pl")
    before = contents()
    ended = rrl(*command)
    assert ended.returncode == 2 and "would replace" in ended.stderr
    assert contents() == before


def test_overwriting_a_run_keeps_what_is_not_the_runs():
    train = (*TRAIN, "--config", "problem.cfg", "--out", "run", "--overwrite")
    Path("run").mkdir()
    Path("run/metrics.csv").write_text("my,figures\n")
    Path("run/.draft.tmp").write_text("mine")
    rrl(*train)
    rrl(*train, "--seed", 1)
    assert kept() == ["run/metrics.kept-1.csv"]
    for name in ("policy.pl", "config.cfg", "metrics.csv"):
        with Path("run", name).open("a") as stream:
            stream.write("% mine\n")
    rrl(*train)
    assert kept() == [
        f"run/{name}" for name in ("config.kept-1.cfg", "metrics.kept-1.csv", "metrics.kept-2.csv", "policy.kept-1.pl")
    ]
    assert Path("run/.draft.tmp").exists()


def test_a_recording_is_kept_and_its_earlier_text_stays():
    rrl("play", "random", "--config", "problem.cfg", "--record", "examples.txt")
    with Path("examples.txt").open("a") as stream:
        stream.write("% a good game")
    before = Path("examples.txt").read_text().partition("\n")[2]
    rrl("play", "random", "--config", "problem.cfg", "--record", "examples.txt", "--episodes", 2)
    recorded = Path("examples.txt").read_text()
    assert recorded.partition("\n")[2].startswith(before + "\nbegin(")
    assert f'"examples": {recorded.count("begin(model")}}}' in recorded
    assert [f"rrl_step({episode},1)" in recorded for episode in (8, 9)] == [True, False]
    rrl(*GENERATE)
    assert Path("examples.kept-1.txt").read_text() == recorded


@pytest.mark.parametrize("blow", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_recorded_play_is_on_the_disk_as_it_happens(blow):
    def count():
        return Path("games.txt").read_text().count("end(model") if Path("games.txt").exists() else 0

    with subprocess.Popen(
        [sys.executable, "-m", "rrl", *RECORD], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as game:
        game.stdin.write(b"1\n" * 7)
        game.stdin.flush()
        while count() < 7:
            assert game.poll() is None
            time.sleep(0.05)
        game.send_signal(blow)
        assert game.wait(60) == -blow
    assert count() == 7
    assert "7 examples" in rrl(*INDUCE, "games.txt").stdout


@pytest.mark.parametrize("option", ["--resume", "--overwrite"])
def test_a_run_leaves_copies_of_checkpoints_and_notes_in_its_record(option):
    train = (*TRAIN, "--config", "problem.cfg", "--out", "run")
    rrl(*train)
    copy, record = Path("run/checkpoints/round-best.ckpt"), Path("run/run.json")
    copy.write_bytes(b"mine")
    record.write_text(record.read_text().replace("{", '{"note": "mine",', 1))
    assert rrl(*train, option).returncode == 0
    assert copy.exists()
    assert any("mine" in path.read_text() for path in Path("run").glob("run*.json"))


def test_a_loaded_policy_is_an_input():
    policy = api.load_policy("policy.pl")
    with pytest.raises(api.InputError, match="would replace"):
        api.generate(policy.problem, policy, episodes=1, output="policy.pl")


def test_runs_that_start_together_get_a_folder_each():
    with default_folder("problem", False) as first, default_folder("problem", False) as second:
        assert (str(first), str(second)) == ("runs/problem", "runs/problem-2")
    assert not list(Path("runs").iterdir())


@pytest.mark.parametrize("redirection", ["2>&-", "<&- >&- 2>&-", "2>/dev/full"])
def test_a_closed_stream_does_no_harm(redirection):
    with Path("problem.pl").open("a") as knowledge:
        knowledge.write(':- format("loaded~n").\n' if "&" in redirection else "")
    command = f'"$0" -m rrl {" ".join(map(str, GENERATE))} -o new.txt {redirection}'
    assert run("bash", "-c", command, sys.executable).returncode == 0
    assert Path("new.txt").read_text().partition("\n")[2] == Path("examples.txt").read_text().partition("\n")[2]
